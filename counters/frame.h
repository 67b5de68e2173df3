#ifndef GP_COUNTERS_FRAME_H
#define GP_COUNTERS_FRAME_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "counters/pass.h"
#include "counters/value.h"

/*
 * A row of the log while it is being filled. A sampler whose result comes
 * late holds the frame, then sets its cells and releases it, on any thread.
 * The row is written when nothing holds it, or without the missing cells once
 * it is long overdue; a held frame's memory stays valid either way.
 */
struct gp_frame {
	/* Known from a sampler's `end` on: when the game called the swap. */
	int64_t swap_called_ns;
	int64_t called_cpu_ns; /* all that the thread had used by then */
	int64_t presenting_ns; /* from `presenting` on: our overlay is done */
	/* Known from its `swapped` on. A surface's first frame starts at 0. */
	int64_t started_ns;
	int64_t swap_returned_ns;
	int64_t swap_ns; /* inside the real swap, and drawing the overlay */
	int64_t cpu_ns; /* negative if unknown */
	int64_t thread_cpu_ns; /* all that the thread had used on its return */
	uint32_t thread; /* a number that no other thread ever has */
	uint64_t number;
	uint32_t surface;
	bool slowed; /* by us, so its times say nothing of the game */

	/*
	 * A pass is a row too, with the same cells, and lasts as long as its
	 * frame. This leads from a frame to its first, and from each to the
	 * next.
	 */
	struct gp_frame *next_pass;
	const struct gp_pass *pass; /* NULL in a frame's own row */
	/* Only while a sink takes it. Most frames have none. */
	uint32_t pass_count;
	const struct gp_pass_result *passes;

	_Atomic uint32_t holds;
	struct gp_cell *cells;
};

struct gp_cell {
	_Atomic enum gp_value_kind kind;
	_Alignas(8) _Atomic uint64_t bits; /* meaningless while it is absent */
};

static inline void gp_frame_hold(struct gp_frame *frame) {
	atomic_fetch_add_explicit(&frame->holds, 1, memory_order_relaxed);
}

static inline void gp_frame_release(struct gp_frame *frame) {
	atomic_fetch_sub_explicit(&frame->holds, 1, memory_order_release);
}

/* Sets a cell, at most once for each frame. */
static inline void gp_cell_set(struct gp_cell *to, struct gp_value value) {
	atomic_store_explicit(&to->bits, value.count, memory_order_relaxed);
	atomic_store_explicit(&to->kind, value.kind, memory_order_release);
}

static inline void gp_frame_set(
	struct gp_frame *frame, size_t cell, struct gp_value value) {
	gp_cell_set(&frame->cells[cell], value);
}

static inline struct gp_value gp_cell_get(const struct gp_cell *from) {
	enum gp_value_kind kind =
		atomic_load_explicit(&from->kind, memory_order_acquire);
	return (struct gp_value){kind,
		.count = atomic_load_explicit(
			&from->bits, memory_order_relaxed)};
}

static inline struct gp_value gp_frame_get(
	const struct gp_frame *frame, size_t cell) {
	return gp_cell_get(&frame->cells[cell]);
}

#endif
