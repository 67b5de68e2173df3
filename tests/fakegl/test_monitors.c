#include <criterion/criterion.h>
#include <inttypes.h>
#include <json.h>
#include <string.h>

#include "tests/fakegl/launch.h"

#define CORE "Shader_Core_SP."
#define BUSY CORE "Shaders_Busy"
#define TEXELS CORE "Texels_cycle"
#define ODD "_3D_pipe_raw."
#define COUNTERS "GPUPROF_COUNTERS="

static void expect_message(const struct run *ended, const char *part) {
	cr_expect_eq(occurrences(ended->err, part), 1, "%s", ended->err);
}

Test(values, every_type_is_exact_in_any_order) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "9"),
		LIST(COUNTERS CORE "alu_instructions," BUSY "," TEXELS "," CORE
				   "3",
			"FAKEGL_LAG=2"),
		&ended);
	expect_column(&log, BUSY, 1.25, ".xxxxxxxx");
	expect_column(&log, TEXELS, 0.125, ".xxxxxxxx");
	for (uint64_t frame = 2; frame <= 9; frame++) {
		cr_expect_str_eq(
			table_text(&log, frame - 1, CORE "ALU_instructions"),
			format("%" PRIu64,
				(UINT64_C(1) << 63) + 1 + 2 * frame));
		cr_expect_str_eq(table_text(&log, frame - 1, CORE "3"),
			format("%" PRIu64, 4000000000 + 3 * frame));
	}
	cr_expect_str_empty(ended.out);
}

Test(values, one_outside_its_range_is_left_out) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "8"),
		LIST(COUNTERS CORE "Overflowing"), &ended);
	expect_column(&log, CORE "Overflowing", 100, ".xxxx...");
	expect_message(&ended, "outside its own range");
}

Test(results, a_short_one_loses_only_what_is_missing) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "6"),
		LIST(COUNTERS BUSY "," TEXELS, "FAKEGL_SHORT_FRAME=4"), &ended);
	expect_column(&log, BUSY, 1.25, ".xxxxx");
	expect_column(&log, TEXELS, 0.125, ".xx.xx");
	expect_message(&ended, "left counters out");
}

/* The short result would get its message if frame 4 were measured. */
Test(results, none_is_asked_for_during_a_delay) {
	struct run ended;
	play(LIST(FAKE_GAME, "6"),
		LIST(COUNTERS BUSY "," TEXELS, "FAKEGL_SHORT_FRAME=4",
			"GPUPROF_DELAY=1000"),
		&ended);
	cr_expect_str_empty(ended.err);
}

Test(results, nothing_is_read_past_an_unknown_record) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "6"),
		LIST(COUNTERS BUSY "," TEXELS, "FAKEGL_STRANGE_FRAME=3"),
		&ended);
	expect_column(&log, BUSY, 1.25, ".x.xxx");
	expect_column(&log, TEXELS, 0.125, ".x.xxx");
}

Test(results, one_that_never_comes_costs_one_frame) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "24"),
		LIST(COUNTERS BUSY, "FAKEGL_SILENT_FRAME=4", "FAKEGL_LAG=3"),
		&ended);
	expect_column(&log, BUSY, 1.25, ".xx.xxxxxxxxxxxxxxxxxxxx");
	expect_message(&ended, "never gave");
}

Test(results, a_gpu_far_behind_is_not_waited_for) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "24"),
		LIST(COUNTERS BUSY, "FAKEGL_LAG=10"), &ended);
	/* Eight monitors, each free again ten swaps after its own. */
	expect_column(&log, BUSY, 1.25, ".xxxxxxxx...xxxxxxxx...x");
	expect_message(&ended, "frames late");
}

Test(results, a_lost_context_gives_none) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "10"),
		LIST(COUNTERS BUSY, "FAKEGL_LOST_FRAME=7", "FAKEGL_LAG=1"),
		&ended);
	expect_column(&log, BUSY, 1.25, ".xxx......");
}

