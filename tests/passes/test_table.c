/* Which frames are in the table, and the promises it shares with the log. */
#include <criterion/criterion.h>
#include <signal.h>
#include <string.h>

#include "tests/passes/play.h"

#define HEADER \
	"frame,surface,pass,kind,width,height,colors,has_depth,label,gpu_ms,draw_calls"

Test(table, has_a_few_frames_a_second_unasked) {
	struct capture capture = play(LIST(STEPS, "glx", "150", "ds"), NULL);
	cr_expect(strstr(read_file("log.passes.csv"), HEADER "\n"));
	cr_expect(!table_has(&capture.log, "slowed"));
	cr_assert_geq(capture.passes.rows, 2);
	double last_s = -1;
	for (size_t row = 0; row < capture.passes.rows; row++) {
		size_t frame =
			(size_t)table_number(&capture.passes, row, "frame");
		double began_s =
			table_number(&capture.log, frame - 2, "time_s");
		cr_expect_geq(began_s - last_s, 0.2499);
		last_s = began_s;
		cr_expect_str_eq(table_text(&capture.passes, row, "gpu_ms"),
			table_text(&capture.log, frame - 1, "gpu_ms"));
	}
}

/* After its first two samples, a game of 50 passes gets 80 frames of rest. */
Test(table, has_fewer_frames_unasked_if_they_have_many_passes) {
	struct capture capture = play(
		LIST(STEPS, "glx", "80", format("%sssss", repeat("1d2d", 25))),
		NULL);
	cr_assert_geq(capture.passes.rows, 2 * 50);
	for (size_t row = 2 * 50; row < capture.passes.rows; row += 50) {
		double frame = table_number(&capture.passes, row, "frame");
		double before = table_number(&capture.passes, row - 1, "frame");
		double rest_s = table_number(&capture.log, (size_t)frame - 2,
					"time_s") -
			table_number(
				&capture.log, (size_t)before - 2, "time_s");
		cr_expect_geq(rest_s, 1.33);
	}
}

Test(table, has_every_nth_frame_with_the_columns_that_can_be_cut) {
	struct capture capture = play(LIST(STEPS, "glx", "10", "1d0dd"),
		LIST("GPUPROF_PASSES=4",
			"GPUPROF_COUNTERS=upload_ms,vertices,twice=vertices*2,rate=vertices/frame_ms"));
	cr_expect(strstr(
		read_file("log.passes.csv"), HEADER ",vertices,twice\n"));
	cr_expect_eq(capture.passes.rows, 4);
	cr_expect_eq(table_filled(&capture.passes, "gpu_ms"), 4);
	expect_cells(&capture.passes, 4, "twice", "6.000|12.000|");
	expect_cells(&capture.passes, 8, "twice", "6.000|12.000|");
	for (size_t row = 1; row < capture.log.rows; row++) {
		cr_expect_eq(table_number(&capture.log, row, "vertices"), 9);
		cr_expect_eq(table_number(&capture.log, row, "slowed"), 0);
	}
}

Test(table, is_not_made_with_0) {
	run_profiled((struct launch){.argv = LIST(GPUPROF, "run", "--passes",
					     "0", STEPS, "glx", "3", "d")});
	cr_expect(file_exists("log.csv") && !file_exists("log.passes.csv"));
}

Test(table, a_bad_period_is_named) {
	struct capture capture =
		play(LIST(STEPS, "glx", "3", "d"), LIST("GPUPROF_PASSES=2.5"));
	cr_expect(strstr(capture.run.err, "ignoring GPUPROF_PASSES='2.5'"));
	struct run refused = run((struct launch){
		.argv = LIST(GPUPROF, "run", "--passes", "2.5", "true")});
	cr_expect_eq(refused.status, 2);
	cr_expect(strstr(refused.err, "'2.5' is not a whole number"), "%s",
		refused.err);
}

Test(table, survives_a_kill) {
	struct run killed = run((struct launch){
		.argv = LIST(STEPS, "glx", "5", "d", "1d0d", "1d0d", "Fq", "K"),
		.env = LIST(EVERY_FRAME),
		.preload = SHIM});
	cr_assert_eq(killed.status, 128 + SIGKILL);
	struct table passes = table_read("log.passes.csv");
	cr_expect_eq(table_filled(&passes, "gpu_ms"), 4);
}

Test(table, moves_aside_with_its_log) {
	play(LIST(STEPS, "glx", "2", "d"), LIST(EVERY_FRAME));
	struct capture second =
		play(LIST(STEPS, "glx", "2", "dd"), LIST(EVERY_FRAME));
	struct table first = table_read("log.1.passes.csv");
	expect_cells(&first, 2, "draw_calls", "1|");
	expect_cells(&second.passes, 2, "draw_calls", "2|");
}

Test(table, leaves_someone_elses_file_alone) {
	scratch();
	write_file("log.passes.csv", "mine\n");
	play(LIST(STEPS, "glx", "2", "d"), LIST(EVERY_FRAME));
	cr_expect_str_eq(read_file("log.passes.csv"), "mine\n");
	cr_expect_eq(table_read("log.csv.gpuprof-1.passes.csv").rows, 1);
}

Test(table, shares_the_size_limit_and_ends_at_the_same_frame) {
	struct capture capture = play(LIST(STEPS, "glx", "100", "1d2d3d0d"),
		LIST(EVERY_FRAME, "GPUPROF_MAX_MB=0.01"));
	size_t size = strlen(read_file("log.csv")) +
		strlen(read_file("log.passes.csv")) +
		strlen(read_file("log.events.csv"));
	cr_expect(size <= 10485 && size > 9000, "%zu bytes", size);
	cr_expect_eq(capture.passes.rows, 4 * (capture.log.rows - 1));
}

Test(table, is_held_with_its_log) {
	struct capture capture = play(LIST(STEPS, "glx", "5", "d"),
		LIST(EVERY_FRAME, "GPUPROF_HOLD=1", "GPUPROF_OVERLAY=1"));
	cr_expect_eq(capture.passes.rows, 0);
}
