#ifndef GP_CLI_DOCTOR_CHECKS_H
#define GP_CLI_DOCTOR_CHECKS_H

#include "cli/doctor/schedule.h"

/*
 * How a counter's column becomes one figure. Medians ignore the odd frame that
 * a compositor shares, and taking the base scene off removes what a swap, or
 * a steady neighbour, adds to every frame.
 */
enum gp_measure {
	GP_MEASURE_EACH, /* the scene's frame that is furthest out */
	GP_MEASURE_MEDIAN,
	GP_MEASURE_ADDED, /* the median, less the base scene's */
	GP_MEASURE_GROWTH, /* what the larger scene adds, over what this does */
	GP_MEASURE_SLOWDOWN, /* the larger scene's lower quartile over ours */
	GP_MEASURE_SHARE, /* the sum of both scenes, over that of `whole` */
	GP_MEASURE_HIGHEST, /* of all frames */
	GP_MEASURE_GIVEN, /* it comes from no log */
};

#define GP_STACK_SAMPLES 3
/* The least share of frames in which the CPU and the GPU work side by side. */
#define GP_OVERLAP_PERCENT 80

/* A counter passes if its figure is from `low` to `high`. */
struct gp_check {
	const char *counter;
	const char *subject; /* what is measured, for people */
	enum gp_measure measure;
	enum gp_scene scene;
	double low, high;
	enum gp_api api;
	enum gp_mode mode;
	const char *source; /* of a figure that is no counter */
	bool in_tiles; /* `low` and `high` are pixels, and the counter tiles */
	bool may_be_empty; /* rightly so, on a very busy or fast machine */
	const char *whole;
};

extern const struct gp_check gp_checks[];
extern const size_t gp_check_count;

#endif
