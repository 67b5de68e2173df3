/* GPUPROF_COUNTERS, through the shim on llvmpipe. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/run.h"
#include "tests/support/table.h"

#define TIMES "frame,surface,time_s,frame_ms,cpu_ms,swap_ms"

static struct run select_on(const char *api, const char *counters) {
	scratch();
	remove("log.csv");
	remove("log.json");
	return run_profiled((struct launch){
		.argv = LIST(GAME("triangles"), api, "5"),
		.env = LIST(format("GPUPROF_COUNTERS=%s", counters)),
	});
}

static char *header(void) {
	return strtok(read_file("log.csv"), "\n");
}

Test(selection, names_globs_and_presets_in_any_case_give_each_column_once) {
	struct run game = select_on(
		"glx", " PRIMITIVES , Clipping_*,,frame_ms, Geometry ");
	cr_expect_str_eq(header(),
		TIMES
		",primitives,clipping_input_primitives,clipping_output_primitives,vertices,vertex_invocations");
	cr_expect_str_empty(game.err);
}

Test(selection, a_blank_list_is_the_default) {
	select_on("glx", " ");
	char *blank = header();
	select_on("glx", "default");
	cr_expect_str_eq(blank, header());
	cr_expect(strstr(blank,
		TIMES
		",gpu_ms,gpu_latency_ms,vertices,primitives,fragment_invocations"));
}

Test(selection, formulas_use_unlogged_counters_and_earlier_formulas) {
	select_on("glx",
		"per = Vertices/primitives, top=max(per, 2, frame)*2,none=1/(per-3)");
	cr_expect_str_eq(header(), TIMES ",per,top,none");
	struct table log = table_read("log.csv");
	cr_expect(isnan(table_number(&log, 0, "per")));
	cr_expect_str_eq(table_text(&log, 1, "per"), "3.000");
	cr_expect_eq(table_number(&log, 1, "top"), 6);
	cr_expect_eq(table_number(&log, 4, "top"), 10);
	cr_expect_eq(table_filled(&log, "none"), 0);
}

Test(selection, each_bad_item_gets_one_message_and_the_rest_are_logged) {
	static const char *const cases[][2] = {
		{"verticies",
			"unknown counter 'verticies' (nearest: vertices,"},
		{"nothing*", "matches 'nothing*'"},
		{"x=(vertices", "expected ')'"},
		{"x=vertices+", "at the end"},
		{"x=verts", "unknown counter 'verts'"},
		{"x=x", "unknown counter 'x'"},
		{"=1", "a name is a letter"},
		{"@cmd=1", "a name is a letter"},
		{"frame_ms=1", "a column 'frame_ms' already"},
		{"GRBM.2", "GL_AMD_performance_monitor"},
	};
	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		struct run game =
			select_on("glx", format("%s,primitives", cases[i][0]));
		cr_expect(strstr(game.err, cases[i][1]), "%s", game.err);
		cr_expect_eq(
			occurrences(game.err, "gpuprof: "), 1, "%s", game.err);
		cr_expect_str_eq(header(), TIMES ",primitives");
	}
}

Test(selection, a_counter_that_the_api_lacks_is_explained) {
	struct run game = select_on("gles2", "vertices,gpu_ms");
	cr_expect(strstr(game.err,
			  "OpenGL ES has no GL_ARB_pipeline_statistics_query"),
		"%s", game.err);
	cr_expect_str_eq(header(), TIMES ",gpu_ms");
}

Test(selection, columns_past_the_limit_are_refused) {
	char *list = "";
	for (int i = 0; i < 2043; i++) {
		list = format("%sc%d=frame,", list, i);
	}
	struct run game = select_on("glx", list);
	cr_expect(strstr(game.err, "at most 2048 columns"));
	struct table log = table_read("log.csv");
	cr_expect_eq(log.columns, 2048);
	cr_expect_str_eq(table_text(&log, 4, "c2041"), "5");
}
