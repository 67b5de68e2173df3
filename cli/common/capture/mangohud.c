#include <math.h>

#include "cli/common/capture/header.h"
#include "util/array.h"

static const struct gp_column_rule rules[] = {
	{"fps"},
	{"frametime", "frame_ms"},
	{"elapsed", "time_s", .divisor = 1e9},
	{"cpu_load", "cpu_load_percent"},
	{"gpu_load", "gpu_load_percent"},
	{"cpu_temp", "cpu_temp_c"},
	{"gpu_temp", "gpu_temp_c"},
	{"cpu_power", "cpu_power_w"},
	{"gpu_power", "gpu_power_w"},
	{"gpu_core_clock", "gpu_clock_mhz"},
	{"gpu_mem_clock", "gpu_mem_clock_mhz"},
	{"cpu_mhz"},
	{"gpu_vram_used", "gpu_vram_used_bytes", .divisor = 1.0 / (1 << 30)},
	{"ram_used", .unit = "GiB"},
	{"swap_used", .unit = "GiB"},
	{"process_rss", .unit = "GiB"},
};

/* Before 0.6.9, frametime is in microseconds. Only fps gives that away. */
static void convert_microseconds(
	struct gp_capture *capture, const double *fps) {
	double *frame_ms = capture->columns[GP_COLUMN_FRAME_MS].values;
	size_t known = 0, in_microseconds = 0;
	for (size_t row = 0; row < capture->row_count; row++) {
		known += fps[row] * frame_ms[row] > 0;
		in_microseconds += fps[row] * frame_ms[row] > sqrt(1e3 * 1e6);
	}
	if (in_microseconds * 2 > known) {
		for (size_t row = 0; row < capture->row_count; row++) {
			frame_ms[row] /= 1e3;
		}
	}
}

/* With a log_interval, most rows lie further apart than a frame lasts. */
static bool is_sampled(const struct gp_capture *capture) {
	const double *time_s = capture->columns[GP_COLUMN_TIME_S].values;
	const double *frame_ms = capture->columns[GP_COLUMN_FRAME_MS].values;
	size_t far_apart = 0;
	for (size_t row = 1; row < capture->row_count; row++) {
		double step_ms = (time_s[row] - time_s[row - 1]) * 1e3;
		far_apart += step_ms > 1.5 * frame_ms[row];
	}
	return far_apart * 2 > capture->row_count;
}

/* MangoHud writes 0 for a sensor that it does not have. */
static bool is_missing_sensor(const double *values, size_t count) {
	for (size_t row = 0; row < count; row++) {
		if (fabs(values[row]) > 0) {
			return false;
		}
	}
	return true;
}

static void finish(struct gp_capture *capture, const struct gp_header *header) {
	const struct gp_capture_column *fps = gp_capture_find(capture, "fps");
	convert_microseconds(capture, fps->values);
	gp_capture_remove_column(capture, (size_t)(fps - capture->columns));
	capture->sampled = is_sampled(capture);
	for (size_t i = capture->column_count; i-- > GP_FIRST_COUNTER;) {
		if (is_missing_sensor(
			    capture->columns[i].values, capture->row_count)) {
			gp_capture_remove_column(capture, i);
		}
	}
}

const struct gp_log_format gp_format_mangohud = {
	.name = "mangohud",
	.signatures = {{"fps", "frametime"}},
	.rules = rules,
	.rule_count = GP_LENGTH(rules),
	.ignored_heading = GP_MARK_HEADING,
	.blanks = {"inf", "nan", "-nan"},
	.finish = finish,
};
