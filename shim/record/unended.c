#include <stdatomic.h>

#include "counters/util/clock.h"
#include "shim/record/unended.h"

#define LEAST_NS GP_NS_PER_S

/* They are read only after a second without a change, so they need no order. */
static _Atomic uint32_t latest_surface;
static _Atomic uint64_t latest_frame;
static _Atomic int64_t latest_ns;

void gp_unended_begin(uint32_t surface, uint64_t frame, int64_t ns) {
	atomic_store_explicit(&latest_ns, ns, memory_order_relaxed);
	atomic_store_explicit(&latest_frame, frame, memory_order_relaxed);
	atomic_store_explicit(&latest_surface, surface, memory_order_relaxed);
}

void gp_unended_forget(uint32_t surface) {
	if (latest_surface == surface) {
		latest_surface = 0;
	}
}

struct gp_unended gp_unended_at(int64_t ns) {
	struct gp_unended unended = {
		.surface = latest_surface,
		.frame = latest_frame,
		.from_ns = latest_ns,
	};
	unended.lasted_ns = ns - unended.from_ns;
	return unended.surface != 0 && unended.lasted_ns >= LEAST_NS
		? unended
		: (struct gp_unended){0};
}
