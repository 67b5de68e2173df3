#ifndef GP_COUNTERS_HITCH_HITCH_H
#define GP_COUNTERS_HITCH_HITCH_H

#include <stdbool.h>
#include <stddef.h>

#include "counters/hitch/budget.h"

/*
 * The one rule for hitches and their causes, which the overlay and the report
 * share. docs/hitches.md states it in words.
 */

enum gp_cause {
	GP_CAUSE_UNKNOWN,
	GP_CAUSE_SHADER,
	GP_CAUSE_UPLOAD,
	GP_CAUSE_SYNC,
	GP_CAUSE_GPU,
	GP_CAUSE_CPU,
	GP_CAUSE_WAIT,
	GP_CAUSE_PRESENT,
	GP_CAUSE_DRIVER,
	GP_CAUSE_COUNT,
};

const char *gp_cause_name(enum gp_cause cause);
enum gp_cause gp_part_cause(enum gp_part part);

#define GP_HITCH_PARTS 3

struct gp_hitch {
	uint64_t index; /* how many frames were added before it */
	uint64_t frame;
	uint64_t gpu_frame; /* as in its budget */
	double time_s; /* left to the caller */
	double frame_ms;
	double usual_ms; /* the median of the frames around it */
	double excess_ms[GP_PART_COUNT]; /* they add up to the time lost */
	/* Those worth naming, the main one first. There is at least one. */
	enum gp_part parts[GP_HITCH_PARTS];
	size_t part_count;
	enum gp_cause cause; /* of the main part */
	char evidence[128]; /* ASCII, such as "212 ms compiling shaders" */
};

/* A hitch outlasts the usual frame by at least this. */
#define GP_LEAST_HITCH_MS 8.0

/* A frame is judged against this many on each side, so that much later. */
#define GP_HITCH_REACH 12

struct gp_recent_frame {
	uint64_t frame;
	double frame_ms;
	bool read_disk;
	struct gp_budget budget;
};

/* Finds the hitches among one surface's frames. All zero is a fresh one. */
struct gp_hitch_finder {
	struct gp_history history;
	struct gp_recent_frame recent[32];
	uint64_t added;
	uint64_t judged;
	bool ended;
};

/*
 * Add every row in order, even one without a frame_ms, and after each call
 * gp_hitch_finder_next until it returns false. Returns the frame's budget.
 */
const struct gp_budget *gp_hitch_finder_add(
	struct gp_hitch_finder *finder, const struct gp_facts *facts);

/* No more frames will come, so that `next` may judge the last ones. */
void gp_hitch_finder_end(struct gp_hitch_finder *finder);

bool gp_hitch_finder_next(
	struct gp_hitch_finder *finder, struct gp_hitch *hitch);

#endif
