#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "counters/hitch/hitch.h"
#include "counters/util/array.h"

enum {
	FRAMES = 200,
	AT = 100
};

static struct gp_facts capture[FRAMES];
static struct gp_hitch found[FRAMES];

#define FACT(index, name) capture[index].values[GP_FACT_##name]

/* 60 frames a second under vsync, on a driver with no busy time. */
static void steady_game(void) {
	for (size_t i = 0; i < FRAMES; i++) {
		capture[i] = (struct gp_facts){.frame = i + 1};
		FACT(i, FRAME_MS) = 16.7;
		FACT(i, CPU_MS) = 4;
		FACT(i, SWAP_MS) = FACT(i, BLOCKED_MS) = 12.7;
		FACT(i, GPU_MS) = 5;
		FACT(i, GPU_LATENCY_MS) = 2;
		FACT(i, GPU_BUSY_MS) = NAN;
	}
}

static void forget(enum gp_fact first, enum gp_fact end) {
	for (size_t i = 0; i < FRAMES; i++) {
		for (enum gp_fact fact = first; fact < end; fact++) {
			capture[i].values[fact] = NAN;
		}
	}
}

static size_t find(size_t frames) {
	struct gp_hitch_finder finder = {0};
	size_t count = 0;
	for (size_t i = 0; i <= frames; i++) {
		if (i < frames) {
			gp_hitch_finder_add(&finder, &capture[i]);
		} else {
			gp_hitch_finder_end(&finder);
		}
		while (gp_hitch_finder_next(&finder, &found[count])) {
			count++;
		}
	}
	return count;
}

/* The limit of a frame after many like it. */
static enum gp_limit steady_limit(const struct gp_facts *facts) {
	struct gp_busy_window window = {0};
	for (size_t i = 0; i < FRAMES; i++) {
		gp_frame_limit(&window, facts);
	}
	return gp_frame_limit(&window, facts);
}

TestSuite(rule, .init = steady_game);

Test(rule, finds_a_hitch_anywhere_in_a_capture_of_any_length) {
	for (size_t frames = 3; frames < 70; frames++) {
		for (size_t at = 0; at < frames; at++) {
			FACT(at, FRAME_MS) = 100;
			cr_assert_eq(find(frames), 1, "%zu of %zu", at, frames);
			cr_assert_eq(found[0].index, at);
			cr_assert_eq(found[0].frame, at + 1);
			cr_assert_eq(found[0].usual_ms, 16.7);
			FACT(at, FRAME_MS) = 16.7;
		}
	}
}

Test(rule, passes_over_frames_without_a_length) {
	cr_assert_eq(find(0), 0);
	FACT(0, FRAME_MS) = NAN;
	cr_assert_eq(find(1), 0);
	FACT(1, FRAME_MS) = 100;
	cr_assert_eq(find(FRAMES), 1);
	cr_assert_eq(found[0].frame, 2);
}

Test(rule, finds_hitches_back_to_back) {
	for (size_t i = 0; i < 8; i++) {
		FACT(AT + i, FRAME_MS) = i % 2 ? 300 : 60;
	}
	cr_assert_eq(find(FRAMES), 8);
}

Test(rule, needs_both_time_and_share) {
	static const double usual_slow_count[][3] = {{1, 8.9, 0}, {1, 9.1, 1},
		{16.7, 33.3, 1}, {100, 149, 0}, {100, 151, 1}};
	for (size_t c = 0; c < GP_LENGTH(usual_slow_count); c++) {
		for (size_t i = 0; i < FRAMES; i++) {
			FACT(i, FRAME_MS) = usual_slow_count[c][i == AT];
		}
		cr_expect_eq(find(FRAMES), usual_slow_count[c][2], "%zu", c);
	}
}

Test(rule, a_change_of_pace_is_no_hitch) {
	for (size_t i = 50; i < 150; i++) {
		FACT(i, FRAME_MS) = 50 + (double)(i % 3);
	}
	cr_assert_eq(find(FRAMES), 0);
}

