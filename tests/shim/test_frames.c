/* What a row holds. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/run.h"
#include "tests/support/table.h"

#define FRAMES 120

static struct table play(
	const char *api, const char *ending, const char *setting) {
	char *path = format("%s-%s.csv", api, ending);
	run_profiled((struct launch){
		.argv = LIST(GAME("triangles"), api, format("%d", FRAMES), "0",
			ending),
		.env = LIST(format("GPUPROF_OUTPUT=%s", path), setting),
	});
	struct table log = table_read(path);
	cr_assert_eq(log.rows, FRAMES, "%s", path);
	return log;
}

static size_t wrong_triangle_counts(const struct table *log) {
	size_t wrong = !isnan(table_number(log, 0, "primitives"));
	for (size_t row = 1; row < log->rows; row++) {
		double triangles = (double)((row + 1) % 97);
		wrong += table_number(log, row, "primitives") != triangles ||
			table_number(log, row, "vertices") != 3 * triangles ||
			table_number(log, row, "frame") != (double)row + 1;
	}
	return wrong;
}

Test(frames, each_row_has_its_own_triangles_however_the_game_ends) {
	static const char *const apis[] = {
		"glx", "glx-core", "egl", "egl-core"};
	static const char *const endings[] = {"close", "exit", "release"};
	for (size_t api = 0; api < 4; api++) {
		for (size_t ending = 0; ending < 3; ending++) {
			struct table log =
				play(apis[api], endings[ending], NULL);
			cr_expect_eq(wrong_triangle_counts(&log), 0, "%s, %s",
				apis[api], endings[ending]);
			cr_expect_eq(table_filled(&log, "gpu_ms"), FRAMES - 1);
		}
	}
}

Test(frames, an_old_context_is_counted_too) {
	struct table log = play("glx", "close", "MESA_GL_VERSION_OVERRIDE=2.1");
	cr_expect_eq(wrong_triangle_counts(&log), 0);
}

Test(frames, every_gles_row_has_its_gpu_time) {
	struct table logs[] = {
		play("gles2", "close", "MESA_GLES_VERSION_OVERRIDE=2.0"),
		play("gles3", "close", NULL)};
	for (size_t i = 0; i < 2; i++) {
		cr_expect_eq(table_filled(&logs[i], "gpu_ms"), FRAMES - 1);
		cr_expect_not(table_has(&logs[i], "vertices"));
	}
	cr_expect_not(table_has(&logs[0], "gpu_latency_ms"));
	cr_expect_gt(table_filled(&logs[1], "gpu_latency_ms"), FRAMES / 2);
}

Test(frames, every_pipeline_statistic_is_logged) {
	struct table log = play("glx-core", "close",
		"GPUPROF_COUNTERS=*_invocations,*_patches,*primitives,vertices");
	cr_expect_eq(log.columns, 6 + 11);
	cr_expect_eq(table_number(&log, 9, "vertex_invocations"), 30);
	cr_expect_eq(table_number(&log, 9, "clipping_input_primitives"), 10);
	cr_expect_eq(table_number(&log, 9, "compute_invocations"), 0);
	cr_expect_eq(table_number(&log, 9, "fragment_invocations"),
		5 * table_number(&log, 1, "fragment_invocations"));
}

Test(frames, a_driver_without_queries_still_gives_times) {
	struct run game = run_profiled((struct launch){
		.argv = LIST(GAME("triangles"), "glx", "5"),
		.env = LIST("MESA_GL_VERSION_OVERRIDE=2.1",
			"MESA_EXTENSION_OVERRIDE=-GL_ARB_timer_query -GL_ARB_pipeline_statistics_query"),
	});
	struct table log = table_read("log.csv");
	cr_expect_eq(table_filled(&log, "frame_ms"), 4);
	cr_expect_not(table_has(&log, "gpu_ms") || table_has(&log, "vertices"));
	cr_expect_str_empty(game.err);
}

Test(frames, times_add_up_and_a_sleep_is_not_cpu_time) {
	run_profiled((struct launch){
		.argv = LIST(GAME("triangles"), "egl", "8", "30")});
	struct table log = table_read("log.csv");
	cr_expect(isnan(table_number(&log, 0, "frame_ms")) &&
		isnan(table_number(&log, 0, "cpu_ms")));
	cr_expect_gt(table_number(&log, 0, "time_s"), 0.030);
	for (size_t row = 1; row < log.rows; row++) {
		double frame_ms = table_number(&log, row, "frame_ms");
		double step_s = table_number(&log, row, "time_s") -
			table_number(&log, row - 1, "time_s");
		cr_expect_float_eq(frame_ms, step_s * 1000, 0.002);
		/* Less a little for the sleep's own system call. */
		cr_expect_geq(frame_ms - table_number(&log, row, "cpu_ms") -
				table_number(&log, row, "swap_ms"),
			29);
		cr_expect_gt(table_number(&log, row, "cpu_ms"), 0);
		cr_expect_not(table_number(&log, row, "gpu_latency_ms") >
			frame_ms - 29);
	}
	cr_expect_geq(table_filled(&log, "gpu_latency_ms"), log.rows / 2);
	cr_expect_eq(strlen(strchr(table_text(&log, 1, "time_s"), '.')), 7);
}

/* TSan sees no threads start in a program that was built without it. */
Test(frames, glmark2_gives_a_row_for_each_frame_of_each_scene,
	.disabled = UNDER_TSAN) {
	static const char *const programs[] = {"glmark2", "glmark2-es2"};
	for (size_t i = 0; i < 2; i++) {
		char *path = format("%s.csv", programs[i]);
		run_profiled((struct launch){
			.argv = LIST(programs[i], "-s", "160x120", "-b",
				"build:nframes=20", "-b", "texture:nframes=30"),
			.env = LIST(format("GPUPROF_OUTPUT=%s", path)),
		});
		struct table log = table_read(path);
		cr_expect_eq(log.rows, 50);
		/* Each scene's new context has one unmeasured frame. */
		cr_expect_eq(table_filled(&log, "gpu_ms"), 48);
		if (i == 0) {
			cr_expect_eq(table_number(&log, 49, "primitives"), 12,
				"a cube");
		}
	}
}
