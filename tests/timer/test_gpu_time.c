#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "tests/amd/rig/launch.h"
#include "tests/support/run.h"
#include "tests/support/table.h"

#define STEPS BUILD_DIR "/tests/timer/steps"
#define NEW_MESA SOURCE_DIR "/tests/drivers/on-new-mesa"
#define OLD_MESA "env"
#define RIG_FRAMES 10
#define RIG_DRAW_MS 0.01

static struct table play_on_rig(const char *mesa, const char *api,
	const char *script, struct run *ended) {
	*ended = run_profiled((struct launch){
		.argv = LIST(ON_RIG_DESKTOP, mesa, STEPS, api,
			format("%d", RIG_FRAMES), script),
		.env = LIST("AMDRIG_LAG=2"),
	});
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, RIG_FRAMES);
	return log;
}

static void expect_draws(const struct table *log, int draws) {
	for (size_t row = 1; row < log->rows; row++) {
		double ms = table_number(log, row, "gpu_ms");
		cr_expect(fabs(ms - draws * RIG_DRAW_MS) < 1e-6,
			"frame %zu took %f ms", row + 1, ms);
	}
}

static void expect_no_idle_time(const char *mesa) {
	struct run ended;
	struct table log = play_on_rig(mesa, "glx", "FsddfsdFsddds", &ended);
	expect_draws(&log, 6);
}

Test(radeonsi, flushes_and_sleeps_add_nothing) {
	expect_no_idle_time(OLD_MESA);
}

Test(radeonsi, flushes_and_sleeps_add_nothing_on_new_mesa) {
	expect_no_idle_time(NEW_MESA);
}

Test(radeonsi, the_game_keeps_its_timer_and_we_keep_ours) {
	struct run ended;
	struct table log =
		play_on_rig(NEW_MESA, "glx-core", "d(ddfsd)fsd", &ended);
	expect_draws(&log, 5);
	cr_expect_eq(
		occurrences(ended.out, "30\n"), RIG_FRAMES, "%s", ended.out);
}

Test(radeonsi, a_frame_with_no_work_takes_no_time) {
	struct run ended;
	struct table log = play_on_rig(OLD_MESA, "gles3", "s", &ended);
	expect_draws(&log, 0);
}

Test(radeonsi, the_resolve_of_a_multisampled_window_counts) {
	struct run ended;
	struct table log = play_on_rig(NEW_MESA, "glx+msaa", "ddds", &ended);
	for (size_t row = 1; row < log.rows; row++) {
		double draws = table_number(&log, row, "gpu_ms") / RIG_DRAW_MS;
		cr_expect(draws > 3.5 && draws < 10, "%f draws", draws);
	}
}

enum {
	ROUNDS = 60
};

/* Of one time to another, each taken once in a round. */
struct ratio {
	double least_time, least_other;
	size_t rounds_within;
};

#define NO_RATIO {.least_time = INFINITY, .least_other = INFINITY}

static void add_round(struct ratio *ratio, double time, double other) {
	ratio->least_time = fmin(ratio->least_time, time);
	ratio->least_other = fmin(ratio->least_other, other);
	ratio->rounds_within += time < 1.2 * other;
}

/*
 * Preemption skews the single rounds, and a core's changing speed the shortest
 * times, so either may agree. A wrong time fails both.
 */
static bool is_within_a_fifth(const struct ratio *ratio) {
	return ratio->rounds_within > ROUNDS / 2 ||
		ratio->least_time < 1.2 * ratio->least_other;
}

/*
 * The game times the draws of `script` with glFinish: at one go, and then one
 * by one, which includes waking the rasteriser for each. gpu_ms lies between.
 */
static void expect_as_long_as_glfinish(
	const char *mesa, const char *threads, const char *script) {
	const char *together = "", *apart = "F";
	for (const char *step = script; *step; step++) {
		if (!strchr("fs", *step)) {
			together = format("%s%c", together, *step);
		}
		apart = *step == 'h' ? format("%s[hF]", apart)
				     : format("%s%c", apart, *step);
	}
	struct run ended = run_profiled((struct launch){
		.argv = LIST(mesa, STEPS, "glx", format("%d", 3 * ROUNDS),
			format("Fs[%sF]", together), script, apart),
		.env = LIST(threads),
	});
	struct table log = table_read("log.csv");
	cr_assert_eq(table_filled(&log, "gpu_ms"), 3 * ROUNDS - 1);
	struct ratio shortfall = NO_RATIO, excess = NO_RATIO;
	char *at = ended.out;
	for (size_t round = 0; round < ROUNDS; round++) {
		double logged = table_number(&log, 3 * round + 1, "gpu_ms");
		double whole = strtod(at, &at), sum = 0;
		for (size_t i = 0; i < occurrences(script, "h"); i++) {
			sum += strtod(at, &at);
		}
		add_round(&shortfall, fmin(whole, sum), logged);
		add_round(&excess, logged, sum);
	}
	cr_expect(is_within_a_fifth(&shortfall) && is_within_a_fifth(&excess),
		"%s: %f ms, not %f to %f", script, excess.least_time,
		shortfall.least_time, excess.least_other);
}

Test(llvmpipe, one_pass) {
	expect_as_long_as_glfinish(OLD_MESA, "LP_NUM_THREADS=1", "shshs");
}

Test(llvmpipe, several_passes) {
	expect_as_long_as_glfinish(OLD_MESA, "LP_NUM_THREADS=1", "1hs2h0shs");
}

Test(llvmpipe, several_passes_with_no_threads) {
	expect_as_long_as_glfinish(OLD_MESA, "LP_NUM_THREADS=0", "1hs2hfs0h");
}

Test(llvmpipe, several_passes_on_new_mesa) {
	expect_as_long_as_glfinish(NEW_MESA, "LP_NUM_THREADS=1", "1h2hfs0hs");
}

Test(nouveau, is_known_by_both_of_its_vendor_strings) {
	for (const char *const *vendor = LIST("Mesa", "nouveau"); *vendor;
		vendor++) {
		run_profiled((struct launch){
			.argv = LIST(STEPS, "glx", "2", "d"),
			.env = LIST(format("force_gl_vendor=%s", *vendor),
				"force_gl_renderer=NV137"),
		});
		struct table log = table_read("log.csv");
		cr_expect(table_has(&log, "gpu_latency_ms"), "%s", *vendor);
		cr_expect(table_has(&log, "vertices"), "%s", *vendor);
	}
}

/* Vulkan allows one query of a kind at a time. */
Test(zink, statistics_take_turns) {
	run_profiled((struct launch){
		.argv = LIST(NEW_MESA, STEPS, "egl-core", "10", "dd"),
		.env = LIST("MESA_LOADER_DRIVER_OVERRIDE=zink",
			"LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=zink"),
	});
	struct table log = table_read("log.csv");
	for (size_t row = 1; row < log.rows; row++) {
		double vertices = table_number(&log, row, "vertices");
		double primitives = table_number(&log, row, "primitives");
		double runs = table_number(&log, row, "fragment_invocations");
		cr_expect_eq(
			isnan(vertices) + isnan(primitives) + isnan(runs), 2);
		cr_expect(vertices == 6 || primitives == 2 || runs > 0);
	}
	cr_expect_eq(table_filled(&log, "vertices"), 3);
	cr_expect_eq(table_filled(&log, "gpu_ms"), 9);
}