Test(names, odd_ones_are_made_safe_and_distinct) {
	static const char *const names[] = {ODD "0", ODD "1", ODD "same_name",
		ODD "3", ODD "temp_rature_hot",
		ODD
		"long_name_long_name_long_name_long_name_long_name_long_name_long_name_l"};
	struct run ended;
	struct table log =
		play(LIST(FAKE_GAME, "3"), LIST(COUNTERS ODD "*"), &ended);
	cr_expect_eq(log.columns, 6 + 6);
	for (size_t i = 0; i < 6; i++) {
		expect_column(&log, names[i], i + 1.0, ".xx");
	}
	cr_expect(json_object_from_file("log.json"));
	cr_expect(strstr(read_file("log.json"), "'temp?rature,?"));
}

Test(names, a_group_that_repeats_a_name_gets_a_number) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "2"),
		LIST(COUNTERS "_3d_pipe_raw_2.*"), &ended);
	cr_expect(table_has(&log, "_3d_pipe_raw_2.c"));
}

Test(names, a_misspelling_is_shown_the_nearest) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "3"),
		LIST(COUNTERS CORE "Shader_Busy," TEXELS), &ended);
	expect_message(&ended, BUSY);
	expect_column(&log, TEXELS, 0.125, ".xx");
}

Test(names, nothing_is_enumerated_unless_it_is_needed) {
	struct run ended;
	play(LIST(FAKE_GAME, "3"), LIST("FAKEGL_NO_ENUMERATION=1"), &ended);
	struct table log = play(LIST(FAKE_GAME, "3"),
		LIST("FAKEGL_NO_ENUMERATION=1", "FAKEGL_DRIVER=radeon",
			COUNTERS "light,twice=2*frame,no_such_counter"),
		&ended);
	expect_column(&log, "twice", 2, "xxx");
}

Test(refusals, counters_that_the_driver_will_not_combine_take_turns) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "7", "debug@1"),
		LIST(COUNTERS "Greedy.*"), &ended);
	expect_column(&log, "Greedy.a", 1, ".xxxxxx");
	expect_column(&log, "Greedy.b", 2, ".x.x.x.");
	expect_column(&log, "Greedy.c", 3, "..x.x.x");
	expect_column(&log, "Greedy.too_big", 4, ".......");
	expect_message(&ended, "refuses to measure column 'Greedy.too_big'");
	cr_expect_str_empty(ended.out);
}

Test(refusals, the_games_pending_error_outlives_the_trial) {
	static const char *const cases[][2] = {
		{"bad-enum@1", "debug message: 0x500\nframe 1: error 0x500\n"},
		{"bad-value@1", "debug message: 0x501\nframe 1: error 0x501\n"},
		{"bad-operation@1",
			"debug message: 0x502\nframe 1: error 0x502\n"},
		{"no-memory@1", "debug message: 0x505\nframe 1: error 0x505\n"},
	};
	for (size_t i = 0; i < 4; i++) {
		struct run ended;
		struct table log = play(
			LIST(FAKE_GAME, "3", "debug@1", cases[i][0]),
			LIST(COUNTERS "Greedy.a,Greedy.too_big"), &ended);
		expect_column(&log, "Greedy.a", 1, ".xx");
		cr_expect_str_eq(ended.out, cases[i][1]);
	}
}

Test(intel, groups_take_turns_once_the_last_result_is_read) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "9"),
		LIST(COUNTERS BUSY ",Greedy.a", "FAKEGL_DRIVER=intel",
			"FAKEGL_LAG=1"),
		&ended);
	expect_column(&log, BUSY, 1.25, ".x...x...");
	expect_column(&log, "Greedy.a", 1, "...x...x.");
	cr_expect_str_empty(ended.out);
}

Test(intel, a_game_with_monitors_keeps_the_hardware) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "8", "monitor@5"),
		LIST(COUNTERS BUSY, "FAKEGL_DRIVER=intel", "FAKEGL_LAG=1"),
		&ended);
	expect_column(&log, BUSY, 1.25, ".xx.....");
	cr_expect_str_eq(ended.out, "frame 5: monitor 3\n");
}

