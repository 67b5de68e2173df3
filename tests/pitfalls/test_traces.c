#include <string.h>

#include "tests/pitfalls/checks.h"

/* Gives what the game printed, which is the same as without the shim. */
static const char *expect_unnoticed(const char *habit, const char *api,
	size_t rows, const char *unmeasured) {
	const char *output =
		expect_same_output((struct launch){HABIT(habit, api)});
	struct table log = take_log(rows);
	expect_vertices(&log, unmeasured);
	return output;
}

Test(traces, own_queries_work_and_ours_stay_hidden) {
	const char *output = expect_unnoticed(
		"own-queries", "glx-core", 16, " 2 6 10 11 12 ");
	/* GL_VERTICES_SUBMITTED over frames 10 to 12. */
	cr_assert(strstr(output, "0x82ee: 99\n"));
}

Test(traces, occlusion_queries_cost_no_cells) {
	expect_unnoticed("occlusion-every-frame", "glx", 10, "");
}

Test(traces, picked_query_names_are_the_games) {
	for (const char *const *api = LIST("glx", "glx-core"); *api; api++) {
		expect_same_output(
			(struct launch){HABIT("picked-names", *api)});
		struct table log = take_log(24);
		cr_assert_str_eq(table_text(&log, 23, "vertices"), "72");
	}
}

Test(traces, query_buffer_stays_bound_and_unwritten) {
	cr_assert(strstr(expect_unnoticed("query-buffer", "glx-core", 10, ""),
		"bound 1: 1 2 3 4"));
}

Test(traces, pending_error_and_debug_callback) {
	const char *output =
		expect_unnoticed("pending-error", "glx-core", 10, "");
	cr_assert(strstr(output, "five frames later: error 0x501"));
	cr_assert_eq(occurrences(output, "callback"), 1);
}

Test(traces, display_list_open_across_a_swap) {
	expect_unnoticed("list-across-swap", "glx", 10, " 4 5 ");
}

Test(traces, failed_display_list_costs_no_cells) {
	expect_unnoticed("failed-list", "glx", 10, "");
	expect_unnoticed("failed-list", "glx-core", 10, "");
}

Test(traces, queries_in_display_lists) {
	for (const char *const *habit = LIST("query-listed-early",
		     "query-listed-late", "query-listed-and-run");
		*habit; habit++) {
		const char *output = expect_same_output(
			(struct launch){HABIT(*habit, "glx")});
		cr_assert(strstr(output,
				  "30 vertices\nlisted queries: error 0\n"),
			"%s", output);
		struct table log = take_log(10);
		cr_assert_str_empty(table_text(&log, 9, "vertices"));
	}
}

Test(traces, dlerror_survives_the_first_swaps) {
	cr_assert(strstr(expect_unnoticed("pending-dlerror", "glx", 10, ""),
		"/no/such/library.so"));
}

Test(traces, errno_survives_swaps) {
	cr_assert_eq(occurrences(expect_unnoticed("kept-errno", "glx", 10, ""),
			     "1\n"),
		10);
}

Test(traces, signals_are_the_games) {
	expect_unnoticed("signals", "glx", 10, "");
}

Test(traces, low_and_inherited_descriptors_are_the_games) {
	expect_unnoticed("descriptors", "glx", 10, "");
}

Test(traces, locale_with_a_decimal_comma) {
	write_file("comma.txt",
		"LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
	run((struct launch){
		LIST("localedef", "-c", "-i", "comma.txt", "./comma")});
	const char *output = expect_same_output((struct launch){
		HABIT("comma-locale", "glx"),
		LIST(format("LOCPATH=%s", scratch()),
			"GPUPROF_COUNTERS=vertices,half=vertices*0.5"),
	});
	cr_assert_str_eq(output, "comma 1,5\n");
	struct table log = take_log(10);
	cr_assert_eq(table_number(&log, 2, "half"), 4.5);
}

Test(traces, pending_egl_error_survives_gl_calls) {
	cr_assert_str_eq(expect_same_output((struct launch){
				 HABIT("pending-egl-error", "egl")}),
		"0x300d\n0x300d\n");
}

Test(traces, steady_play_allocates_nothing, .disabled = SANITIZED) {
	for (const char *const *overlay =
			LIST("GPUPROF_OVERLAY=0", "GPUPROF_OVERLAY=1");
		*overlay; overlay++) {
		struct run game = run_profiled((struct launch){
			HABIT("allocations", "glx"), LIST(*overlay),
			.preload = FIXTURE("liballocations.so")});
		cr_assert_str_eq(game.out, "some at the start, 0 in play\n",
			"%s: %s", *overlay, game.out);
	}
}
