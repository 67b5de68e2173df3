#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "counters/hitch/cause.h"

/* What is blamed accounts for at least this share of the lost time. */
#define ENOUGH 0.4
/* Waiting for a core is blamed only if under this share is left without it. */
#define LEFT_WITHOUT_QUEUE 0.02
/* A first draw this long shows a driver that compiles there and not later. */
#define COMPILING_DRAW_MS 3.0
/* Shader calls that take this many times the usual are no mere polling. */
#define QUEUED_COMPILE_RISE 10
/* A slow copy into fresh memory: what the size of an upload can explain. */
#define UPLOAD_BYTES_PER_MS 1e6

/* Where the render thread can spend a frame. */
enum place {
	PLACE_SHADER_CALLS,
	PLACE_FIRST_DRAWS,
	PLACE_UPLOADS,
	PLACE_SYNC_CALLS,
	PLACE_SWAP,
	PLACE_RUNNING,
	PLACE_NOT_RUNNING,
	PLACE_COUNT,
};

struct analysis {
	const struct gp_surroundings *around;
	const double *value; /* the hitch's own facts */
	double lost_ms;
	struct gp_hitch *hitch;
};

const char *gp_cause_name(enum gp_cause cause) {
	static const char names[GP_CAUSE_COUNT][8] = {"unknown", "shader",
		"upload", "sync", "gpu", "cpu", "wait", "present"};
	return names[cause];
}

/* Figures are printed whole, so that no locale has a say in them. */
__attribute__((format(printf, 3, 4))) static bool blame(
	const struct analysis *analysis, enum gp_cause cause,
	const char *format, ...) {
	struct gp_hitch *hitch = analysis->hitch;
	hitch->cause = cause;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(hitch->evidence, sizeof(hitch->evidence), format, arguments);
	va_end(arguments);
	return true;
}

static double positive(double value) {
	return value > 0 ? value : 0;
}

static double time_in(const double *value, enum place place) {
	switch (place) {
	case PLACE_SHADER_CALLS:
		return value[GP_FACT_SHADER_MS] -
			positive(value[GP_FACT_SHADER_BACKGROUND_MS]);
	case PLACE_FIRST_DRAWS:
		return value[GP_FACT_FIRST_DRAW_MS];
	case PLACE_UPLOADS:
		return value[GP_FACT_UPLOAD_MS] -
			positive(value[GP_FACT_UPLOAD_BACKGROUND_MS]);
	case PLACE_SYNC_CALLS:
		return value[GP_FACT_SYNC_MS] -
			positive(value[GP_FACT_SYNC_BACKGROUND_MS]);
	case PLACE_SWAP:
		return value[GP_FACT_SWAP_MS];
	case PLACE_RUNNING:
		return value[GP_FACT_CPU_MS];
	default:
		return value[GP_FACT_FRAME_MS] - value[GP_FACT_SWAP_MS] -
			value[GP_FACT_CPU_MS];
	}
}

/* By how much a column was above its median, `back` frames before. */
static double excess(
	const struct analysis *analysis, size_t back, enum gp_fact fact) {
	const struct gp_surroundings *around = analysis->around;
	return around->frames[back]->values[fact] - around->usual.values[fact];
}

static bool explains(const struct analysis *analysis, double ms) {
	return ms >= ENOUGH * analysis->lost_ms;
}

/* A stall soon after a program's first draw is the driver compiling it. */
static bool blame_new_programs(
	const struct analysis *analysis, size_t back, const char *where) {
	if (back >= analysis->around->frame_count) {
		return false;
	}
	const double *value = analysis->around->frames[back]->values;
	double count = value[GP_FACT_PROGRAMS_FIRST_USED];
	bool compiled_already =
		value[GP_FACT_FIRST_DRAW_MS] >= COMPILING_DRAW_MS * count ||
		(back > 0 &&
			explains(analysis,
				excess(analysis, back, GP_FACT_FRAME_MS)));
	return excess(analysis, back, GP_FACT_PROGRAMS_FIRST_USED) > 0 &&
		!compiled_already &&
		blame(analysis, GP_CAUSE_SHADER,
			"%s after the first use of %.0f program%s", where,
			count, count > 1 ? "s" : "");
}

/* A threaded driver goes on compiling after the call, and the swap waits. */
static bool blame_queued_compiles(const struct analysis *analysis) {
	const double *usual = analysis->around->usual.values;
	return time_in(analysis->value, PLACE_SHADER_CALLS) >
		QUEUED_COMPILE_RISE * time_in(usual, PLACE_SHADER_CALLS) &&
		!(analysis->value[GP_FACT_FIRST_DRAW_MS] >=
			COMPILING_DRAW_MS) &&
		blame(analysis, GP_CAUSE_SHADER,
			"a long swap after compile calls");
}

