#include <math.h>
#include <string.h>

#include "cli/common/capture/header.h"
#include "util/array.h"

/* CPUBusy is not cpu_ms: it goes on counting while the thread sleeps. */
static const struct gp_column_rule rules[] = {
	{"TimeInSeconds", "time_s"},
	{"TimeInMs", "time_s", .divisor = 1e3},
	{"CPUStartTime", "time_s", .divisor = 1e3},
	{"MsBetweenPresents", "frame_ms"},
	{"FrameTime", "frame_ms"},
	{"MsInPresentAPI", "swap_ms"},
	{"CPUWait", "swap_ms"},
	{"CPUBusy", .unit = "ms"},
	{"MsCPUBusy", "CPUBusy", "ms"},
	{"GPUTime", "gpu_ms"},
	{"MsGPUTime", "gpu_ms"},
	{"GPUBusy", "gpu_busy_ms"},
	{"MsGPUBusy", "gpu_busy_ms"},
	{"msGPUActive", "gpu_busy_ms"},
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
static void move_to_next_row(const struct gp_capture *capture, double *values) {
	for (size_t i = 0; i < capture->surface_count; i++) {
		const struct gp_capture_surface *surface =
			&capture->surfaces[i];
		double *first = values + surface->first;
		memmove(first + 1, first,
			(surface->count - 1) * sizeof(*first));
		*first = NAN;
	}
}

static void add_to(const struct gp_capture *capture, double *values,
	const double *addends, double factor) {
	for (size_t row = 0; row < capture->row_count; row++) {
		values[row] += addends[row] * factor;
	}
}

static void finish(struct gp_capture *capture, const struct gp_header *header) {
	double *time_s = capture->columns[GP_COLUMN_TIME_S].values;
	double *frame_ms = capture->columns[GP_COLUMN_FRAME_MS].values;
	const struct gp_capture_column *swap =
		gp_capture_find(capture, "swap_ms");
	if (gp_header_uses(header, "MsBetweenPresents")) {
		if (swap) {
			move_to_next_row(capture, swap->values);
			capture->swap_ms_was_moved = true;
		}
	} else if (!gp_header_uses(header, "FrameTime")) {
		memcpy(frame_ms, swap->values,
			capture->row_count * sizeof(*frame_ms));
		add_to(capture, frame_ms,
			gp_capture_find(capture, "CPUBusy")->values, 1);
	}
	if (gp_header_uses(header, "CPUStartTime")) {
		add_to(capture, time_s, frame_ms, 1e-3);
	}
}

const struct gp_log_format gp_format_presentmon = {
	.name = "presentmon",
	.signatures = {{"MsBetweenPresents"}, {"FrameTime", "Application"},
		{"CPUBusy", "CPUWait"}},
	.rules = rules,
	.rule_count = GP_LENGTH(rules),
	.only_ruled_columns = true,
	.blanks = {"NA"},
	.surface_headings = {"Application", "ProcessID", "SwapChainAddress"},
	.finish = finish,
};
