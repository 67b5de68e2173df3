/* Known answers: by arithmetic on the AMD rig, and by glFinish on llvmpipe. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/amd/rig/launch.h"
#include "tests/passes/play.h"

#define NEW_MESA SOURCE_DIR "/tests/drivers/on-new-mesa"
#define OLD_MESA "env"

/* On the rig a draw takes 10 us and 100 fragments, and adds 3 to GRBM.2. */
static void expect_exact_under_lag(const char *mesa) {
	struct capture capture =
		play(LIST(ON_RIG_DESKTOP, mesa, STEPS, "glx", "12",
			     "1d2dd0ddddd", "1d2dd0dddd"),
			LIST(EVERY_FRAME, "AMDRIG_LAG=3",
				"GPUPROF_COUNTERS=default,GRBM.2"));
	const struct table *passes = &capture.passes;
	for (size_t frame = 2; frame <= 12; frame++) {
		bool odd = frame % 2 == 1;
		expect_cells(
			passes, frame, "draw_calls", odd ? "1|2|5|" : "1|2|4|");
		expect_cells(
			passes, frame, "vertices", odd ? "3|6|15|" : "3|6|12|");
		expect_cells(passes, frame, "fragment_invocations",
			odd ? "100|200|500|" : "100|200|400|");
		/* Times and monitors take turns. */
		expect_cells(passes, frame, "gpu_ms",
			odd ? "0.010|0.020|0.050|" : "|||");
		expect_cells(passes, frame, "GRBM.2", odd ? "|||" : "3|6|12|");

		const struct table *log = &capture.log;
		cr_expect_str_eq(table_text(log, frame - 1, "gpu_ms"),
			odd ? "0.080" : "0.070");
		cr_expect_eq(table_number(log, frame - 1, "vertices"),
			odd ? 24 : 21);
		cr_expect_eq(
			table_number(log, frame - 1, "GRBM.2"), odd ? 24 : 21);
		cr_expect_eq(table_number(log, frame - 1, "slowed"), !odd);
	}
}

Test(radeonsi, passes_are_exact_under_lag) {
	expect_exact_under_lag(OLD_MESA);
}

Test(radeonsi, passes_are_exact_under_lag_on_new_mesa) {
	expect_exact_under_lag(NEW_MESA);
}

/* "submits=14 draws=91 blocking_waits=0", of the game alone. */
static char *count_on_rig(const char *passes) {
	struct run ended = run_profiled((struct launch){
		.argv = LIST(ON_RIG_DESKTOP, "env", "AMDRIG_STATS=1", STEPS,
			"glx", "20", repeat("1d2dd0dddd", 10)),
		.env = LIST(passes, "AMDRIG_LAG=3", "GPUPROF_COUNTERS=gpu_ms"),
	});
	char *start = strstr(ended.err, "submits=");
	char *end = strstr(ended.err, " throttle_waits");
	cr_assert(start && end, "%s", ended.err);
	return strndup(start, (size_t)(end - start));
}

Test(radeonsi, times_add_no_submit_and_no_wait) {
	const char *without = count_on_rig("GPUPROF_PASSES=0");
	const char *with = count_on_rig(EVERY_FRAME);
	cr_expect_str_eq(with, without, "%s, not %s", with, without);
	struct table passes = table_read("log.passes.csv");
	cr_expect_eq(table_filled(&passes, "gpu_ms"), 19 * 30);
}

Test(radeonsi, flushes_and_sleeps_make_no_pass_grow) {
	struct capture capture = play(LIST(ON_RIG_DESKTOP, STEPS, "gles3", "4",
					      "1dfsss2dfsd0fsddddfs"),
		LIST(EVERY_FRAME, "GPUPROF_COUNTERS=light"));
	for (size_t frame = 2; frame <= 4; frame++) {
		expect_cells(
			&capture.passes, frame, "gpu_ms", "0.010|0.020|0.040|");
	}
}

Test(radeonsi, the_game_keeps_its_own_queries) {
	struct capture capture = play(
		LIST(ON_RIG_DESKTOP, STEPS, "glx-core", "4", "1d2<(dd3d)>d0dd"),
		LIST(EVERY_FRAME, "GPUPROF_COUNTERS=light"));
	cr_expect_str_eq(capture.run.out, repeat("9\n30\n", 4));
	expect_cells(&capture.passes, 4, "gpu_ms", "0.010|0.020|0.020|0.020|");
	expect_cells(&capture.passes, 4, "primitives", "1|2|2|2|");
	/* Its query of vertices was open in the second and the third. */
	expect_cells(&capture.passes, 4, "vertices", "|||6|");
	cr_expect_eq(table_filled(&capture.log, "vertices"), 0);
}

