#include <math.h>
#include <stddef.h>

#include "counters/hitch/hitch.h"
#include "counters/util/array.h"

#define WINDOW (2 * GP_HITCH_REACH + 1)

/* A hitch outlasts the usual frame by both of these too. */
#define LEAST_EXCESS_SHARE 0.5
#define LEAST_EXCESS_SPREADS 4.0

/* A part of a frame that fills it, and one that is worth blaming. */
#define MOST 0.8
#define SOME 0.25

/* A busy window's length, and how much of it must be filled. */
#define BUSY_WINDOW_MS 250.0
#define LEAST_BUSY_WINDOW_MS 100.0

/* The frames from `first` up to `end`, counted as they were added. */
struct window {
	const struct gp_hitch_finder *finder;
	uint64_t first;
	uint64_t end;
};

const char *gp_fact_column(enum gp_fact fact) {
	static const char names[GP_FACT_COUNT][24] = {
		[GP_FACT_FRAME_MS] = "frame_ms",
		[GP_FACT_CPU_MS] = "cpu_ms",
		[GP_FACT_SWAP_MS] = "swap_ms",
		[GP_FACT_GPU_MS] = "gpu_ms",
		[GP_FACT_GPU_LATENCY_MS] = "gpu_latency_ms",
		[GP_FACT_GPU_BUSY_MS] = "gpu_busy_ms",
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
	};
	return names[fact];
}

const char *gp_limit_name(enum gp_limit limit) {
	static const char names[GP_LIMIT_COUNT][8] = {
		"unknown", "cpu", "gpu", "present"};
	return names[limit];
}

static const struct gp_facts *frame_at(
	const struct gp_hitch_finder *finder, uint64_t index) {
	return &finder->recent[index % GP_LENGTH(finder->recent)];
}

/* Centred on the frame, but slid inwards at either end of the capture. */
static struct window window_around(
	const struct gp_hitch_finder *finder, uint64_t index) {
	uint64_t end = index + GP_HITCH_REACH + 1;
	end = end < WINDOW ? WINDOW : end;
	end = end > finder->added ? finder->added : end;
	return (struct window){finder, end > WINDOW ? end - WINDOW : 0, end};
}

/* Returns how many of the column's values are known. */
static size_t sort_column(
	const struct window *window, enum gp_fact fact, double sorted[WINDOW]) {
	size_t count = 0;
	for (uint64_t i = window->first; i < window->end; i++) {
		double value = frame_at(window->finder, i)->values[fact];
		if (isnan(value)) {
			continue;
		}
		size_t place = count++;
		for (; place > 0 && sorted[place - 1] > value; place--) {
			sorted[place] = sorted[place - 1];
		}
		sorted[place] = value;
	}
	return count;
}

static double median(const struct window *window, enum gp_fact fact) {
	double sorted[WINDOW];
	size_t count = sort_column(window, fact, sorted);
	return count > 0 ? sorted[(count - 1) / 2] : NAN;
}

/* The longest usual frame beside which `frame_ms` could be a hitch. */
static double longest_usual_ms(double frame_ms) {
	double by_time = frame_ms - GP_LEAST_HITCH_MS;
	double by_share = frame_ms * (1 / (1 + LEAST_EXCESS_SHARE));
	return by_time < by_share ? by_time : by_share;
}

/* Settles an ordinary frame without sorting: half the window is as slow. */
static bool is_ordinary(const struct window *window, double bound_ms) {
	unsigned slower = 0;
	for (uint64_t i = window->first; i < window->end; i++) {
		const struct gp_facts *other = frame_at(window->finder, i);
		slower += other->values[GP_FACT_FRAME_MS] > bound_ms;
		if (slower > GP_HITCH_REACH) {
			return true;
		}
	}
	return false;
}

static bool is_hitch(const struct window *window, double frame_ms) {
	double bound_ms = longest_usual_ms(frame_ms);
	if (!(bound_ms > 0) || is_ordinary(window, bound_ms)) {
		return false;
	}
	double sorted[WINDOW];
	size_t last = sort_column(window, GP_FACT_FRAME_MS, sorted) - 1;
	double usual_ms = sorted[last / 2];
	/* The middle third, which a run of hitches does not reach. */
	double spread_ms = sorted[last * 2 / 3] - sorted[last / 3];
	return usual_ms <= bound_ms &&
		frame_ms - usual_ms >= LEAST_EXCESS_SPREADS * spread_ms;
}

