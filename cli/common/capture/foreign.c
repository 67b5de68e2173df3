#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/foreign.h"
#include "cli/common/capture/order.h"
#include "cli/common/memory.h"
#include "counters/util/array.h"
#include "counters/util/log.h"

/* A log's first frame may have begun a little before its clock did. */
#define SLACK_S 1.0

/* Over this long, the clock's jitter and rounding are lost in the sum. */
#define STRETCH_S 1.0
#define DRIFT_SHARE 0.02
#define PAUSE_FACTOR 10

struct clock_fit {
	double total_s;
	double misfit_s; /* between each step of the clock and its frame */
	double unevenness_s; /* between each step and the one before */
	size_t stretches, drifting_stretches;
};

/* The time before a row that its frame does not fill. */
static double gap_at(const double *time_s, const double *frame_ms, size_t row) {
	return time_s[row] - time_s[row - 1] - frame_ms[row] / 1e3;
}

/* Samples leave a gap before every row. A lone one is where rows are missing.
 */
static bool is_pause(const double *time_s, const double *frame_ms, size_t count,
	size_t row) {
	double before_s = row > 1 ? gap_at(time_s, frame_ms, row - 1) : 0;
	double after_s =
		row + 1 < count ? gap_at(time_s, frame_ms, row + 1) : 0;
	return gap_at(time_s, frame_ms, row) >
		PAUSE_FACTOR * fmax(fabs(before_s), fabs(after_s));
}

static struct clock_fit fit_clock(
	const double *time_s, const double *frame_ms, size_t count) {
	struct clock_fit fit = {0};
	double stretch_s = 0, drift_s = 0, last_step_s = NAN;
	for (size_t row = 1; row < count; row++) {
		double step_s = time_s[row] - time_s[row - 1];
		double gap_s = gap_at(time_s, frame_ms, row);
		if (gap_s > -SLACK_S) {
			fit.total_s += step_s;
			fit.misfit_s += fabs(gap_s);
			fit.unevenness_s += fmax(fabs(step_s - last_step_s), 0);
			last_step_s = step_s;
			bool paused = is_pause(time_s, frame_ms, count, row);
			stretch_s += paused ? 0 : step_s;
			drift_s += paused ? 0 : gap_s;
		}
		if (stretch_s >= STRETCH_S ||
			(row + 1 == count && fit.stretches == 0)) {
			fit.stretches++;
			fit.drifting_stretches +=
				fabs(drift_s) > DRIFT_SHARE * stretch_s;
			stretch_s = drift_s = 0;
		}
	}
	return fit;
}

/*
 * Frames add up to the time that passed, and samples do not. Where they happen
 * to, the clock still keeps a beat of its own while the frames vary.
 */
static bool is_sampled(const struct gp_capture *capture) {
	const struct gp_capture_surface *surface =
		gp_capture_busiest_surface(capture);
	if (!surface || surface->count < 3) {
		return false;
	}
	struct clock_fit fit = fit_clock(
		gp_capture_time_s(capture) + surface->first,
		gp_capture_frame_ms(capture) + surface->first, surface->count);
	return fit.drifting_stretches * 2 > fit.stretches ||
		fit.misfit_s > 2 * fit.unevenness_s + 0.01 * fit.total_s;
}

/* MangoHud gives a swap chain's first frame the length of the uptime. */
static void leave_out_impossible_rows(struct gp_capture *capture) {
	const double *time_s = gp_capture_time_s(capture);
	const double *frame_ms = gp_capture_frame_ms(capture);
	size_t *kept = gp_alloc(capture->row_count, sizeof(*kept));
	size_t count = 0, worst = SIZE_MAX;
	for (size_t i = 0; i < capture->surface_count; i++) {
		size_t row = capture->surfaces[i].first;
		size_t end = row + capture->surfaces[i].count;
		for (double free_s = 0; row < end; row++) {
			double next_s =
				row + 1 < end ? time_s[row + 1] : INFINITY;
			double room_s = fmin(time_s[row], next_s) - free_s;
			if (!(frame_ms[row] / 1e3 >
				    fmax(room_s, 0) + SLACK_S)) {
				kept[count++] = row;
				/* Two samples may show the same frame. */
				free_s = capture->sampled ? 0 : time_s[row];
			} else if (worst == SIZE_MAX ||
				frame_ms[row] > frame_ms[worst]) {
				worst = row;
			}
		}
	}
	if (worst != SIZE_MAX) {
		size_t lost = capture->row_count - count;
		gp_log("%s: %zu %s left out, since the log's own clock has no room for a frame of %.0f ms",
			capture->path, lost, lost == 1 ? "row is" : "rows are",
			frame_ms[worst]);
		gp_capture_keep_rows(capture, kept, count);
	}
	free(kept);
}

struct bounds {
	const char *unit;
	double least, most;
};

/* Far beyond any machine, but short of what a failed read or a wrap gives. */
static struct bounds bounds_of(const char *unit, double log_ms) {
	const struct bounds known[] = {
		{"ms", -log_ms, log_ms},
		{"percent", 0, 200},
		{"celsius", -200, 200},
		{"watts", 0, 5000},
		{"MHz", 0, 50000},
		{"GiB", 0, 0x1p14},
		{"bytes", 0, 0x1p42},
	};
	for (size_t i = 0; i < GP_LENGTH(known); i++) {
		if (strcmp(known[i].unit, unit) == 0) {
			return known[i];
		}
	}
	return (struct bounds){unit, -INFINITY, INFINITY};
}

/* Returns whether any reading is left that is not 0. */
static bool leave_out_junk(const struct gp_capture *capture,
	struct gp_capture_column *column, struct bounds bounds) {
	double *values = gp_column_copy(column, 0, capture->row_count);
	size_t count = 0;
	double example = 0;
	bool has_reading = false;
	for (size_t row = 0; row < capture->row_count; row++) {
		if (values[row] < bounds.least || values[row] > bounds.most) {
			example = values[row];
			values[row] = NAN;
			count++;
		}
		has_reading |= fabs(values[row]) > 0;
	}
	if (count > 0) {
		gp_log("%s: %zu %s of %.60s left out, since %g %s cannot be a reading",
			capture->path, count, count == 1 ? "cell" : "cells",
			column->name, example, column->unit);
		gp_column_replace(column, values, capture->row_count);
	}
	free(values);
	return has_reading;
}

void gp_capture_check_foreign(
	struct gp_capture *capture, const struct gp_log_format *format) {
	/* These tools write 0 until they have seen two frames. */
	double *frame_ms = gp_capture_frame_ms(capture);
	for (size_t row = 0; row < capture->row_count; row++) {
		frame_ms[row] = frame_ms[row] > 0 ? frame_ms[row] : NAN;
	}
	capture->sampled = is_sampled(capture);
	leave_out_impossible_rows(capture);
	double last_s = 0;
	for (size_t row = 0; row < capture->row_count; row++) {
		last_s = fmax(last_s, gp_capture_time_s(capture)[row]);
	}
	for (size_t i = capture->column_count; i-- > GP_FIRST_COUNTER;) {
		struct gp_capture_column *column = &capture->columns[i];
		bool has_reading = leave_out_junk(capture, column,
			bounds_of(column->unit, (last_s + SLACK_S) * 1e3));
		if (!has_reading && format->zero_is_missing) {
			gp_capture_remove_column(capture, i);
		}
	}
}