Test(radeonsi, a_frame_of_150_passes_is_exact) {
	struct capture capture = play(
		LIST(ON_RIG_DESKTOP, STEPS, "glx", "13", repeat("1dd2dd", 75)),
		LIST(EVERY_FRAME, "AMDRIG_LAG=3",
			"GPUPROF_COUNTERS=default,GRBM.2,SQ.4"));
	const struct table *passes = &capture.passes;
	cr_assert_eq(passes->rows, 12 * 150);
	cr_expect_eq(table_count(passes, "vertices", 6), 12 * 150);
	cr_expect_eq(table_count(passes, "gpu_ms", 0.02), 6 * 150);
	size_t exact = table_count(passes, "SQ.4", 40);
	cr_expect_eq(exact, 6 * 150, "%zu", exact);
}

/* Whatever the period, each counter that takes turns gets some passes. */
Test(radeonsi, counters_take_turns_in_broken_frames) {
	struct capture capture = play(
		LIST(ON_RIG_DESKTOP, STEPS, "glx", "16", "1d0d"),
		LIST("GPUPROF_PASSES=2",
			"GPUPROF_COUNTERS=GRBM.1,GRBM.2,GRBM.3,GRBM.4"));
	for (int id = 1; id <= 4; id++) {
		cr_expect_eq(table_count(&capture.passes, format("GRBM.%d", id),
				     id + 1),
			4);
	}
}

static int compare_reals(const void *a, const void *b) {
	const double *first = a, *second = b;
	return (*first > *second) - (*first < *second);
}

enum {
	PAIRS = 80,
	FRAMES = 2 * PAIRS,
	PASSES = 3
};

static double ranked(double values[PAIRS], size_t rank) {
	qsort(values, PAIRS, sizeof(values[0]), compare_reals);
	return values[rank];
}

/*
 * Odd frames time three passes with glFinish, and even ones play `script`.
 * Preemption skews the median ratio of neighbours, and a core's changing speed
 * that of the short ones, so either may agree. A wrong time fails both.
 */
static void expect_as_long_as_glfinish(
	const char *mesa, const char *timed, const char *script) {
	struct capture capture =
		play(LIST(mesa, STEPS, "glx-core", format("%d", FRAMES), timed,
			     script),
			LIST("GPUPROF_PASSES=2", "GPUPROF_COUNTERS=gpu_ms",
				"LP_NUM_THREADS=0"));
	cr_assert_eq(table_filled(&capture.passes, "gpu_ms"), PAIRS * PASSES);
	double ratios[PASSES][PAIRS], truth[PASSES][PAIRS],
		logged[PASSES][PAIRS];
	char *at = capture.run.out;
	for (size_t row = 0; row < capture.passes.rows; row++) {
		size_t i = row % PASSES, pair = row / PASSES;
		truth[i][pair] = strtod(at, &at);
		logged[i][pair] = table_number(&capture.passes, row, "gpu_ms");
		ratios[i][pair] = logged[i][pair] / truth[i][pair];
	}
	for (size_t i = 0; i < PASSES; i++) {
		double median = ranked(ratios[i], PAIRS / 2);
		double shorter = ranked(logged[i], PAIRS / 16) /
			ranked(truth[i], PAIRS / 16);
		cr_expect(fabs(median - 1) < 0.15 || fabs(shorter - 1) < 0.15,
			"%s: pass %zu took %f or %f times as long", script,
			i + 1, median, shorter);
	}
}

#define OWN_TARGETS "F1[hF]2[hhF]3[hhhhF]"

Test(llvmpipe, passes_on_their_own_targets) {
	expect_as_long_as_glfinish(OLD_MESA, OWN_TARGETS, "1h2hh3hhhh");
}

Test(llvmpipe, passes_on_one_framebuffer) {
	expect_as_long_as_glfinish(
		OLD_MESA, "F1[hF]a[hhF]a[hhhhF]", "1hahhahhhh");
}

Test(llvmpipe, a_compute_pass_in_the_middle) {
	expect_as_long_as_glfinish(OLD_MESA, "F1[hF][xF]3[hhhhF]", "1hx3hhhh");
}

Test(llvmpipe, a_read_back_after_a_bind) {
	expect_as_long_as_glfinish(OLD_MESA, OWN_TARGETS, "1h2hh3rhhhh");
}

Test(llvmpipe, flushes_and_sleeps_between_passes_on_new_mesa) {
	expect_as_long_as_glfinish(
		NEW_MESA, "F1[hF]ss2[hhF]s3[hhhhF]", "1hfss2hhs3hhhh");
}
