#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "counters/hitch/hitch.h"
#include "counters/util/array.h"

enum {
	FRAMES = 100,
	AT = 60,
};

/* Some column is `value` greater, or unknown if that is NaN. */
struct change {
	enum gp_fact fact;
	double value;
	size_t back; /* frames before the hitch */
};

#define BY(name, ...) {GP_FACT_##name, __VA_ARGS__}
#define WAIT(ms) BY(DRIVER_WAIT_MS, ms), BY(SWAP_MS, ms), BY(BLOCKED_MS, ms)
#define SLEEP(ms) BY(SLEEP_MS, ms), BY(BLOCKED_MS, ms)
#define GAME(ms) BY(GAME_CPU_MS, ms), BY(CPU_MS, ms)
#define DRAW(ms) BY(DRAW_CPU_MS, ms), BY(CPU_MS, ms)
#define GPU(...) BY(GPU_MS, __VA_ARGS__), BY(GPU_LATENCY_MS, __VA_ARGS__)
#define CHANGES 12

static struct gp_facts capture[FRAMES];

static void apply(size_t frame, const struct change *change) {
	for (; change->value != 0; change++) {
		capture[frame - change->back].values[change->fact] +=
			change->value;
	}
}

/* Frames of 20 ms. A rough log has the columns that format 1 had. */
static void make_game(const struct change *changes, bool rough) {
	for (size_t i = 0; i < FRAMES; i++) {
		capture[i] = (struct gp_facts){.frame = i + 1};
		double *values = capture[i].values;
		values[GP_FACT_FRAME_MS] = 20;
		values[GP_FACT_DRAW_CALLS] = 100;
		values[GP_FACT_GPU_BUSY_MS] = NAN;
		apply(i, changes);
		for (enum gp_fact fact = GP_FACT_GAME_CPU_MS;
			rough && fact < GP_FACT_COUNT; fact++) {
			values[fact] = NAN;
		}
		values[GP_FACT_GPU_MS] += rough ? NAN : 0;
	}
}

static const struct change vsync[CHANGES] = {
	GAME(3), DRAW(1), WAIT(16), GPU(2)};

static struct gp_hitch only_hitch(void) {
	struct gp_hitch_finder finder = {0};
	struct gp_hitch hitch = {0};
	size_t count = 0;
	for (size_t i = 0; i < FRAMES; i++) {
		gp_hitch_finder_add(&finder, &capture[i]);
		while (gp_hitch_finder_next(&finder, &hitch)) {
			count++;
		}
	}
	cr_assert_eq(count, 1);
	return hitch;
}

/* What made a frame of that game 100 ms longer. */
struct story {
	const char *cause;
	const char *evidence;
	struct change changes[CHANGES];
};

static void expect_story(const struct story *story, bool rough) {
	make_game(vsync, rough);
	capture[AT].values[GP_FACT_FRAME_MS] += 100;
	apply(AT, story->changes);
	struct gp_hitch hitch = only_hitch();
	cr_expect(strcmp(gp_cause_name(hitch.cause), story->cause) == 0 &&
			strstr(hitch.evidence, story->evidence),
		"%s: %s, not %s: %s", gp_cause_name(hitch.cause),
		hitch.evidence, story->cause, story->evidence);
	double sum_ms = 0;
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		sum_ms += hitch.excess_ms[part];
	}
	cr_expect_float_eq(sum_ms, 100, 1e-9);
}