Test(rule, an_uneven_pace_hides_only_its_own_swings) {
	for (size_t i = 0; i < FRAMES; i += 2) {
		FACT(i, FRAME_MS) = 33.3;
	}
	FACT(AT, FRAME_MS) = 200;
	cr_assert_eq(find(FRAMES), 1);
}

/* A fact that was greater than usual, `back` frames before the hitch. */
struct rise {
	enum gp_fact fact;
	double by;
	size_t back;
};

#define RISE(name, ...) {GP_FACT_##name, __VA_ARGS__}

static const struct story {
	const char *cause;
	const char *evidence;
	struct rise rises[5];
} stories[] = {
	{"cpu", "104 ms of CPU", {RISE(CPU_MS, 100)}},
	{"shader", "90 ms compiling", {RISE(CPU_MS, 100), RISE(SHADER_MS, 90)}},
	{"upload", "90 ms uploading", {RISE(CPU_MS, 100), RISE(UPLOAD_MS, 90)}},
	{"sync", "100 ms in calls", {RISE(SYNC_MS, 100), RISE(GPU_MS, 100)}},
	{"wait", "113 ms asleep", {RISE(BLOCKED_MS, 100), RISE(GPU_MS, 100)}},
	{"wait", "for a core", {RISE(CORE_WAIT_MS, 100)}},
	{"wait", "for a core", {RISE(CORE_WAIT_MS, 100), RISE(SWAP_MS, 100)}},
	{"wait", "faults: 40", {RISE(BLOCKED_MS, 100), RISE(MAJOR_FAULTS, 40)}},
	{"cpu", "34 ms", {RISE(CPU_MS, 30), RISE(CORE_WAIT_MS, 70)}},
	{"wait", "for a core", {RISE(CORE_WAIT_MS, 80), RISE(BLOCKED_MS, 20)}},
	{"present", "113 ms in the swap", {RISE(SWAP_MS, 100)}},
	/* Idle gaps lengthen gpu_ms, whatever their cause. */
	{"cpu", "CPU", {RISE(CPU_MS, 100), RISE(GPU_MS, 100)}},
	{"present", "swap", {RISE(SWAP_MS, 100), RISE(GPU_MS, 100)}},
	/* The GPU's work shows in the frame that issued it, or a later one. */
	{"gpu", "102 ms", {RISE(SWAP_MS, 100), RISE(GPU_LATENCY_MS, 100)}},
	{"gpu", "in frame 99",
		{RISE(SWAP_MS, 100), RISE(GPU_LATENCY_MS, 130, 2),
			RISE(GPU_LATENCY_MS, 115, 1)}},
	{"gpu", "in frame 100",
		{RISE(SYNC_MS, 100), RISE(GPU_LATENCY_MS, 115, 1)}},
	/* So does a compile. */
	{"shader", "first draws",
		{RISE(CPU_MS, 100), RISE(PROGRAMS_FIRST_USED, 1),
			RISE(FIRST_DRAW_MS, 100)}},
	{"shader", "2 programs",
		{RISE(SWAP_MS, 100), RISE(PROGRAMS_FIRST_USED, 2),
			RISE(GPU_LATENCY_MS, 100)}},
	{"shader", "1 program",
		{RISE(SWAP_MS, 100), RISE(PROGRAMS_FIRST_USED, 1, 1)}},
	{"gpu", "GPU work",
		{RISE(SWAP_MS, 90), RISE(PROGRAMS_FIRST_USED, 1),
			RISE(FIRST_DRAW_MS, 10), RISE(GPU_LATENCY_MS, 90)}},
	{"shader", "1 program",
		{RISE(CPU_MS, 100), RISE(PROGRAMS_FIRST_USED, 1),
			RISE(FIRST_DRAW_MS, NAN)}},
	{"cpu", "CPU", {RISE(CPU_MS, 100), RISE(PROGRAMS_FIRST_USED, 1)}},
	/* A threaded driver takes the calls at once and stalls the swap. */
	{"shader", "compile calls",
		{RISE(SWAP_MS, 100), RISE(SHADER_MS, 0.05),
			RISE(GPU_LATENCY_MS, 100)}},
	{"shader", "compile calls",
		{RISE(SWAP_MS, 80), RISE(SHADER_MS, 20),
			RISE(GPU_LATENCY_MS, 80)}},
	{"upload", "200 MB", {RISE(SWAP_MS, 100), RISE(UPLOAD_BYTES, 2e8)}},
	/* Filling a mapped buffer happens outside any call. */
	{"upload", "200 MB", {RISE(CPU_MS, 100), RISE(UPLOAD_BYTES, 2e8)}},
	{"cpu", "CPU", {RISE(CPU_MS, 100), RISE(UPLOAD_BYTES, 1e6)}},
	/* What a loader thread did cost the render thread nothing. */
	{"cpu", "CPU",
		{RISE(CPU_MS, 100), RISE(SHADER_MS, 110),
			RISE(SHADER_BACKGROUND_MS, 110)}},
	{"cpu", "CPU",
		{RISE(CPU_MS, 100), RISE(UPLOAD_MS, 110),
			RISE(UPLOAD_BACKGROUND_MS, 110),
			RISE(UPLOAD_BYTES, 2e8)}},
	{"wait", "asleep",
		{RISE(BLOCKED_MS, 100), RISE(SYNC_MS, 110),
			RISE(SYNC_BACKGROUND_MS, 110)}},
};

