#include <math.h>
#include <stdlib.h>

#include "cli/common/memory.h"
#include "cli/common/statistics.h"
#include "cli/doctor/measure.h"

/* A cell may be empty for good reasons, but fewer values prove nothing. */
#define LEAST_VALUES 3

/* The value in that row if it is a judged frame of the scene; else NaN. */
static double judged_value(const struct gp_capture *log,
	const struct gp_capture_column *column, size_t row,
	enum gp_scene scene) {
	double frame = gp_column_at(&log->columns[GP_COLUMN_FRAME], row);
	struct gp_step step;
	bool judged = column && gp_schedule_step((size_t)frame, &step) &&
		!step.warm_up && step.scene == scene;
	return judged ? gp_column_at(column, row) : NAN;
}

static double scene_percentile(const struct gp_capture *log,
	const char *counter, enum gp_scene scene, double percent) {
	double *values = gp_alloc(log->row_count, sizeof(*values));
	const struct gp_capture_column *column = gp_capture_find(log, counter);
	size_t count = 0;
	for (size_t row = 0; row < log->row_count; row++) {
		values[count] = judged_value(log, column, row, scene);
		count += isnan(values[count]) ? 0 : 1;
	}
	double percentile = count < LEAST_VALUES
		? NAN
		: gp_percentile(values, count, percent);
	free(values);
	return percentile;
}

double gp_scene_median(const struct gp_capture *log, const char *counter,
	enum gp_scene scene) {
	return scene_percentile(log, counter, scene, 50);
}

static double added(const struct gp_capture *log, const char *counter,
	enum gp_scene scene) {
	return gp_scene_median(log, counter, scene) -
		gp_scene_median(log, counter, GP_SCENE_BASE);
}

/* A counter that does not respond at all has a ratio of 0, not none. */
static double ratio(double part, double whole) {
	return whole <= 0 && !isnan(part) ? 0 : part / whole;
}

/* Over the frames that have both values. */
static double share(
	const struct gp_capture *log, const struct gp_check *check) {
	const struct gp_capture_column *parts =
		gp_capture_find(log, check->counter);
	const struct gp_capture_column *wholes =
		gp_capture_find(log, check->whole);
	double part_sum = 0, whole_sum = 0;
	size_t count = 0;
	for (enum gp_scene scene = check->scene; scene <= check->scene + 1;
		scene++) {
		for (size_t row = 0; row < log->row_count; row++) {
			double part = judged_value(log, parts, row, scene);
			double whole = judged_value(log, wholes, row, scene);
			if (!isnan(part + whole)) {
				part_sum += part;
				whole_sum += whole;
				count++;
			}
		}
	}
	return count < LEAST_VALUES ? NAN : ratio(part_sum, whole_sum);
}

static double highest(const struct gp_capture *log, const char *counter) {
	const struct gp_capture_column *column = gp_capture_find(log, counter);
	double most = NAN;
	for (size_t row = 0; row < log->row_count; row++) {
		most = fmax(most, gp_column_at(column, row));
	}
	return most;
}

double gp_check_measure(
	const struct gp_check *check, const struct gp_capture *log) {
	const char *counter = check->counter;
	enum gp_scene scene = check->scene, larger = scene + 1;
	switch (check->measure) {
	case GP_MEASURE_EACH: {
		double least = scene_percentile(log, counter, scene, 0);
		return least < check->low
			? least
			: scene_percentile(log, counter, scene, 100);
	}
	case GP_MEASURE_MEDIAN:
		return gp_scene_median(log, counter, scene);
	case GP_MEASURE_ADDED:
		return added(log, counter, scene);
	case GP_MEASURE_GROWTH:
		return ratio(added(log, counter, larger),
			added(log, counter, scene));
	case GP_MEASURE_SLOWDOWN:
		return ratio(scene_percentile(log, counter, larger, 25),
			scene_percentile(log, counter, scene, 25));
	case GP_MEASURE_SHARE:
		return share(log, check);
	case GP_MEASURE_HIGHEST:
		return highest(log, counter);
	case GP_MEASURE_GIVEN:
		break;
	}
	return NAN;
}