Test(budget, names_the_parts_that_grew_in_any_log) {
	static const struct story stories[] = {
		{"cpu", "100 ms in the game's code", {GAME(100)}},
		{"shader", "70 ms compiling shaders, 30 ms in the game's",
			{GAME(30), BY(SHADER_MS, 70), BY(CPU_MS, 70)}},
		{"upload", "100 ms uploading",
			{BY(UPLOAD_MS, 100), BY(UPLOAD_CPU_MS, 100),
				BY(CPU_MS, 100)}},
		{"upload", "uploading",
			{BY(UPLOAD_MS, 100), BY(DRIVER_WAIT_MS, 100)}},
		{"sync", "100 ms waiting for GPU results", {BY(SYNC_MS, 100)}},
		{"wait", "100 ms asleep", {SLEEP(100)}},
		{"wait", "major page faults",
			{SLEEP(100), BY(MAJOR_FAULTS, 40)}},
		{"wait", "waiting for a core",
			{GAME(10), BY(CORE_WAIT_MS, 90)}},
		{"cpu", "waiting for a core", {GAME(30), BY(CORE_WAIT_MS, 70)}},
		{"present", "100 ms waiting for the display", {WAIT(100)}},
		{"gpu", "waiting for the GPU", {WAIT(100), GPU(100)}},
		{"gpu", "to finish frame 59", {WAIT(100), GPU(130, 2)}},
		{"shader", "100 ms",
			{DRAW(100), BY(SLOW_DRAW_MS, 100),
				BY(FIRST_DRAW_MS, 100),
				BY(PROGRAMS_FIRST_USED, 1)}},
		/* A threaded driver compiles, and a small upload waits. */
		{"shader", "compiling",
			{BY(DRIVER_WAIT_MS, 100), BY(UPLOAD_MS, 100),
				BY(UPLOAD_BYTES, 16384),
				BY(PROGRAMS_FIRST_USED, 1),
				BY(COMPILER_THREADS_MS, 100)}},
		{"upload", "uploading",
			{WAIT(100), BY(UPLOAD_BYTES, 2e8),
				BY(DRIVER_THREADS_MS, 100)}},
		/* Filling a mapped buffer happens outside any call. */
		{"upload", "uploading", {GAME(100), BY(UPLOAD_BYTES, 2e8)}},
		/* What a loader thread did cost the render thread nothing. */
		{"cpu", "100 ms",
			{GAME(100), BY(SHADER_MS, 110),
				BY(SHADER_BACKGROUND_MS, 110),
				BY(COMPILER_THREADS_MS, 110)}},
		{"cpu", "100 ms",
			{GAME(100), BY(UPLOAD_MS, 110),
				BY(UPLOAD_BACKGROUND_MS, 110),
				BY(UPLOAD_BYTES, 2e8)}},
	};
	for (size_t i = 0; i < GP_LENGTH(stories); i++) {
		expect_story(&stories[i], false);
		expect_story(&stories[i], true);
	}
}

Test(budget, tells_a_recompile_from_more_drawing) {
	static const struct story stories[] = {
		{"shader", "compiling", {DRAW(100), BY(SLOW_DRAW_MS, 100)}},
		{"shader", "compiling",
			{WAIT(100), BY(DRIVER_THREADS_MS, 100)}},
		{"driver", "100 ms", {DRAW(100)}},
		{"driver", "100 ms",
			{DRAW(100), BY(SLOW_DRAW_MS, 100),
				BY(DRAW_CALLS, 8000)}},
		/* With no compile, a new program is not to blame. */
		{"wait", "100 ms", {SLEEP(100), BY(PROGRAMS_FIRST_USED, 1)}},
	};
	for (size_t i = 0; i < GP_LENGTH(stories); i++) {
		expect_story(&stories[i], false);
	}
}

static struct gp_budget last_budget(void) {
	struct gp_history history = {0};
	struct gp_budget budget;
	for (size_t i = 0; i < FRAMES; i++) {
		gp_frame_budget(&history, &capture[i], &budget);
	}
	return budget;
}

Test(budget, names_what_limits_a_frame) {
	static const struct {
		const char *limit;
		enum gp_doubt doubt;
		struct change changes[CHANGES];
	} games[] = {
		{"cpu", 0, {GAME(15), DRAW(5), GPU(2)}},
		{"driver", 0, {GAME(5), DRAW(15), GPU(2)}},
		{"driver", 0,
			{GAME(4), WAIT(16), GPU(2), BY(DRIVER_THREADS_MS, 19)}},
		{"present", 0,
			{GAME(4), WAIT(16), GPU(2), BY(DRIVER_THREADS_MS, 10)}},
		{"present", 0,
			{GAME(4), WAIT(16), BY(GPU_MS, 5),
				BY(GPU_LATENCY_MS, 30)}},
		/* Under X11 the wait for vsync is in the next frame's first
		   draw. */
		{"present", 0, {GAME(4), BY(DRIVER_WAIT_MS, 16), GPU(2)}},
		{"gpu", 0,
			{GAME(4), BY(DRIVER_WAIT_MS, 16), BY(GPU_MS, 17),
				BY(GPU_LATENCY_MS, 1)}},
		{"gpu", 0, {GAME(15), WAIT(5), GPU(19.5)}},
		{"gpu", 0, {GAME(4), BY(SYNC_MS, 16), GPU(2)}},
		/* glthread waits for the GPU, and the game for glthread. */
		{"gpu", 0,
			{GAME(2), WAIT(10), SLEEP(8), GPU(19.5),
				BY(DRIVER_THREADS_MS, 1)}},
		{"cap", 0, {GAME(2), WAIT(13), SLEEP(5), GPU(13)}},
		{"unknown", GP_DOUBT_CROWDED, {GAME(5), BY(CORE_WAIT_MS, 15)}},
		{"unknown", GP_DOUBT_NO_GPU_TIME,
			{GAME(4), WAIT(16), GPU(NAN)}},
		{"unknown", GP_DOUBT_NO_CPU_TIME, {GAME(NAN), GPU(NAN)}},
	};
	for (size_t i = 0; i < GP_LENGTH(games); i++) {
		make_game(games[i].changes, false);
		struct gp_budget budget = last_budget();
		cr_expect_str_eq(gp_limit_name(budget.limit), games[i].limit,
			"game %zu", i);
		cr_expect_eq(budget.doubt, games[i].doubt, "game %zu", i);
	}
}

