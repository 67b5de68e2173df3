#ifndef GP_COUNTERS_DEAREST_PASSES_H
#define GP_COUNTERS_DEAREST_PASSES_H

#include "counters/frame.h"
#include "counters/pass_group.h"

#define GP_DEAREST_PASSES 3
#define GP_PASS_HISTORY 5

/* It goes over the control socket, so it is the same in 32-bit programs. */
struct gp_dearest_passes {
	uint32_t count;
	struct gp_dear_pass {
		float gpu_ms;
		char title[GP_PASS_TITLE_SIZE]; /* may hold the game's text */
	} passes[GP_DEAREST_PASSES];
};

/*
 * Follows the folded passes of one window while the game runs, and moves on to
 * another once that one has none. All zero is a fresh one.
 */
struct gp_pass_watch {
	uint32_t surface;
	int64_t taken_ns;
	uint32_t taken_frames;
	struct gp_dearest_passes dearest; /* by the median of the last frames */

	size_t count;
	struct gp_watched_pass {
		char name[GP_PASS_NAME_SIZE]; /* of its group's first pass */
		struct gp_dear_pass usual;
		float history[GP_PASS_HISTORY];
	} watched[32];
};

/* Whether `dearest` still says something of the game. */
bool gp_pass_watch_is_fresh(const struct gp_pass_watch *watch, int64_t now_ns);

/* For a frame that has passes. */
void gp_pass_watch_take(
	struct gp_pass_watch *watch, const struct gp_frame *frame);

#endif
