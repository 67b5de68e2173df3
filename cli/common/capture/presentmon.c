#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/header.h"
#include "cli/common/capture/order.h"
#include "cli/common/memory.h"
#include "cli/common/statistics.h"
#include "counters/util/array.h"

/* That of QueryPerformanceCounter, on nearly every Windows since 10. */
#define USUAL_TICKS_PER_S 1e7

/* No log lasts this long, so such a time is a date. */
#define EARLIEST_DATE_S 1e9

static const struct gp_column_rule rules[] = {
	/* With --date_time, the columns of 1.x have a date here. */
	{"TimeInSeconds", "time_s"},
	{"TimeInMs", "time_s", .divisor = 1e3},
	{"TimeInQPC", "time_s", .divisor = USUAL_TICKS_PER_S},
	{"TimeInDateTime", "time_s", .is_date = true},
	{"CPUStartTime", "time_s", .divisor = 1e3},
	{"CPUStartTimeInMs", "time_s", .divisor = 1e3},
	{"CPUStartTimeInSeconds", "time_s"},
	{"CPUStartQPCTime", "time_s", .divisor = 1e3},
	{"CPUStartQPCTimeInMs", "time_s", .divisor = 1e3},
	{"CPUStartQPC", "time_s", .divisor = USUAL_TICKS_PER_S},
	{"CPUStartDateTime", "time_s", .is_date = true},
	/* The capture application of 2.0. */
	{"Time", "time_s"},
	{"MsBetweenPresents", "frame_ms"},
	{"FrameTime", "frame_ms"},
	{"MsInPresentAPI", "swap_ms"},
	{"CPUWait", "swap_ms"},
	/* This is not cpu_ms: it goes on counting while the thread sleeps. */
	{"CPUBusy", .unit = "ms"},
	{"MsCPUBusy", "CPUBusy", "ms"},
	{"GPUTime", GP_GPU_SPAN_COLUMN},
	{"MsGPUTime", GP_GPU_SPAN_COLUMN},
	{"GPUBusy", "gpu_ms"},
	{"MsGPUBusy", "gpu_ms"},
	{"msGPUActive", "gpu_ms"},
	{"MsUntilRenderComplete", "gpu_latency_ms"},
	{"MsRenderPresentLatency", "gpu_latency_ms"},
	{"MsBetweenDisplayChange", .unit = "ms"},
	{"MsUntilDisplayed", .unit = "ms"},
	{"DisplayLatency", .unit = "ms"},
	{"DisplayedTime", .unit = "ms"},
	{"Dropped"},
};

/*
 * MsBetweenPresents runs from the start of one present call to the start of
 * the next, so the time in a call is part of the next row's frame.
 */
static void move_to_next_row(
	const struct gp_capture *capture, struct gp_capture_column *column) {
	double *values = gp_column_copy(column, 0, capture->row_count);
	for (size_t i = 0; i < capture->surface_count; i++) {
		const struct gp_capture_surface *surface =
			&capture->surfaces[i];
		double *first = values + surface->first;
		memmove(first + 1, first,
			(surface->count - 1) * sizeof(*first));
		*first = NAN;
	}
	gp_column_replace(column, values, capture->row_count);
	free(values);
}

static void add_up_frames(const struct gp_capture *capture) {
	const struct gp_capture_column *busy =
		gp_capture_find(capture, "CPUBusy");
	const struct gp_capture_column *wait =
		gp_capture_find(capture, "swap_ms");
	for (size_t row = 0; row < capture->row_count; row++) {
		double sum = gp_column_at(busy, row) + gp_column_at(wait, row);
		gp_capture_frame_ms(capture)[row] =
			sum >= 0 && sum <= GP_BASE_VALUE_MAX ? sum : NAN;
	}
}