/* Such a driver's copies, and the game's to a mapped buffer, are in no call. */
static bool blame_large_upload(const struct analysis *analysis) {
	const double *value = analysis->value;
	double bytes = excess(analysis, 0, GP_FACT_UPLOAD_BYTES);
	return explains(analysis, bytes / UPLOAD_BYTES_PER_MS) &&
		!(value[GP_FACT_UPLOAD_BACKGROUND_MS] > 0) &&
		blame(analysis, GP_CAUSE_UPLOAD, "%.0f MB uploaded",
			value[GP_FACT_UPLOAD_BYTES] / 1e6);
}

static bool blame_gpu(const struct analysis *analysis, size_t back, double ms) {
	if (back == 0) {
		return blame(analysis, GP_CAUSE_GPU, "%.0f ms of GPU work", ms);
	}
	return blame(analysis, GP_CAUSE_GPU,
		"%.0f ms of GPU work issued in frame %" PRIu64, ms,
		analysis->around->frames[back]->frame);
}

/* One cell can be a lump that belongs to the frames beside it. */
static bool blame_busy_gpu(const struct analysis *analysis) {
	return explains(analysis, excess(analysis, 0, GP_FACT_GPU_BUSY_MS)) &&
		explains(analysis, analysis->around->busy_rise_ms) &&
		blame_gpu(analysis, 0, analysis->value[GP_FACT_GPU_BUSY_MS]);
}

/* False if the kernel says that the GPU was no busier from `back` on. */
static bool may_have_been_busy(const struct analysis *analysis, size_t back) {
	double ms = 0;
	for (size_t i = 0; i <= back; i++) {
		ms += excess(analysis, i, GP_FACT_GPU_BUSY_MS);
	}
	return isnan(ms) || explains(analysis, ms) ||
		explains(analysis, analysis->around->busy_rise_ms);
}

/*
 * Looks for a frame that the GPU finished late. The earliest is the culprit,
 * since those after it only queued. A frame whose own swap lasted until the GPU
 * was done has been paid for already.
 */
static bool blame_late_gpu(const struct analysis *analysis, size_t nearest) {
	const struct gp_surroundings *around = analysis->around;
	for (size_t i = around->frame_count; i-- > nearest;) {
		double late_ms = excess(analysis, i, GP_FACT_GPU_LATENCY_MS);
		for (size_t since = i; since > 0; since--) {
			late_ms -= positive(excess(analysis, since,
				since == i ? GP_FACT_SWAP_MS
					   : GP_FACT_FRAME_MS));
		}
		if (explains(analysis, late_ms) &&
			may_have_been_busy(analysis, i)) {
			const double *value = around->frames[i]->values;
			return blame_gpu(
				analysis, i, value[GP_FACT_GPU_LATENCY_MS]);
		}
	}
	return false;
}

static bool blame_sync_calls(const struct analysis *analysis, double ms) {
	/* A game that waits in every frame meets the driver's delays there. */
	bool habit =
		time_in(analysis->around->usual.values, PLACE_SYNC_CALLS) > 0;
	return (habit && blame_new_programs(analysis, 0, "a long wait")) ||
		blame_late_gpu(analysis, 1) ||
		blame(analysis, GP_CAUSE_SYNC,
			"%.0f ms in calls that wait for the GPU", ms);
}

static bool blame_swap(const struct analysis *analysis, double ms) {
	const double *value = analysis->value;
	if (blame_busy_gpu(analysis) ||
		blame_new_programs(analysis, 0, "a long swap") ||
		blame_new_programs(analysis, 1, "a long swap") ||
		blame_queued_compiles(analysis) ||
		blame_large_upload(analysis) || blame_late_gpu(analysis, 0)) {
		return true;
	}
	if (isnan(value[GP_FACT_GPU_LATENCY_MS]) &&
		explains(analysis, excess(analysis, 0, GP_FACT_GPU_MS))) {
		return blame_gpu(analysis, 0, value[GP_FACT_GPU_MS]);
	}
	return blame(analysis, GP_CAUSE_PRESENT, "%.0f ms in the swap", ms);
}

static bool blame_running(const struct analysis *analysis, double ms) {
	return (isnan(analysis->value[GP_FACT_FIRST_DRAW_MS]) &&
		       blame_new_programs(analysis, 0, "CPU work")) ||
		blame_large_upload(analysis) ||
		blame(analysis, GP_CAUSE_CPU, "%.0f ms of CPU work", ms);
}

