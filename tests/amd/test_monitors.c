/*
 * On the rig a draw adds (index + 1) to each instance of a counter. The
 * default chip has four shader engines, each with an SQ, a TA0 and a PA_SU.
 */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/amd/play.h"

#define COUNTERS "GPUPROF_COUNTERS="
#define OWN_MONITOR BUILD_DIR "/tests/amd/own-monitor"

static int rig_count(const struct run *ended, const char *name) {
	const char *field = strstr(ended->err, format(" %s=", name));
	cr_assert(field, "%s", ended->err);
	return atoi(strchr(field, '=') + 1);
}

static void expect_no_wait(const char *api, int lag) {
	struct run ended;
	struct table log = play_triangles(api, 30,
		LIST(COUNTERS "gpu_ms,GRBM.2,SQ.4", "AMDRIG_STATS=1",
			format("AMDRIG_LAG=%d", lag)),
		&ended);
	cr_expect_eq(count_exact_cells(&log, "GRBM.2", 3), 29);
	cr_expect_eq(count_exact_cells(&log, "SQ.4", 20), 29);
	cr_expect_leq(rig_count(&ended, "blocking_waits"), 1, "%s", ended.err);
	/* Spinning on results causes one a frame; a busy machine, a few. */
	cr_expect_lt(rig_count(&ended, "catch_ups"), 5);
	/* A flush of ours in each frame would double them. */
	cr_expect_lt(rig_count(&ended, "submits"), 40);
}

Test(lag, none) {
	expect_no_wait("glx", 0);
}

Test(lag, one_frame) {
	expect_no_wait("egl-core", 1);
}

Test(lag, two_frames) {
	expect_no_wait("gles2", 2);
}

Test(lag, three_frames) {
	expect_no_wait("glx-core", 3);
}

/* With the GPU three frames behind, whatever needs a result has to wait. */
static struct run play_behind(
	const char *api, const char *preload, const char *setting) {
	struct run ended = run((struct launch){
		.argv = LIST(
			ON_RIG_DESKTOP, GAME("triangles"), api, "40", "12"),
		.env = LIST("AMDRIG_STATS=1", "AMDRIG_LAG=3", setting),
		.preload = preload,
	});
	cr_assert_eq(ended.status, 0, "%s", ended.err);
	return ended;
}

static void expect_harmless(const char *api, const char *setting) {
	struct run alone = play_behind(api, NULL, setting);
	struct run ended = play_behind(api, SHIM, setting);
	struct table log = table_read("log.csv");
	cr_expect_eq(table_filled(&log, "gpu_ms"), 39);
	/* The context's end waits once, for its last results. */
	cr_expect_leq(rig_count(&ended, "blocking_waits"),
		rig_count(&alone, "blocking_waits") + 1, "%s", ended.err);
	cr_expect_lt(rig_count(&ended, "catch_ups"), 5);
	/* The start and the end submit, as does the overlay's start. */
	bool overlay = strstr(setting, "OVERLAY");
	cr_expect_leq(rig_count(&ended, "submits"),
		rig_count(&alone, "submits") + (overlay ? 10 : 2), "%s",
		ended.err);
	cr_expect_eq(rig_count(&ended, "draws") > rig_count(&alone, "draws"),
		overlay, "%s", ended.err);
}

Test(no_wait_is_added, under_default) {
	expect_harmless("glx", COUNTERS "default");
}

Test(no_wait_is_added, under_light) {
	expect_harmless("gles2", COUNTERS "light");
}

Test(no_wait_is_added, with_the_overlay) {
	expect_harmless("glx-core", "GPUPROF_OVERLAY=1");
}

Test(rig, a_program_that_radeonsi_does_not_serve_fails) {
	struct run ended = run((struct launch){
		.argv = LIST(ON_RIG, GAME("triangles"), "glx", "1"),
		.env = LIST("LIBGL_ALWAYS_SOFTWARE=1"),
	});
	cr_expect_neq(ended.status, 0);
}

Test(ending, each_way_out_keeps_the_last_frames) {
	static const char *const endings[] = {"close", "exit", "release"};
	for (size_t i = 0; i < 3; i++) {
		run_profiled((struct launch){
			.argv = LIST(ON_RIG_DESKTOP, GAME("triangles"), "glx",
				"6", "3", endings[i]),
			.env = LIST(COUNTERS "SQ.4", "AMDRIG_LAG=2",
				"MALLOC_PERTURB_=165",
				"GLIBC_TUNABLES=glibc.malloc.tcache_count=0"),
		});
		struct table log = table_read("log.csv");
		cr_expect_eq(count_exact_cells(&log, "SQ.4", 20), 5, "%s",
			endings[i]);
	}
}