/* The second context finds the hardware free, between the game's monitors. */
Test(intel, a_second_context_never_competes_for_the_hardware) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "8", "monitor@3", "switch@4",
					"switch@6", "monitor@7"),
		LIST(COUNTERS BUSY, "FAKEGL_DRIVER=intel"), &ended);
	cr_expect_str_eq(ended.out, "frame 3: monitor 3\nframe 7: monitor 3\n");
	expect_column(&log, BUSY, 1.25, ".x......");
	expect_message(&ended, "one context at a time");
}

Test(intel, the_hardware_passes_on_when_its_context_ends) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "9", "switch@4", "destroy@6"),
		LIST(COUNTERS BUSY, "FAKEGL_DRIVER=intel"), &ended);
	expect_column(&log, BUSY, 1.25, ".xx...xxx");
	cr_expect_str_empty(ended.out);
}

Test(contexts, none_of_our_work_is_queued_when_the_display_closes) {
	struct run ended;
	struct table log = play(
		LIST(FAKE_GAME, "9", "quit@5"), LIST(COUNTERS BUSY), &ended);
	expect_column(&log, BUSY, 1.25, ".xxx");
}

Test(contexts, each_has_monitors_where_the_driver_allows) {
	struct run ended;
	struct table log = play(
		LIST(FAKE_GAME, "6", "switch@4"), LIST(COUNTERS BUSY), &ended);
	expect_column(&log, BUSY, 1.25, ".xx.xx");
	cr_expect_str_empty(ended.out);
}

Test(radeon, bytes_are_counted_since_mesa_23_3) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "3"),
		LIST(COUNTERS "memory_write_bytes,GL2C.GL2C_003",
			"FAKEGL_DRIVER=radeon",
			"FAKEGL_VERSION=OpenGL ES 3.0 Mesa 23.3.0"),
		&ended);
	expect_column(
		&log, "memory_write_bytes", 32 * (84 - 86) + 64 * 86, ".xx");
	expect_column(&log, "GL2C.GL2C_003", 4, ".xx");
}

Test(radeon, bytes_are_left_out_if_mesa_reads_one_slice) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "3"),
		LIST(COUNTERS "memory", "FAKEGL_DRIVER=radeon",
			"FAKEGL_VERSION=OpenGL ES 3.0 Mesa 23.2.1"),
		&ended);
	cr_expect(!table_has(&log, "memory_write_bytes"));
	cr_expect_eq(table_filled(&log, "l2_hit_percent"), 2);
	expect_message(&ended, "one slice of the L2 cache");
}

/*
 * A draw takes 25 million cycles. An engine's 40 vector ALUs, or its 40 scalar
 * ones, can fill 32 bits in 107 million.
 */
Test(radeon, counts_that_may_have_wrapped_are_left_out) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "10"),
		LIST(COUNTERS "shader,SQ.59", "FAKEGL_DRIVER=radeon",
			"FAKEGL_SCALE=25000000"),
		&ended);
	expect_column(&log, "gpu_active_cycles", 25 * 25e6, ".xxxxxxxxx");
	expect_column(&log, "waves", 5 * 25e6, ".xxxxxxxxx");
	expect_column(&log, "valu_instructions", 65 * 25e6, ".xxx......");
	expect_column(&log, "salu_instructions", 61 * 25e6, ".xxx......");
	expect_column(&log, "SQ.59", 60 * 25e6, ".xxx......");
	cr_expect_eq(table_filled(&log, "valu_busy_percent"), 3);
}

/* SQ.82 counts an engine's 1,280 lanes: 32 bits in 3.4 million cycles. */
Test(radeon, a_raw_count_of_threads_is_left_out_once_it_may_have_wrapped) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "6"),
		LIST(COUNTERS "SQ.82,GL2C.3", "FAKEGL_DRIVER=radeon",
			"FAKEGL_SCALE=1000000"),
		&ended);
	expect_column(&log, "SQ.82", 83e6, ".xx...");
	expect_column(&log, "GL2C.3", 4e6, ".xxxxx");
	expect_message(&ended, "32 bits");
}

Test(radeon, counters_that_were_not_sampled_are_empty) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "12"),
		LIST(COUNTERS "waves", "FAKEGL_DRIVER=radeon",
			"FAKEGL_SCALE=0"),
		&ended);
	expect_column(&log, "waves", 0, "............");
	expect_message(&ended, "does not sample");
}
