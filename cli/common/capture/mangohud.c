#include <math.h>

#include "cli/common/capture/header.h"
#include "counters/util/array.h"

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
	struct gp_capture *capture, const struct gp_capture_column *fps) {
	double *frame_ms = gp_capture_frame_ms(capture);
	size_t known = 0, in_microseconds = 0;
	for (size_t row = 0; row < capture->row_count; row++) {
		double product = gp_column_at(fps, row) * frame_ms[row];
		known += product > 0;
		in_microseconds += product > sqrt(1e3 * 1e6);
	}
	if (in_microseconds * 2 > known) {
		for (size_t row = 0; row < capture->row_count; row++) {
			frame_ms[row] /= 1e3;
		}
	}
}

static void finish(struct gp_capture *capture, const struct gp_header *header) {
	const struct gp_capture_column *fps = gp_capture_find(capture, "fps");
	convert_microseconds(capture, fps);
	gp_capture_remove_column(capture, (size_t)(fps - capture->columns));
}

const struct gp_log_format gp_format_mangohud = {
	.name = "mangohud",
	.signatures = {{"fps", "frametime"}},
	.rules = rules,
	.rule_count = GP_LENGTH(rules),
	.ignored_heading = GP_MARK_HEADING,
	.blanks = {"inf", "nan", "-nan"},
	.zero_is_missing = true,
	.finish = finish,
};