static bool blame_core_wait(const struct analysis *analysis) {
	return blame(analysis, GP_CAUSE_WAIT, "%.0f ms waiting for a core",
		analysis->value[GP_FACT_CORE_WAIT_MS]);
}

static bool blame_not_running(const struct analysis *analysis, double ms) {
	const double *value = analysis->value;
	if (value[GP_FACT_MAJOR_FAULTS] > 0) {
		return blame(analysis, GP_CAUSE_WAIT,
			"%.0f ms not running; major page faults: %.0f", ms,
			value[GP_FACT_MAJOR_FAULTS]);
	}
	if (blame_busy_gpu(analysis) ||
		blame_new_programs(analysis, 0, "blocked") ||
		blame_large_upload(analysis) || blame_late_gpu(analysis, 1)) {
		return true;
	}
	if (excess(analysis, 0, GP_FACT_CORE_WAIT_MS) >
		excess(analysis, 0, GP_FACT_BLOCKED_MS)) {
		return blame_core_wait(analysis);
	}
	if (value[GP_FACT_BLOCKED_MS] > 0) {
		return blame(analysis, GP_CAUSE_WAIT,
			"%.0f ms asleep or blocked", value[GP_FACT_BLOCKED_MS]);
	}
	return blame(analysis, GP_CAUSE_WAIT, "%.0f ms not running", ms);
}

static bool blame_place(const struct analysis *analysis, enum place place) {
	double ms = time_in(analysis->value, place);
	switch (place) {
	case PLACE_SHADER_CALLS:
		return blame(analysis, GP_CAUSE_SHADER,
			"%.0f ms compiling and linking", ms);
	case PLACE_FIRST_DRAWS:
		return blame(analysis, GP_CAUSE_SHADER,
			"%.0f ms in first draws with new programs", ms);
	case PLACE_UPLOADS:
		return blame(
			analysis, GP_CAUSE_UPLOAD, "%.0f ms uploading", ms);
	case PLACE_SYNC_CALLS:
		return blame_sync_calls(analysis, ms);
	case PLACE_SWAP:
		return blame_swap(analysis, ms);
	case PLACE_RUNNING:
		return blame_running(analysis, ms);
	default:
		return blame_not_running(analysis, ms);
	}
}

/* The greatest loss among some places, if together they explain the hitch. */
static bool blame_worst(const struct analysis *analysis,
	const double lost_ms[PLACE_COUNT], enum place first, enum place end) {
	enum place worst = first;
	double total_ms = 0;
	for (enum place place = first; place < end; place++) {
		total_ms += lost_ms[place];
		worst = lost_ms[place] > lost_ms[worst] ? place : worst;
	}
	return explains(analysis, total_ms) && blame_place(analysis, worst);
}

void gp_find_cause(
	const struct gp_surroundings *around, struct gp_hitch *hitch) {
	const double *value = around->frames[0]->values;
	const double *usual = around->usual.values;
	struct analysis analysis = {
		around, value, hitch->frame_ms - hitch->usual_ms, hitch};
	double lost_ms[PLACE_COUNT];
	for (enum place place = 0; place < PLACE_COUNT; place++) {
		lost_ms[place] =
			positive(time_in(value, place) - time_in(usual, place));
	}

	/* On a crowded machine long work queues too, and is still the cause. */
	double queued_ms = positive(value[GP_FACT_CORE_WAIT_MS] -
		positive(usual[GP_FACT_CORE_WAIT_MS]));
	double left_ms = analysis.lost_ms - queued_ms;
	if (queued_ms > left_ms &&
		(left_ms < LEFT_WITHOUT_QUEUE * analysis.lost_ms ||
			left_ms < GP_LEAST_HITCH_MS)) {
		blame_core_wait(&analysis);
		return;
	}

	/* Timed calls come first: they are part of the thread's other times. */
	if (blame_worst(&analysis, lost_ms, PLACE_SHADER_CALLS, PLACE_SWAP)) {
		return;
	}
	double in_swap_ms = positive(queued_ms - lost_ms[PLACE_NOT_RUNNING]);
	lost_ms[PLACE_SWAP] = positive(lost_ms[PLACE_SWAP] - in_swap_ms);
	lost_ms[PLACE_NOT_RUNNING] -= queued_ms - in_swap_ms;
	analysis.lost_ms = left_ms;
	if (!blame_worst(&analysis, lost_ms, PLACE_SWAP, PLACE_COUNT) &&
		!blame_busy_gpu(&analysis)) {
		blame(&analysis, GP_CAUSE_UNKNOWN, "no column accounts for it");
	}
}
