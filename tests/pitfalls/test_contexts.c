#include <string.h>

#include "tests/pitfalls/checks.h"

static void expect_on_glx_and_egl(const char *habit, size_t rows) {
	expect_exact_log((struct launch){HABIT(habit, "glx")}, rows);
	expect_exact_log((struct launch){HABIT(habit, "egl")}, rows);
}

Test(contexts, two_windows_take_turns) {
	expect_on_glx_and_egl("two-windows", 20);
}

Test(contexts, three_threads_swap_at_once) {
	expect_on_glx_and_egl("three-threads", 30);
}

Test(contexts, context_moves_between_threads) {
	for (const char *const *api = LIST("glx", "egl"); *api; api++) {
		run_profiled((struct launch){HABIT("moving", *api)});
		struct table log = take_log(30);
		expect_vertices(&log, "");
		/* No thread saw the whole of the first frame of each ten. */
		cr_expect_eq(table_filled(&log, "cpu_ms"), 27);
	}
}

Test(contexts, thread_ends_with_its_context_current) {
	expect_on_glx_and_egl("thread-ends", 10);
}

Test(contexts, destroyed_while_current) {
	expect_on_glx_and_egl("destroyed-while-current", 10);
}

Test(contexts, destroyed_while_another_is_current) {
	expect_on_glx_and_egl("destroyed-from-another", 20);
}

Test(contexts, destroyed_while_the_game_locks_its_display) {
	expect_on_glx_and_egl("destroyed-under-lock", 20);
}

Test(contexts, exit_while_another_thread_locks_the_display) {
	run_profiled((struct launch){
		HABIT("exit-under-lock", "glx"), .timeout_s = 30});
	take_log(10);
}

/* Its queries were open all through the other context's frames. */
Test(contexts, context_that_comes_back_has_no_stale_figures) {
	run_profiled((struct launch){HABIT("comes-back", "glx")});
	struct table log = take_log(15);
	expect_vertices(&log, " 6 11 ");
	cr_assert_str_empty(table_text(&log, 10, "gpu_ms"));
}

Test(contexts, new_window_with_an_old_id_is_a_new_surface) {
	run_profiled((struct launch){HABIT("same-window-id", "glx")});
	struct table log = take_log(10);
	cr_assert_eq(table_number(&log, 5, "surface"), 2);
}

Test(contexts, window_destroyed_before_exit) {
	expect_on_glx_and_egl("window-destroyed-first", 10);
}

Test(contexts, display_closed_with_the_context_current) {
	expect_on_glx_and_egl("display-closed-first", 10);
}

Test(contexts, display_closed_with_the_context_released) {
	expect_on_glx_and_egl("released-and-display-closed", 10);
}

Test(contexts, made_again_and_again) {
	struct run game =
		expect_exact_log((struct launch){HABIT("reborn", "glx")}, 20);
	cr_assert_eq(occurrences(game.out, "kept 1, error 0\n"), 4);
}

Test(contexts, game_ends_after_its_main_thread) {
	/* With no threads of Mesa's, which would outlive the game too. */
	const char *const *env =
		LIST("LP_NUM_THREADS=0", "MESA_SHADER_CACHE_DISABLE=true");
	expect_exact_log((struct launch){HABIT("main-thread-ends", "glx"), env,
				 .timeout_s = 30},
		20);
	expect_exact_log((struct launch){HABIT("main-thread-ends-first", "glx"),
				 env, .timeout_s = 30},
		10);
}

Test(contexts, lost_context_gives_empty_cells) {
	run_profiled((struct launch){LIST(FIXTURE("linked"), "linked"),
		.preload = FIXTURE("libreset.so")});
	struct table log = take_log(20);
	cr_assert_str_eq(table_text(&log, 1, "vertices"), "6");
	for (size_t row = 10; row < log.rows; row++) {
		cr_assert_str_empty(table_text(&log, row, "vertices"));
		cr_assert_str_empty(table_text(&log, row, "gpu_ms"));
	}
}

Test(contexts, unbound_swaps_cost_neither_rows_nor_columns) {
	run_profiled((struct launch){HABIT("unbound-swaps", "glx")});
	struct table log = take_log(12);
	expect_vertices(&log, " 2 7 8 ");
}

Test(contexts, game_that_never_swaps_with_a_context) {
	run_profiled((struct launch){HABIT("few-unbound-only", "glx")});
	take_log(3);
	run_profiled((struct launch){HABIT("many-unbound-only", "glx")});
	take_log(100);
}

Test(contexts, failed_egl_calls_keep_their_error_and_get_no_row) {
	const char *errors = expect_same_output(
		(struct launch){HABIT("failed-swaps", "egl")});
	cr_assert(strstr(errors, "no surface: 0, 0x300d"));
	struct table log = take_log(10);
	expect_vertices(&log, " 6 ");
}

static struct table expect_flavour(const char *api, const char *setting) {
	struct run game = run_profiled((struct launch){
		HABIT("plain", api), LIST(setting, "MESA_DEBUG=1")});
	cr_assert_str_eq(game.out, "error 0\n", "%s, %s", api, setting);
	cr_assert(!strstr(game.err, "User error"), "%s", game.err);
	return take_log(10);
}

Test(contexts, gles1) {
	skip_without_gles1();
	expect_flavour("gles1", "MESA_GLES_VERSION_OVERRIDE");
}

Test(contexts, gles) {
	expect_flavour("gles2", "MESA_GLES_VERSION_OVERRIDE=2.0");
	struct table log =
		expect_flavour("gles3", "MESA_GLES_VERSION_OVERRIDE");
	cr_assert_eq(table_filled(&log, "gpu_ms"), 9);
}

Test(contexts, desktop_flavours) {
	for (const char *const *setting = LIST("MESA_GL_VERSION_OVERRIDE=2.1",
		     "MESA_GL_VERSION_OVERRIDE=3.0", "MESA_NO_ERROR=1");
		*setting; setting++) {
		struct table log = expect_flavour("glx", *setting);
		expect_vertices(&log, "");
	}
	struct table log =
		expect_flavour("egl-core", "MESA_GL_VERSION_OVERRIDE");
	expect_vertices(&log, "");
}

Test(contexts, threaded_driver) {
	const char *const *env = LIST("mesa_glthread=true");
	expect_exact_log((struct launch){HABIT("moving", "glx"), env}, 30);
	expect_exact_log((struct launch){HABIT("thread-ends", "egl"), env}, 10);
	expect_exact_log(
		(struct launch){HABIT("query-buffer", "glx"), env}, 10);
	expect_same_output((struct launch){HABIT("own-queries", "glx"), env});
}

Test(contexts, driver_with_no_statistics) {
	struct table log = expect_flavour("glx",
		"MESA_EXTENSION_OVERRIDE=-GL_ARB_pipeline_statistics_query");
	cr_assert(!table_has(&log, "vertices"));
}

Test(contexts, context_without_fences_ends_without_a_finish) {
	expect_exact_log(
		(struct launch){LIST(FIXTURE("linked"), "linked"),
			LIST("MESA_GL_VERSION_OVERRIDE=2.1",
				"MESA_EXTENSION_OVERRIDE=-GL_ARB_sync"),
			FIXTURE("libstuck.so")},
		20);
	struct table log =
		expect_flavour("gles2", "MESA_GLES_VERSION_OVERRIDE=2.0");
	cr_expect_str_not_empty(table_text(&log, 9, "gpu_ms"));
}
