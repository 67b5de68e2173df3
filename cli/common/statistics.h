#ifndef GP_CLI_COMMON_STATISTICS_H
#define GP_CLI_COMMON_STATISTICS_H

#include "counters/hitch/low.h"

struct json_object;

/* These skip NaN, which is an unknown value, and give NaN for no values. */

struct gp_range {
	size_t count; /* of known values */
	double mean, min, max;
};

struct gp_range gp_range_of(const double *values, size_t count);

/* Linear between the two nearest ranks. Reorders `values`; none may be NaN. */
double gp_percentile(double *values, size_t count, double percent);

/* Copies those that are not NaN, even in place, and returns how many. */
size_t gp_keep_known(const double *values, size_t count, double *known);

struct gp_frame_times {
	struct gp_range ms;
	double p50, p90, p95, p99, p99_9;
	double average_fps; /* 1000 over the mean */
	double low_1_percent_fps, low_0_1_percent_fps;
};

/* Reorders the times. */
struct gp_frame_times gp_frame_times_of(double *frame_ms, size_t count);

/*
 * Frame times that come in parts. Each different time is kept once, and a log
 * gives them in whole microseconds, so an hour cannot hold more than 85,000.
 * All zero is empty. Free `slowest_first`.
 */
struct gp_time_tally {
	struct gp_time_count *slowest_first;
	size_t length, frame_count;
	double sum_ms;
};

void gp_time_tally_add(
	struct gp_time_tally *tally, const double *frame_ms, size_t count);

/* As gp_percentile, of a tally that is not empty. */
double gp_time_tally_percentile(
	const struct gp_time_tally *tally, double percent);

/* Adds the members "fps" and "frame_ms". */
void gp_frame_times_to_json(
	struct json_object *object, const struct gp_frame_times *times);

/* Pearson's r where both are known. NaN if either does not vary there. */
double gp_correlation(const double *x, const double *y, size_t count);

#endif