Test(names, each_spelling_heads_its_own_column) {
	struct run ended;
	struct table log = play_triangles("glx", 4,
		LIST(COUNTERS
			"grbm.2,GRBM.002,GRBM.GRBM_002,grbm.grbm_0002,rlc.[45],RLC.RLC_*3"),
		&ended);
	static const char *const spellings[] = {
		"GRBM.2", "GRBM.002", "GRBM.GRBM_002", "GRBM.GRBM_0002"};
	for (size_t i = 0; i < 4; i++) {
		cr_expect_eq(count_exact_cells(&log, spellings[i], 3), 3);
	}
	cr_expect_geq(count_exact_cells(&log, "RLC.5", 6), 1);
	cr_expect_eq(log.columns, 6 + 4 + 3);
}

Test(rotation, twelve_counters_share_four_slots) {
	struct run ended;
	struct table log = play_triangles("glx", 31,
		LIST(COUNTERS "PA_SU.?,PA_SU.1[01],GRBM.2", "AMDRIG_LAG=2"),
		&ended);
	for (int i = 0; i < 12; i++) {
		cr_expect_eq(count_exact_cells(&log, format("PA_SU.%d", i),
				     4.0 * (i + 1)),
			10);
	}
	cr_expect_eq(count_exact_cells(&log, "GRBM.2", 3), 30);
	cr_expect_eq(occurrences(ended.err, "gpuprof:"), 0, "%s", ended.err);
}

Test(rotation, a_formulas_inputs_are_measured_together) {
	struct run ended;
	struct table log = play_triangles("glx", 13,
		LIST(COUNTERS "GRBM.0,GRBM.1,GRBM.2,GRBM.3,sum=GRBM.0+GRBM.3"),
		&ended);
	cr_expect_eq(count_exact_cells(&log, "sum", 1 + 4), 4);
	cr_expect_eq(count_exact_cells(&log, "GRBM.2", 3), 4);
}

Test(rotation, shader_stages_never_share_a_frame) {
	struct run ended;
	struct table log = play_triangles("glx", 13,
		LIST(COUNTERS "SQ_PS.4,TA0.15,SQ.4,SQ_VS.4"), &ended);
	cr_expect_eq(count_exact_cells(&log, "SQ_PS.4", 20), 4);
	cr_expect_eq(count_exact_cells(&log, "SQ_VS.4", 20), 4);
	cr_expect_eq(count_exact_cells(&log, "TA0.15", 64), 4);
	for (size_t row = 0; row < log.rows; row++) {
		cr_expect_eq(isnan(table_number(&log, row, "TA0.15")),
			isnan(table_number(&log, row, "SQ.4")));
	}
	cr_expect_str_empty(ended.err);
}

Test(bad_input, what_cannot_be_measured_is_explained) {
	struct run ended;
	struct table log = play_triangles("glx", 4,
		LIST(COUNTERS
			"three=GRBM.0+GRBM.1+GRBM.2,stages=SQ_PS.4/SQ.4,"
			"GRBM.47,NOPE.1,SQ.99999999999999999999,l2_hit_precent,SQ.4"),
		&ended);
	static const char *const messages[] = {
		"'three' stays empty: group GRBM measures only 2",
		"'stages' stays empty: groups SQ_PS and SQ cannot",
		"'GRBM.47'",
		"'NOPE.1'",
		"'SQ.99999999999999999999'",
		"l2_hit_percent",
	};
	for (size_t i = 0; i < 6; i++) {
		cr_expect_eq(occurrences(ended.err, messages[i]), 1, "%s\n%s",
			messages[i], ended.err);
	}
	cr_expect_eq(occurrences(ended.err, "\n"), 6, "%s", ended.err);
	cr_expect_eq(table_filled(&log, "three"), 0);
	cr_expect_eq(count_exact_cells(&log, "SQ.4", 20), 3);
}

