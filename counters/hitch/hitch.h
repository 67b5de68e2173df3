#ifndef GP_COUNTERS_HITCH_HITCH_H
#define GP_COUNTERS_HITCH_HITCH_H

#include <stdbool.h>

#include "counters/hitch/cause.h"

/*
 * The one rule for hitches, their causes and a frame's limit, which the overlay
 * and the report share. docs/hitches.md states it in words.
 */

/* The name of the log's column that holds `fact`. */
const char *gp_fact_column(enum gp_fact fact);

/* A frame is judged against this many on each side, so that much later. */
#define GP_HITCH_REACH 12

/* Finds the hitches among one surface's frames. All zero is a fresh one. */
struct gp_hitch_finder {
	struct gp_facts recent[32];
	uint64_t added;
	uint64_t judged;
	bool ended;
};

/*
 * Add every row in order, even one without a frame_ms, and after each call
 * gp_hitch_finder_next until it returns false.
 */
void gp_hitch_finder_add(
	struct gp_hitch_finder *finder, const struct gp_facts *facts);

/* No more frames will come, so that `next` may judge the last ones. */
void gp_hitch_finder_end(struct gp_hitch_finder *finder);

bool gp_hitch_finder_next(
	struct gp_hitch_finder *finder, struct gp_hitch *hitch);

enum gp_limit {
	GP_LIMIT_UNKNOWN,
	GP_LIMIT_CPU,
	GP_LIMIT_GPU,
	GP_LIMIT_PRESENT,
	GP_LIMIT_COUNT,
};

/* "unknown", "cpu", "gpu" or "present". */
const char *gp_limit_name(enum gp_limit limit);

/*
 * The kernel's busy time is right only over several frames. These are sums in
 * which older frames fade. All zero is a fresh one.
 */
struct gp_busy_window {
	double busy_ms, frame_ms;
};

/*
 * What kept this frame from being shorter. Call it for each of a surface's
 * frames in order. For a stretch, count the answers.
 */
enum gp_limit gp_frame_limit(
	struct gp_busy_window *window, const struct gp_facts *facts);

#endif