Test(rule, names_the_cause_and_its_evidence) {
	for (size_t i = 0; i < GP_LENGTH(stories); i++) {
		const struct story *story = &stories[i];
		steady_game();
		FACT(AT, FRAME_MS) += 100;
		for (const struct rise *rise = story->rises; rise->fact;
			rise++) {
			capture[AT - rise->back].values[rise->fact] += rise->by;
		}
		cr_assert_eq(find(FRAMES), 1);
		const char *cause = gp_cause_name(found[0].cause);
		cr_expect(strcmp(cause, story->cause) == 0 &&
				strstr(found[0].evidence, story->evidence),
			"story %zu: %s: %s", i, cause, found[0].evidence);
	}
}

Test(rule, a_game_that_always_waits_meets_compiles_there) {
	for (size_t i = 0; i < FRAMES; i++) {
		FACT(i, SYNC_MS) = 2;
	}
	FACT(AT, FRAME_MS) = FACT(AT, SYNC_MS) = 100;
	FACT(AT, PROGRAMS_FIRST_USED) = 1;
	cr_assert_eq(find(FRAMES), 1);
	cr_expect_eq(found[0].cause, GP_CAUSE_SHADER);
}

Test(rule, the_kernel_has_the_last_word_on_the_gpu) {
	for (size_t i = 0; i < FRAMES; i++) {
		FACT(i, GPU_BUSY_MS) = 5;
	}
	FACT(50, FRAME_MS) = FACT(AT, FRAME_MS) = 116.7;
	FACT(50, SWAP_MS) = FACT(50, GPU_LATENCY_MS) = 112.7;
	FACT(AT, BLOCKED_MS) = FACT(AT, GPU_BUSY_MS) = 112.7;
	cr_assert_eq(find(FRAMES), 2);
	cr_expect_eq(found[0].cause, GP_CAUSE_PRESENT);
	cr_expect_eq(found[1].cause, GP_CAUSE_GPU);
}

Test(rule, gpu_work_is_not_blamed_twice) {
	FACT(AT, FRAME_MS) = FACT(AT + 1, FRAME_MS) = 116.7;
	FACT(AT, SWAP_MS) = FACT(AT, GPU_LATENCY_MS) = 112.7;
	FACT(AT + 1, BLOCKED_MS) = 112.7;
	cr_assert_eq(find(FRAMES), 2);
	cr_expect_eq(found[0].cause, GP_CAUSE_GPU);
	cr_expect_eq(found[1].cause, GP_CAUSE_WAIT);
}

