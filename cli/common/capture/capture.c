#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/capture.h"
#include "cli/common/memory.h"
#include "counters/name.h"

/* Beyond this, the frames that were not slowed are too few to speak for all. */
#define SLOWED_FOR_EACH_OTHER_MAX 9

static void finish_column(struct gp_capture_column *column) {
	free(column->name);
	free(column->unit);
	free(column->description);
	free(column->why_empty);
	free(column->plain);
	gp_series_finish(&column->packed);
}

void gp_capture_destroy(struct gp_capture *capture) {
	if (!capture) {
		return;
	}
	for (size_t i = 0; i < capture->column_count; i++) {
		finish_column(&capture->columns[i]);
	}
	for (size_t i = 0; i < capture->surface_count; i++) {
		free(capture->surfaces[i].label);
	}
	for (size_t i = 0; i < capture->mark_count; i++) {
		free(capture->marks[i].label);
	}
	free(capture->columns);
	free(capture->surfaces);
	free(capture->marks);
	free(capture->path);
	free(capture->program);
	free(capture->cut_short);
	free(capture->waiting_rows);
	free(capture->api);
	free(capture->counters);
	free(capture->cpu);
	free(capture->system);
	free(capture->kernel);
	free(capture->gpu);
	free(capture->driver);
	free(capture->start_time);
	free(capture);
}

struct gp_capture_column *gp_capture_find(
	const struct gp_capture *capture, const char *name) {
	for (size_t i = 0; i < capture->column_count; i++) {
		if (gp_name_equals(capture->columns[i].name, name)) {
			return &capture->columns[i];
		}
	}
	return NULL;
}

/* A log may come alone. Each preset with the one column now has the other. */
static bool is_of_format_1(const struct gp_capture *capture) {
	if (capture->format_version != 0) {
		return capture->format_version == 1;
	}
	return gp_capture_find(capture, "major_faults") &&
		!gp_capture_find(capture, "compiler_threads_ms");
}

const char *gp_capture_meaning(const struct gp_capture *capture,
	const struct gp_capture_column *column) {
	bool is_span = gp_name_equals(column->name, "gpu_ms") &&
		is_of_format_1(capture);
	return is_span ? GP_GPU_SPAN_COLUMN : column->name;
}

const struct gp_capture_column *gp_capture_find_meaning(
	const struct gp_capture *capture, const char *meaning) {
	for (size_t i = 0; i < capture->column_count; i++) {
		const struct gp_capture_column *column = &capture->columns[i];
		if (gp_name_equals(
			    gp_capture_meaning(capture, column), meaning)) {
			return column;
		}
	}
	return NULL;
}

double gp_column_at(const struct gp_capture_column *column, size_t row) {
	if (!column) {
		return NAN;
	}
	return column->plain ? column->plain[row]
			     : gp_series_at(&column->packed, row);
}

void gp_column_read(const struct gp_capture_column *column, size_t first,
	size_t count, double *values) {
	if (column->plain) {
		memcpy(values, column->plain + first, count * sizeof(*values));
	} else {
		gp_series_read(&column->packed, first, count, values);
	}
}

double *gp_column_copy(
	const struct gp_capture_column *column, size_t first, size_t count) {
	double *values = gp_resize(NULL, count, sizeof(*values));
	gp_column_read(column, first, count, values);
	return values;
}

void gp_column_replace(
	struct gp_capture_column *column, const double *values, size_t count) {
	gp_series_finish(&column->packed);
	for (size_t row = 0; row < count; row++) {
		gp_series_append(&column->packed, values[row]);
	}
}

void gp_capture_leave_out_slowed(struct gp_capture *capture) {
	const struct gp_capture_column *slowed =
		gp_capture_find(capture, GP_SLOWED_COLUMN);
	double *frame_ms = gp_capture_frame_ms(capture);
	size_t others = 0;
	capture->slowed_frames = 0;
	for (size_t row = 0; slowed && row < capture->row_count; row++) {
		bool is_slowed = gp_column_at(slowed, row) > 0;
		capture->slowed_frames += is_slowed;
		others += !is_slowed && frame_ms[row] > 0;
	}
	capture->keeps_slowed =
		others * SLOWED_FOR_EACH_OTHER_MAX < capture->slowed_frames;
	for (size_t row = 0;
		slowed && !capture->keeps_slowed && row < capture->row_count;
		row++) {
		frame_ms[row] =
			gp_column_at(slowed, row) > 0 ? NAN : frame_ms[row];
	}
}

double gp_capture_elapsed_ms(const struct gp_capture *capture, size_t row) {
	const struct gp_capture_column *frames =
		&capture->columns[GP_COLUMN_FRAME];
	const double *time_s = gp_capture_time_s(capture);
	double ms = gp_capture_frame_ms(capture)[row];
	bool by_clock = isnan(ms) && capture->slowed_frames > 0 && row > 0 &&
		gp_column_at(frames, row) == gp_column_at(frames, row - 1) + 1;
	return by_clock ? (time_s[row] - time_s[row - 1]) * 1e3 : ms;
}

void gp_capture_add_column(
	struct gp_capture *capture, const char *name, const char *unit) {
	GP_PUSH(capture->columns, capture->column_count,
		(struct gp_capture_column){
			.name = gp_format("%s", name),
			.unit = gp_format("%s", unit),
		});
}

void gp_capture_remove_column(struct gp_capture *capture, size_t index) {
	struct gp_capture_column *column = &capture->columns[index];
	finish_column(column);
	capture->column_count--;
	memmove(column, column + 1,
		(capture->column_count - index) * sizeof(*column));
}
