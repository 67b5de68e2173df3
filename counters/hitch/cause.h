#ifndef GP_COUNTERS_HITCH_CAUSE_H
#define GP_COUNTERS_HITCH_CAUSE_H

#include <stddef.h>

#include "counters/hitch/hitch.h"

/* A hitch outlasts the usual frame by at least this. */
#define GP_LEAST_HITCH_MS 8.0

/* Drivers queue up to this many frames, so work can stall one that far on. */
#define GP_QUEUED_FRAMES 3

/* A hitch and its surroundings. */
struct gp_surroundings {
	/* The hitch itself, then the frames before it, the nearest first. */
	const struct gp_facts *frames[1 + GP_QUEUED_FRAMES];
	size_t frame_count;
	struct gp_facts usual; /* each column's median */
	/* The busy time of the hitch and the frames beside it, above the usual.
	 */
	double busy_rise_ms;
};

/* Fills in the hitch's cause and evidence. */
void gp_find_cause(
	const struct gp_surroundings *around, struct gp_hitch *hitch);

#endif