/* Other hitches are left out, since their busy time is their own. */
static double busy_rise_ms(
	const struct window *window, uint64_t index, double usual_ms) {
	double near_ms = 0, near_count = 0, far_ms = 0, far_count = 0;
	for (uint64_t i = window->first; i < window->end; i++) {
		const double *value = frame_at(window->finder, i)->values;
		double busy_ms = value[GP_FACT_GPU_BUSY_MS];
		bool slow =
			usual_ms <= longest_usual_ms(value[GP_FACT_FRAME_MS]);
		if (isnan(busy_ms) || (slow && i != index)) {
			continue;
		}
		if (i + GP_QUEUED_FRAMES >= index &&
			i <= index + GP_QUEUED_FRAMES) {
			near_ms += busy_ms;
			near_count++;
		} else {
			far_ms += busy_ms;
			far_count++;
		}
	}
	return far_count > 0 ? near_ms - near_count * far_ms / far_count : NAN;
}

static void describe(
	const struct window *window, uint64_t index, struct gp_hitch *hitch) {
	struct gp_surroundings around = {0};
	while (around.frame_count < GP_LENGTH(around.frames) &&
		around.frame_count <= index) {
		around.frames[around.frame_count] =
			frame_at(window->finder, index - around.frame_count);
		around.frame_count++;
	}
	for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
		around.usual.values[fact] = median(window, fact);
	}
	const struct gp_facts *facts = frame_at(window->finder, index);
	*hitch = (struct gp_hitch){
		.index = index,
		.frame = facts->frame,
		.frame_ms = facts->values[GP_FACT_FRAME_MS],
		.usual_ms = around.usual.values[GP_FACT_FRAME_MS],
	};
	around.busy_rise_ms = busy_rise_ms(window, index, hitch->usual_ms);
	gp_find_cause(&around, hitch);
}

void gp_hitch_finder_add(
	struct gp_hitch_finder *finder, const struct gp_facts *facts) {
	finder->recent[finder->added++ % GP_LENGTH(finder->recent)] = *facts;
}

void gp_hitch_finder_end(struct gp_hitch_finder *finder) {
	finder->ended = true;
}

static bool can_judge(const struct gp_hitch_finder *finder) {
	if (finder->ended) {
		return finder->judged < finder->added;
	}
	return finder->added >= WINDOW &&
		finder->judged + GP_HITCH_REACH < finder->added;
}

bool gp_hitch_finder_next(
	struct gp_hitch_finder *finder, struct gp_hitch *hitch) {
	while (can_judge(finder)) {
		uint64_t index = finder->judged++;
		struct window window = window_around(finder, index);
		const struct gp_facts *facts = frame_at(finder, index);
		if (is_hitch(&window, facts->values[GP_FACT_FRAME_MS])) {
			describe(&window, index, hitch);
			return true;
		}
	}
	return false;
}

static double or_zero(double value) {
	return isnan(value) ? 0 : value;
}

/* The frame's part of the recent busy time. */
static double smooth_busy_ms(
	struct gp_busy_window *window, const double *value) {
	double frame_ms = value[GP_FACT_FRAME_MS];
	double busy_ms = value[GP_FACT_GPU_BUSY_MS];
	if (!(frame_ms > 0) || isnan(busy_ms)) {
		return NAN;
	}
	double kept = BUSY_WINDOW_MS / (BUSY_WINDOW_MS + frame_ms);
	window->busy_ms = kept * window->busy_ms + busy_ms;
	window->frame_ms = kept * window->frame_ms + frame_ms;
	return window->frame_ms >= LEAST_BUSY_WINDOW_MS
		? frame_ms * window->busy_ms / window->frame_ms
		: NAN;
}

/* Every comparison with an unknown value is false. */
enum gp_limit gp_frame_limit(
	struct gp_busy_window *window, const struct gp_facts *facts) {
	const double *value = facts->values;
	double frame_ms = value[GP_FACT_FRAME_MS];
	double swap_ms = value[GP_FACT_SWAP_MS];
	double busy_ms = smooth_busy_ms(window, value);
	double latency_ms = value[GP_FACT_GPU_LATENCY_MS];
	double sync_ms = or_zero(value[GP_FACT_SYNC_MS]) -
		or_zero(value[GP_FACT_SYNC_BACKGROUND_MS]);
	double held_ms = or_zero(swap_ms) + sync_ms;
	if (!(frame_ms > 0)) {
		return GP_LIMIT_UNKNOWN;
	}
	if (held_ms < SOME * frame_ms &&
		value[GP_FACT_CPU_MS] >= MOST * (frame_ms - held_ms) &&
		!(busy_ms > value[GP_FACT_CPU_MS])) {
		return GP_LIMIT_CPU;
	}
	if (busy_ms >= MOST * frame_ms) {
		return GP_LIMIT_GPU;
	}
	if (held_ms < SOME * frame_ms) {
		return GP_LIMIT_UNKNOWN;
	}
	if (sync_ms > held_ms / 2) {
		return isnan(busy_ms) ? GP_LIMIT_GPU : GP_LIMIT_UNKNOWN;
	}
	if (!isnan(busy_ms) || latency_ms < swap_ms / 2) {
		return GP_LIMIT_PRESENT;
	}
	return latency_ms >= swap_ms / 2 ? GP_LIMIT_GPU : GP_LIMIT_UNKNOWN;
}
