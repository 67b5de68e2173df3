#ifndef GP_COUNTERS_SYSTEM_USAGE_COUNTERS_H
#define GP_COUNTERS_SYSTEM_USAGE_COUNTERS_H

#include "counters/source.h"
#include "counters/system/usage.h"

/* The columns that come from DRM usage stats, and their arithmetic. */

/* What a driver's first reading showed that it can give. */
struct gp_usage_offer {
	unsigned timed_engines;
	unsigned drawing_engines; /* the timed ones that make gpu_busy_ms */
	unsigned cycle_engines;
	unsigned rated_engines; /* with cycles and a top clock */
	unsigned regions;
};

struct gp_usage_offer gp_usage_offer(
	const struct gp_usage_layout *layout, const struct gp_usage *usage);

void gp_usage_list(const struct gp_usage_offer *offer,
	const struct gp_usage_layout *layout, struct gp_source *source,
	struct gp_catalogue *catalogue);

bool gp_usage_knows(const char *name);

/* The readings at a frame's two ends. */
struct gp_usage_span {
	const struct gp_usage *start; /* NULL if there is none to trust */
	const struct gp_usage *end;
	int64_t frame_ns;
};

/* The value of the counter with this key. */
struct gp_value gp_usage_value(const struct gp_usage_offer *offer,
	const struct gp_usage_span *span, uint64_t key);

#endif