Test(bad_input, a_missing_extension_is_named) {
	struct run ended;
	struct table log = play_triangles("glx", 4,
		LIST(COUNTERS "GRBM.2,waves,gpu_ms",
			"MESA_EXTENSION_OVERRIDE=-GL_AMD_performance_monitor"),
		&ended);
	cr_expect_eq(occurrences(ended.err, "lacks GL_AMD_performance_monitor"),
		1, "%s", ended.err);
	cr_expect(strstr(ended.err, "'GRBM.2', 'waves'"), "%s", ended.err);
	cr_expect_eq(table_filled(&log, "gpu_ms"), 3);
}

Test(bad_input, rdna_3_has_no_hardware_counters) {
	struct run ended;
	struct table log = play_triangles("glx", 4,
		LIST(COUNTERS "default,waves", "AMDRIG_CHIP=navi31"), &ended);
	cr_expect_eq(occurrences(ended.err, "RDNA 3"), 1, "%s", ended.err);
	cr_expect(!table_has(&log, "waves"));
	cr_expect_eq(table_filled(&log, "gpu_ms"), 3);
}

/* The game's monitor counts SQ.9, which is 40 a draw. */
static void expect_stepping_aside(int first, int last, int games_draws) {
	struct run ended = run_profiled((struct launch){
		.argv = LIST(ON_RIG_DESKTOP, OWN_MONITOR, "glx", "10",
			format("%d", first), format("%d", last)),
		.env = LIST(COUNTERS "SQ.4"),
	});
	cr_expect_eq(atoi(ended.out), 40 * games_draws, "%s", ended.out);
	cr_expect_eq(occurrences(ended.err, "monitors itself"), 1);
	struct table log = table_read("log.csv");
	count_exact_cells(&log, "SQ.4", 20);
	for (int frame = 2; frame <= 10; frame++) {
		bool empty = isnan(table_number(&log, frame - 1, "SQ.4"));
		cr_expect_eq(empty, frame >= first && frame <= last, "frame %d",
			frame);
	}
}

Test(games_monitor, within_a_frame) {
	expect_stepping_aside(5, 5, 1);
}

Test(games_monitor, across_swaps) {
	expect_stepping_aside(4, 7, 1 + 5 + 6 + 1);
}

Test(games_monitor, from_before_the_first_swap) {
	expect_stepping_aside(1, 3, 1 + 2 + 1);
}

/* What the driver draws by itself counts too, so compare with another count. */
static void expect_profiled_on_kms(const char *const *argv) {
	run_profiled((struct launch){
		.argv = argv,
		.env = LIST(COUNTERS "default,GRBM.0"),
	});
	struct table log = table_read("log.csv");
	cr_assert_geq(table_filled(&log, "waves"), 5);
	for (size_t row = 0; row < log.rows; row++) {
		double draws = table_number(&log, row, "GRBM.0");
		if (!isnan(draws)) {
			cr_assert_geq(draws, 1);
			cr_assert_eq(
				table_number(&log, row, "waves"), 20 * draws);
		}
	}
}

Test(programs, kmscube) {
	/* It quits once its input is readable, and this pipe never is. */
	expect_profiled_on_kms(LIST("sh", "-c",
		"mkfifo keys && exec \"$0\" kmscube -c 40 <>keys", ON_RIG));
	struct table log = table_read("log.csv");
	cr_expect_eq(table_number(&log, log.rows - 1, "GRBM.0"), 6 + 1,
		"the six faces and the clear");
}

Test(programs, glmark2_es2_drm) {
	expect_profiled_on_kms(
		LIST(ON_RIG, "glmark2-es2-drm", "--winsys-options",
			"drm-device=/dev/dri/card0", "-b", "build:nframes=40"));
}

Test(list, shows_named_counters_and_one_line_for_each_block) {
	struct run all =
		run((struct launch){.argv = LIST(ON_RIG, GPUPROF, "list")});
	cr_expect(strstr(all.out, "l2_hit_percent"));
	/* How many counters a block has differs between Mesa's versions. */
	cr_expect_eq(occurrences(all.out, "TA0.0 to TA0.2"), 1);
	cr_expect(strstr(all.out, "(2 at a time), and likewise up to TA9"));
	const char *range = strstr(all.out, "GRBM.0 to GRBM.");
	cr_assert(range);
	size_t last = strtoul(range + strlen("GRBM.0 to GRBM."), NULL, 10);
	cr_expect_geq(last, 45);
	cr_expect_lt(occurrences(all.out, "\n"), 200);

	struct run group = run((struct launch){
		.argv = LIST(ON_RIG, GPUPROF, "list", "grbm.*")});
	cr_expect_eq(occurrences(group.out, "The driver's counter"), last + 1);
}