Test(budget, a_wait_that_holds_no_rate_is_no_cap) {
	make_game((struct change[CHANGES]){GAME(4), SLEEP(16), GPU(2)}, false);
	for (size_t i = 0; i < FRAMES; i += 2) {
		apply(i, (struct change[CHANGES]){BY(FRAME_MS, 5), SLEEP(5)});
	}
	cr_expect_eq(last_budget().doubt, GP_DOUBT_BLOCKED);
}

/* As glGetError does under glthread. Waits for a core hide an uneven pace. */
Test(budget, a_rare_wait_for_a_driver_thread_is_no_cap) {
	make_game((struct change[CHANGES]){GAME(2), BY(CORE_WAIT_MS, 4),
			  WAIT(14), GPU(14), BY(DRIVER_THREADS_MS, 1)},
		false);
	apply(FRAMES - 1, (struct change[CHANGES]){WAIT(-12), SLEEP(12)});
	cr_expect_neq(last_budget().limit, GP_LIMIT_CAP);
}

Test(budget, a_limiter_may_make_up_for_the_frame_before) {
	make_game((struct change[CHANGES]){GAME(4), SLEEP(16), GPU(2)}, false);
	for (size_t i = 0; i < FRAMES; i += 2) {
		apply(i, (struct change[CHANGES]){BY(FRAME_MS, 5), GAME(5)});
		apply(i + 1,
			(struct change[CHANGES]){BY(FRAME_MS, -5), SLEEP(-5)});
	}
	cr_expect_eq(last_budget().limit, GP_LIMIT_CAP);
}

/* amdgpu's cells swing from 0 to twice the frame, and i915's come in lumps. */
Test(budget, busy_time_counts_by_its_mean) {
	for (size_t period = 2; period <= 4; period += 2) {
		make_game(vsync, true);
		for (size_t i = 0; i < FRAMES; i++) {
			capture[i].values[GP_FACT_GPU_LATENCY_MS] = 30;
			capture[i].values[GP_FACT_GPU_BUSY_MS] =
				i % period ? 0 : 80.0 / (double)period;
		}
		cr_expect_eq(last_budget().limit,
			period == 2 ? GP_LIMIT_GPU : GP_LIMIT_PRESENT);
	}
}

Test(budget, the_parts_add_up_whatever_the_columns_say) {
	unsigned seed = 1;
	struct gp_history history = {0};
	for (int round = 0; round < 20000; round++) {
		struct gp_facts facts = {0};
		for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
			double choices[] = {
				NAN, 0, -3, 1e15, rand_r(&seed) % 40, 1.5};
			facts.values[fact] =
				choices[rand_r(&seed) % GP_LENGTH(choices)];
		}
		double left_ms = facts.values[GP_FACT_FRAME_MS] =
			1 + rand_r(&seed) % 100;
		struct gp_budget budget;
		gp_frame_budget(&history, &facts, &budget);
		for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
			cr_assert_geq(budget.ms[part], 0, "round %d", round);
			left_ms -= budget.ms[part];
		}
		cr_assert_float_eq(left_ms, 0, 1e-9, "round %d", round);
	}
}
