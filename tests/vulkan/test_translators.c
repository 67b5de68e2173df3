/* A game whose worker presents, as DXVK's does. try-direct3d has the real one.
 */
#include "tests/vulkan/play.h"

static struct table play_as(const char *engine, const char *counters) {
	play((struct play){.on_rig = true,
		.unchecked = true,
		.options = LIST("frames=60", "worker", "steady=4", engine),
		.env = LIST(format("GPUPROF_COUNTERS=%s", counters))});
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, 60);
	return log;
}

static const char *cause_of(struct json_object *report, int frame) {
	for (size_t i = 0; i < length_at(report, "/hitches"); i++) {
		if (number_at(report, format("/hitches/%zu/frame", i)) ==
			frame) {
			return text_at(report, format("/hitches/%zu/cause", i));
		}
	}
	return "none";
}

Test(translators, the_programs_own_thread_is_measured) {
	struct table log = play_as("engine=DXVK", "default");
	cr_expect_geq(table_number(&log, 29, "cpu_ms"), 80);
	cr_expect_lt(table_number(&log, 44, "cpu_ms"), 80);
	cr_expect_eq(table_number(&log, 44, "draw_calls"), 1);
	cr_expect_eq(table_filled(&log, "translator_wait_ms"), 60);
	cr_expect_not(table_has(&log, "game_cpu_ms"));
}

/* These columns leave out waits for a core, which the machine's load decides.
 */
Test(translators, the_programs_own_thread_explains_the_frames) {
	play_as("engine=DXVK", "cpu_ms,translator_wait_ms,sync_ms,gpu_ms");
	struct json_object *report =
		json_of(COMMAND("report", "--json", "log.csv"));
	EXPECT_IN(text_at(report, "/driver"), ", through DXVK 2.6.1");
	cr_expect_str_eq(cause_of(report, 30), "cpu");
	cr_expect_str_eq(cause_of(report, 45), "wait");
}

Test(translators, another_engines_frames_are_its_presenters) {
	struct table log = play_as("engine=Godot", "default");
	cr_expect_lt(table_number(&log, 29, "cpu_ms"), 80);
	cr_expect_not(table_has(&log, "translator_wait_ms"));
	cr_expect_gt(table_filled(&log, "game_cpu_ms"), 50);
}
