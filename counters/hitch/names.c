#include "counters/hitch/hitch.h"

const char *gp_fact_column(enum gp_fact fact) {
	static const char names[GP_FACT_COUNT][24] = {
		[GP_FACT_FRAME_MS] = "frame_ms",
		[GP_FACT_CPU_MS] = "cpu_ms",
		[GP_FACT_SWAP_MS] = "swap_ms",
		[GP_FACT_GPU_MS] = "gpu_ms",
		[GP_FACT_GPU_LATENCY_MS] = "gpu_latency_ms",
		[GP_FACT_GPU_BUSY_MS] = "gpu_busy_ms",
		[GP_FACT_DRAW_CALLS] = "draw_calls",
		[GP_FACT_VERTICES] = "vertices",
		[GP_FACT_SHADER_MS] = "shader_ms",
		[GP_FACT_SHADER_BACKGROUND_MS] = "shader_background_ms",
		[GP_FACT_PROGRAMS_FIRST_USED] = "programs_first_used",
		[GP_FACT_FIRST_DRAW_MS] = "first_draw_ms",
		[GP_FACT_UPLOAD_MS] = "upload_ms",
		[GP_FACT_UPLOAD_BACKGROUND_MS] = "upload_background_ms",
		[GP_FACT_UPLOAD_BYTES] = "upload_bytes",
		[GP_FACT_SYNC_MS] = "sync_ms",
		[GP_FACT_SYNC_BACKGROUND_MS] = "sync_background_ms",
		[GP_FACT_BLOCKED_MS] = "blocked_ms",
		[GP_FACT_CORE_WAIT_MS] = "core_wait_ms",
		[GP_FACT_MAJOR_FAULTS] = "major_faults",
		[GP_FACT_GAME_CPU_MS] = "game_cpu_ms",
		[GP_FACT_DRAW_CPU_MS] = "draw_cpu_ms",
		[GP_FACT_SLOW_DRAW_MS] = "slow_draw_ms",
		[GP_FACT_UPLOAD_CPU_MS] = "upload_cpu_ms",
		[GP_FACT_DRIVER_WAIT_MS] = "driver_wait_ms",
		[GP_FACT_SLEEP_MS] = "sleep_ms",
		[GP_FACT_TRANSLATOR_WAIT_MS] = "translator_wait_ms",
		[GP_FACT_DRIVER_THREADS_MS] = "driver_threads_ms",
		[GP_FACT_COMPILER_THREADS_MS] = "compiler_threads_ms",
	};
	return names[fact];
}

static const struct {
	char name[8];
	char words[28];
	enum gp_cause cause;
} parts[GP_PART_COUNT] = {
	[GP_PART_GAME] = {"game", "in the game's code", GP_CAUSE_CPU},
	[GP_PART_DRAW] = {"draw", "in the driver's drawing", GP_CAUSE_DRIVER},
	[GP_PART_SHADER] = {"shader", "compiling shaders", GP_CAUSE_SHADER},
	[GP_PART_UPLOAD] = {"upload", "uploading", GP_CAUSE_UPLOAD},
	[GP_PART_SYNC] = {"sync", "waiting for GPU results", GP_CAUSE_SYNC},
	[GP_PART_GPU] = {"gpu", "waiting for the GPU", GP_CAUSE_GPU},
	[GP_PART_DISPLAY] = {"display", "waiting for the display",
		GP_CAUSE_PRESENT},
	[GP_PART_SLEEP] = {"sleep", "asleep or blocked", GP_CAUSE_WAIT},
	[GP_PART_CORE] = {"core", "waiting for a core", GP_CAUSE_WAIT},
	[GP_PART_UNKNOWN] = {"unknown", "that no column accounts for",
		GP_CAUSE_UNKNOWN},
};

const char *gp_part_name(enum gp_part part) {
	return parts[part].name;
}

const char *gp_part_words(enum gp_part part) {
	return parts[part].words;
}

enum gp_cause gp_part_cause(enum gp_part part) {
	return parts[part].cause;
}

const char *gp_cause_name(enum gp_cause cause) {
	static const char names[GP_CAUSE_COUNT][8] = {"unknown", "shader",
		"upload", "sync", "gpu", "cpu", "wait", "present", "driver"};
	return names[cause];
}

const char *gp_limit_name(enum gp_limit limit) {
	static const char names[GP_LIMIT_COUNT][8] = {
		"unknown", "cpu", "gpu", "present", "driver", "cap"};
	return names[limit];
}

const char *gp_doubt_text(enum gp_doubt doubt) {
	switch (doubt) {
	case GP_DOUBT_NO_CPU_TIME:
		return "The log does not say what the render thread did. Record with gpuprof's default counters.";
	case GP_DOUBT_NO_GPU_TIME:
		return "The game waits in the driver, and the log has no GPU time to tell the GPU from the display. See `gpuprof list` for gpu_ms or gpu_busy_ms, or try without vsync.";
	case GP_DOUBT_BLOCKED:
		return "The render thread mostly waits, but not to hold a rate. Look at the game's other threads, its locks and its disk reads.";
	case GP_DOUBT_CROWDED:
		return "The render thread mostly waits for a core. Close other programs and record again.";
	default:
		return "";
	}
}
