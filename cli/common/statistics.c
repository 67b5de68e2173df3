#include <math.h>
#include <stdlib.h>

#include "cli/common/json.h"
#include "cli/common/memory.h"
#include "cli/common/statistics.h"

/* Fewer pairs than this correlate by chance. */
#define LEAST_PAIRS 10

/* Values in an order that needs more than this are sorted instead. */
#define SELECTION_ROUNDS 64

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

/*
 * Puts the value of this rank in its place, with none larger before it and none
 * smaller after it. Sorting would take ten times as long, and twice the memory.
 */
static void select_rank(double *values, size_t count, size_t rank) {
	ptrdiff_t low = 0, high = (ptrdiff_t)count - 1,
		  wanted = (ptrdiff_t)rank;
	for (int round = 0; low < high && round < SELECTION_ROUNDS; round++) {
		double pivot = values[low + (high - low) / 2];
		ptrdiff_t left = low, right = high;
		while (left <= right) {
			while (values[left] < pivot) {
				left++;
			}
			while (values[right] > pivot) {
				right--;
			}
			if (left <= right) {
				double moved = values[left];
				values[left++] = values[right];
				values[right--] = moved;
			}
		}
		low = right < wanted ? left : low;
		high = wanted < left ? right : high;
	}
	if (low < high) {
		qsort(values + low, (size_t)(high - low + 1), sizeof(*values),
			compare_values);
	}
}

/* The first `*settled` values are the smallest, and so are skipped. */
static double next_percentile(
	double *values, size_t count, size_t *settled, double percent) {
	if (count == 0) {
		return NAN;
	}
	double rank = percent / 100 * (double)(count - 1);
	size_t below = (size_t)rank;
	select_rank(values + *settled, count - *settled, below - *settled);
	*settled = below;
	if (below + 1 == count) {
		return values[below];
	}
	double above = gp_range_of(values + below + 1, count - below - 1).min;
	return values[below] + (above - values[below]) * (rank - (double)below);
}

double gp_percentile(double *values, size_t count, double percent) {
	size_t settled = 0;
	return next_percentile(values, count, &settled, percent);
}

size_t gp_keep_known(const double *values, size_t count, double *known) {
	size_t kept = 0;
	for (size_t i = 0; i < count; i++) {
		if (!isnan(values[i])) {
			known[kept++] = values[i];
		}
	}
	return kept;
}

static int compare_times(const void *left, const void *right) {
	const struct gp_time_count *a = left, *b = right;
	return compare_values(&b->ms, &a->ms);
}

void gp_time_tally_add(
	struct gp_time_tally *tally, const double *frame_ms, size_t count) {
	size_t length = tally->length;
	struct gp_time_count *times =
		gp_resize(tally->slowest_first, length + count, sizeof(*times));
	for (size_t i = 0; i < count; i++) {
		if (!isnan(frame_ms[i])) {
			times[length++] =
				(struct gp_time_count){frame_ms[i], 1};
			tally->frame_count++;
			tally->sum_ms += frame_ms[i];
		}
	}
	qsort(times, length, sizeof(*times), compare_times);
	tally->slowest_first = times;
	tally->length = 0;
	for (size_t i = 0; i < length; i++) {
		if (i > 0 && times[i].ms == times[tally->length - 1].ms) {
			times[tally->length - 1].count += times[i].count;
		} else {
			times[tally->length++] = times[i];
		}
	}
}

/* The fastest frame has rank 0. */
static double time_at(const struct gp_time_tally *tally, size_t rank) {
	const struct gp_time_count *time = tally->slowest_first;
	for (size_t faster = tally->frame_count - time->count; faster > rank;) {
		time++;
		faster -= time->count;
	}
	return time->ms;
}

double gp_time_tally_percentile(
	const struct gp_time_tally *tally, double percent) {
	double rank = percent / 100 * (double)(tally->frame_count - 1);
	size_t below = (size_t)rank;
	double low = time_at(tally, below), high = time_at(tally, below + 1);
	return low + (high - low) * (rank - (double)below);
}

struct gp_frame_times gp_frame_times_of(double *frame_ms, size_t count) {
	double *known = frame_ms;
	count = gp_keep_known(frame_ms, count, known);
	struct gp_frame_times times = {.ms = gp_range_of(known, count)};
	times.average_fps = 1000 / times.ms.mean;
	size_t settled = 0;
	times.p50 = next_percentile(known, count, &settled, 50);
	times.p90 = next_percentile(known, count, &settled, 90);
	times.p95 = next_percentile(known, count, &settled, 95);
	times.p99 = next_percentile(known, count, &settled, 99);
	size_t first = settled;
	times.p99_9 = next_percentile(known, count, &settled, 99.9);
	struct gp_time_tally slowest = {0};
	gp_time_tally_add(&slowest, known + first, count - first);
	times.low_1_percent_fps = gp_low_fps(slowest.slowest_first, count, 100);
	times.low_0_1_percent_fps =
		gp_low_fps(slowest.slowest_first, count, 1000);
	free(slowest.slowest_first);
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
