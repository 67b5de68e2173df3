#ifndef GP_CLI_COMMON_STATISTICS_H
#define GP_CLI_COMMON_STATISTICS_H

#include <stddef.h>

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
	/* 1000 over the mean of that share of slowest frames, rounded up. */
	double low_1_percent_fps, low_0_1_percent_fps;
};

struct gp_frame_times gp_frame_times_of(const double *frame_ms, size_t count);

/* Adds the members "fps" and "frame_ms". */
void gp_frame_times_to_json(
	struct json_object *object, const struct gp_frame_times *times);

/* Pearson's r where both are known. NaN if either does not vary there. */
double gp_correlation(const double *x, const double *y, size_t count);

#endif