/* How far the clock moves in a second of frames. NaN if that is not known. */
static double clock_rate(const struct gp_capture *capture, bool at_start) {
	const struct gp_capture_surface *surface =
		gp_capture_busiest_surface(capture);
	const double *time_s = gp_capture_time_s(capture) + surface->first;
	const double *frame_ms = gp_capture_frame_ms(capture) + surface->first;
	double *rates = gp_alloc(surface->count, sizeof(*rates));
	size_t count = 0;
	for (size_t row = 1; row < surface->count; row++) {
		rates[count] = (time_s[row] - time_s[row - 1]) * 1e3 /
			frame_ms[row - at_start];
		count += isfinite(rates[count]) ? 1 : 0;
	}
	double rate = gp_percentile(rates, count, 50);
	free(rates);
	return rate;
}

/* What to multiply the clock by, where its heading does not give its unit. */
static double clock_factor(
	const struct gp_capture *capture, const char *heading, bool at_start) {
	double rate = clock_rate(capture, at_start);
	/* The capture application writes seconds, and the console ms. */
	if (strcmp(heading, "CPUStartTime") == 0) {
		return rate < sqrt(1e-3) ? 1e3 : 1;
	}
	bool in_ticks = strstr(heading, "QPC") && !strstr(heading, "QPCTime");
	if (!in_ticks || !(fabs(rate - 1) > 0.05)) {
		return 1;
	}
	/* A spreadsheet may have rounded the steps away. */
	return rate > 1e-3 ? 1 / rate : NAN;
}

/* Makes time_s the end of each frame, in seconds since the log began. */
static void convert_clock(
	const struct gp_capture *capture, const char *heading) {
	double *time_s = gp_capture_time_s(capture);
	const double *frame_ms = gp_capture_frame_ms(capture);
	bool at_start = strncmp(heading, "CPUStart", strlen("CPUStart")) == 0 ||
		strcmp(heading, "Time") == 0;
	double factor = clock_factor(capture, heading, at_start);
	size_t first = 0;
	for (size_t row = 0; row < capture->row_count; row++) {
		time_s[row] *= factor;
		if (time_s[row] < time_s[first] || isnan(time_s[first])) {
			first = row;
		}
	}
	double zero_s = 0, lead_s = 0;
	if (strstr(heading, "QPC") || time_s[first] > EARLIEST_DATE_S) {
		zero_s = time_s[first];
		lead_s = !at_start && frame_ms[first] < 1e3
			? frame_ms[first] / 1e3
			: 0;
	}
	for (size_t row = 0; row < capture->row_count; row++) {
		time_s[row] = time_s[row] - zero_s + lead_s +
			(at_start ? fmax(frame_ms[row], 0) / 1e3 : 0);
	}
}

/* The GPU's work for the frame is all that it did for the process. */
static void add_gpu_busy(struct gp_capture *capture) {
	const struct gp_capture_column *gpu =
		gp_capture_find(capture, "gpu_ms");
	if (gpu) {
		double *values = gp_column_copy(gpu, 0, capture->row_count);
		gp_capture_add_column(capture, "gpu_busy_ms", "ms");
		gp_column_replace(&capture->columns[capture->column_count - 1],
			values, capture->row_count);
		free(values);
	}
}

static void finish(struct gp_capture *capture, const struct gp_header *header) {
	const char *frames = gp_header_heading(header, GP_COLUMN_FRAME_MS);
	const char *clock = gp_header_heading(header, GP_COLUMN_TIME_S);
	struct gp_capture_column *swap = gp_capture_find(capture, "swap_ms");
	if (!frames) {
		add_up_frames(capture);
	} else if (swap && strcmp(frames, "MsBetweenPresents") == 0) {
		move_to_next_row(capture, swap);
	}
	if (clock) {
		convert_clock(capture, clock);
	}
	add_gpu_busy(capture);
}

const struct gp_log_format gp_format_presentmon = {
	.name = "presentmon",
	.signatures = {{"MsBetweenPresents"}, {"FrameTime", "Application"},
		{"CPUBusy", "CPUWait"}},
	.rules = rules,
	.rule_count = GP_LENGTH(rules),
	.only_ruled_columns = true,
	.machine_heading = "Motherboard",
	.blanks = {"NA", "inf", "nan", "-nan(ind)"},
	.surface_headings = {"Application", "ProcessID", "SwapChainAddress"},
	.finish = finish,
};
