#include <math.h>
#include <stdlib.h>

#include "cli/common/json.h"
#include "cli/common/memory.h"
#include "cli/common/statistics.h"

/* Fewer pairs than this correlate by chance. */
#define LEAST_PAIRS 10

struct gp_range gp_range_of(const double *values, size_t count) {
	struct gp_range range = {.min = INFINITY, .max = -INFINITY};
	double sum = 0;
	for (size_t i = 0; i < count; i++) {
		double value = values[i];
		if (!isnan(value)) {
			range.count++;
			sum += value;
			range.min = value < range.min ? value : range.min;
			range.max = value > range.max ? value : range.max;
		}
	}
	if (range.count == 0) {
		return (struct gp_range){0, NAN, NAN, NAN};
	}
	/* Rounding must not put the mean of a constant beside it. */
	range.mean =
		fmin(fmax(sum / (double)range.count, range.min), range.max);
	return range;
}

static int compare_values(const void *left, const void *right) {
	double a = *(const double *)left, b = *(const double *)right;
	return (a > b) - (a < b);
}

static double percentile(const double *sorted, size_t count, double percent) {
	if (count == 0) {
		return NAN;
	}
	double rank = percent / 100 * (double)(count - 1);
	size_t below = (size_t)rank;
	size_t above = below + 1 < count ? below + 1 : below;
	return sorted[below] +
		(sorted[above] - sorted[below]) * (rank - (double)below);
}

double gp_percentile(double *values, size_t count, double percent) {
	qsort(values, count, sizeof(*values), compare_values);
	return percentile(values, count, percent);
}

static double low_fps(const double *sorted, size_t count, size_t one_in) {
	size_t slowest = (count + one_in - 1) / one_in;
	return 1000 / gp_range_of(sorted + count - slowest, slowest).mean;
}

struct gp_frame_times gp_frame_times_of(const double *frame_ms, size_t count) {
	double *sorted = gp_alloc(count, sizeof(*sorted));
	size_t known = 0;
	for (size_t i = 0; i < count; i++) {
		if (!isnan(frame_ms[i])) {
			sorted[known++] = frame_ms[i];
		}
	}
	qsort(sorted, known, sizeof(*sorted), compare_values);
	struct gp_frame_times times = {
		.ms = gp_range_of(frame_ms, count),
		.p50 = percentile(sorted, known, 50),
		.p90 = percentile(sorted, known, 90),
		.p95 = percentile(sorted, known, 95),
		.p99 = percentile(sorted, known, 99),
		.p99_9 = percentile(sorted, known, 99.9),
		.low_1_percent_fps = low_fps(sorted, known, 100),
		.low_0_1_percent_fps = low_fps(sorted, known, 1000),
	};
	times.average_fps = 1000 / times.ms.mean;
	free(sorted);
	return times;
}

void gp_frame_times_to_json(
	struct json_object *object, const struct gp_frame_times *times) {
	struct json_object *fps = gp_json_add_object(object, "fps");
	gp_json_set_real(fps, "average", times->average_fps);
	gp_json_set_real(fps, "low_1_percent", times->low_1_percent_fps);
	gp_json_set_real(fps, "low_0_1_percent", times->low_0_1_percent_fps);

	struct json_object *ms = gp_json_add_object(object, "frame_ms");
	gp_json_set_real(ms, "mean", times->ms.mean);
	gp_json_set_real(ms, "min", times->ms.min);
	gp_json_set_real(ms, "p50", times->p50);
	gp_json_set_real(ms, "p90", times->p90);
	gp_json_set_real(ms, "p95", times->p95);
	gp_json_set_real(ms, "p99", times->p99);
	gp_json_set_real(ms, "p99_9", times->p99_9);
	gp_json_set_real(ms, "max", times->ms.max);
}

double gp_correlation(const double *x, const double *y, size_t count) {
	/* Measured from the first pair, so that a constant is exactly 0. */
	size_t first = 0;
	while (first < count && (isnan(x[first]) || isnan(y[first]))) {
		first++;
	}
	double n = 0, sum_x = 0, sum_y = 0, xx = 0, yy = 0, xy = 0;
	for (size_t i = first; i < count; i++) {
		double dx = x[i] - x[first], dy = y[i] - y[first];
		if (!isnan(dx) && !isnan(dy)) {
			n++;
			sum_x += dx;
			sum_y += dy;
			xx += dx * dx;
			yy += dy * dy;
			xy += dx * dy;
		}
	}
	double spread =
		sqrt(n * xx - sum_x * sum_x) * sqrt(n * yy - sum_y * sum_y);
	if (n < LEAST_PAIRS || !(spread > 0)) {
		return NAN;
	}
	return (n * xy - sum_x * sum_y) / spread;
}
