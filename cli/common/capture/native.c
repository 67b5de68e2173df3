#include "cli/common/capture/format.h"
#include "counters/util/array.h"

/* Their spelling, for a log that lost both its letter case and its sidecar. */
static const struct gp_column_rule rules[] = {
	{"frame"},
	{"surface"},
	{"time_s"},
	{"frame_ms"},
	{"cpu_ms"},
	{"swap_ms"},
	{"gpu_ms"},
	{"gpu_latency_ms"},
	{"gpu_busy_ms"},
	{"vertices"},
	{"primitives"},
	{"fragment_invocations"},
	{"draw_calls"},
	{"shader_ms"},
	{"programs_first_used"},
	{"upload_ms"},
	{"upload_bytes"},
	{"sync_ms"},
	{"gpu_clock_mhz"},
	{"gpu_temp_c"},
	{"gpu_power_w"},
};

const struct gp_log_format gp_format_gpuprof = {
	.name = "gpuprof",
	.signatures = {{"frame_ms"}},
	.rules = rules,
	.rule_count = GP_LENGTH(rules),
};