Test(rule, frame_times_alone_give_no_cause_and_no_limit) {
	forget(GP_FACT_CPU_MS, GP_FACT_COUNT);
	FACT(AT, FRAME_MS) = 100;
	cr_assert_eq(find(FRAMES), 1);
	cr_expect_eq(found[0].cause, GP_CAUSE_UNKNOWN);
	cr_expect_eq(steady_limit(&capture[0]), GP_LIMIT_UNKNOWN);
}

Test(rule, names_what_limits_a_frame) {
	static const struct {
		double cpu, swap, sync, latency, busy;
		const char *limit;
	} frames[] = {
		{19, 1, 0, 2, NAN, "cpu"},
		{19, 1, 0, 2, 5, "cpu"},
		{4, 16, 0, 2, NAN, "present"},
		{4, 16, 0, 30, 5, "present"},
		{4, 16, 0, 30, 19, "gpu"},
		{4, 16, 0, 30, NAN, "gpu"},
		{4, 1, 15, 0, NAN, "gpu"},
		{4, 16, 0, NAN, NAN, "unknown"},
		{4, 1, 0, 2, NAN, "unknown"},
		{NAN, NAN, NAN, NAN, NAN, "unknown"},
	};
	for (size_t i = 0; i < GP_LENGTH(frames); i++) {
		FACT(0, FRAME_MS) = FACT(0, GPU_MS) = 20;
		FACT(0, CPU_MS) = frames[i].cpu;
		FACT(0, SWAP_MS) = frames[i].swap;
		FACT(0, SYNC_MS) = frames[i].sync;
		FACT(0, GPU_LATENCY_MS) = frames[i].latency;
		FACT(0, GPU_BUSY_MS) = frames[i].busy;
		cr_expect_str_eq(gp_limit_name(steady_limit(&capture[0])),
			frames[i].limit, "frame %zu", i);
	}
}

/* amdgpu charges a waiting job too, and takes that back in the next frame. */
Test(rule, uneven_busy_time_still_shows_the_gpu_as_the_limit) {
	struct gp_busy_window window = {0};
	for (size_t i = 0; i < FRAMES; i++) {
		FACT(i, GPU_LATENCY_MS) = 30;
		FACT(i, GPU_BUSY_MS) = i % 2 * 2 * 16.7;
		cr_assert_eq(gp_frame_limit(&window, &capture[i]), GP_LIMIT_GPU,
			"frame %zu", i);
	}
}

/* i915 tells of 5 ms a frame only when it switches the context out. */
static void lumpy_game(void) {
	for (size_t i = 0; i < FRAMES; i++) {
		FACT(i, GPU_BUSY_MS) = i % 4 == AT % 4 ? 20 : 0;
	}
}

Test(rule, a_lump_of_busy_time_is_no_limit_and_no_cause) {
	lumpy_game();
	struct gp_busy_window window = {0};
	for (size_t i = 0; i < FRAMES; i++) {
		cr_assert_eq(gp_frame_limit(&window, &capture[i]),
			GP_LIMIT_PRESENT, "frame %zu", i);
	}
	FACT(AT, FRAME_MS) += 20;
	FACT(AT, SWAP_MS) += 20;
	cr_assert_eq(find(FRAMES), 1);
	cr_expect_eq(found[0].cause, GP_CAUSE_PRESENT);
}

Test(rule, busy_time_that_is_told_late_still_counts) {
	lumpy_game();
	FACT(AT + 2, FRAME_MS) += 100;
	FACT(AT + 2, SWAP_MS) += 100;
	FACT(AT + 2, GPU_LATENCY_MS) += 100;
	FACT(AT + 4, GPU_BUSY_MS) += 100;
	cr_assert_eq(find(FRAMES), 1);
	cr_expect_eq(found[0].cause, GP_CAUSE_GPU);
}
