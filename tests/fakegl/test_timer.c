#include <criterion/criterion.h>

#include "tests/fakegl/launch.h"
#include "tests/support/outcome.h"

#define TIMER "GPUPROF_COUNTERS=gpu_ms"

Test(timer, late_results_join_their_frames) {
	struct run ended;
	struct table log = play(
		LIST(FAKE_GAME, "10"), LIST(TIMER, "FAKEGL_LAG=3"), &ended);
	expect_column(&log, "gpu_ms", 1, ".xxxxxxxxx");
	cr_expect_str_empty(ended.out);
}

/* The GPU runs dry in frame 3. In frame 9 it has 30 ms of older work left. */
Test(timer, a_span_in_which_the_gpu_waited_for_the_game_is_empty) {
	struct run ended = run_profiled((struct launch){
		.argv = LIST(FAKE_GAME, "10", "dawdle@3", "dawdle@9"),
		.env = LIST(
			TIMER, "FAKEGL_DRIVER=intel", "FAKEGL_CLOCK_RUNS=1"),
		.preload = STEADY_CLOCK,
	});
	struct table log = table_read("log.csv");
	expect_column(&log, "gpu_ms", 1, ".x.xxxxxxx");
	cr_expect_eq(occurrences(ended.err, "idle time"), 1, "%s", ended.err);
}

/* Frames 6 and 7 are waiting for their results. */
static struct run freeze_in_frame_8(void) {
	struct run game = run_start(
		(struct launch){.argv = LIST(FAKE_GAME, "10", "freeze@8"),
			.env = LIST(TIMER, "FAKEGL_LAG=2"),
			.preload = SHIM});
	await_text("log.json", "\\u000a7,1,");
	return game;
}

static double frames_in(const char *log) {
	return number_at(json_of(COMMAND("report", "--json", log)), "/frames");
}

Test(timer, frames_that_wait_in_a_freeze_outlive_a_kill) {
	struct run game = freeze_in_frame_8();
	run_kill(&game);
	cr_expect_eq(table_read("log.csv").rows, 5);
	cr_expect_eq(frames_in("log.csv"), 7);

	write_file("log.csv", "frame_ms;frame\n2,5;4\n2,5;5\n");
	cr_expect_eq(frames_in("log.csv"), 4);
	write_file("log.csv", "frame,frame_ms\n3,2.5\n4,2.5\n");
	cr_expect_eq(frames_in("log.csv"), 2);
}

Test(timer, frames_that_wait_in_a_freeze_get_their_results_after_it) {
	struct run game = freeze_in_frame_8();
	char *frozen = read_file("log.json");
	write_file("go", "");
	run_wait(&game);
	struct table log = table_read("log.csv");
	expect_column(&log, "gpu_ms", 1, ".xxxxxxxxx");
	EXPECT_IN(read_file("log.json"), "\"waiting_rows\": null");

	write_file("log.json", frozen);
	cr_expect_eq(frames_in("log.csv"), 10);
}

/* A question may make a threaded driver wait. This one gives an error. */
Test(timer, a_driver_that_gets_no_passes_is_not_asked_about_textures) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "4", "texture@1", "texture@3"),
		LIST(TIMER), &ended);
	cr_expect_eq(log.rows, 4);
	cr_expect_str_empty(ended.out);
}

Test(timer, a_36_bit_clock_wraps_unnoticed) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "8"),
		LIST(TIMER, "FAKEGL_TIMER_BITS=36"), &ended);
	expect_column(&log, "gpu_ms", 1, ".xxxxxxx");
}

Test(timer, a_clock_of_no_bits_is_explained) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "4"),
		LIST(TIMER, "FAKEGL_TIMER_BITS=0"), &ended);
	cr_expect_eq(log.rows, 4);
	cr_expect(!table_has(&log, "gpu_ms"));
	cr_expect_eq(
		occurrences(ended.err, "no timestamps"), 1, "%s", ended.err);
}

Test(timer, the_game_sees_a_disjoint_event_that_we_read_first) {
	struct run ended;
	struct table log = play(
		LIST(FAKE_GAME, "10", "disjoint@3", "disjoint@7", "disjoint@8"),
		LIST(TIMER, "FAKEGL_DISJOINT_FRAME=5"), &ended);
	expect_column(&log, "gpu_ms", 1, ".xxx.xxxxx");
	cr_expect_str_eq(ended.out,
		"frame 3: disjoint 0\nframe 7: disjoint 1\nframe 8: disjoint 0\n");
}

Test(timer, we_see_a_disjoint_event_that_the_game_reads_first) {
	struct run ended;
	struct table log =
		play(LIST(FAKE_GAME, "10", "disjoint@5", "disjoint@6"),
			LIST(TIMER, "FAKEGL_DISJOINT_FRAME=5"), &ended);
	expect_column(&log, "gpu_ms", 1, ".xxx.xxxxx");
	cr_expect_str_eq(
		ended.out, "frame 5: disjoint 1\nframe 6: disjoint 0\n");
}

Test(timer, a_disjoint_event_empties_every_frame_in_flight) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "10"),
		LIST(TIMER, "FAKEGL_DISJOINT_FRAME=6", "FAKEGL_LAG=2"), &ended);
	expect_column(&log, "gpu_ms", 1, ".xx...xxxx");
}

Test(timer, a_lost_context_gives_no_times) {
	struct run ended;
	struct table log = play(LIST(FAKE_GAME, "10"),
		LIST(TIMER, "FAKEGL_LOST_FRAME=7", "FAKEGL_LAG=1"), &ended);
	expect_column(&log, "gpu_ms", 1, ".xxx......");
}

/* The driver ends the game if a query is polled before its frame is over. */
Test(timer, passes_wait_for_the_fence_and_heed_a_disjoint_event) {
	struct run ended;
	play(LIST(FAKE_GAME, "10"),
		LIST(TIMER, "GPUPROF_PASSES=1", "FAKEGL_DISJOINT_FRAME=6",
			"FAKEGL_LAG=2"),
		&ended);
	struct table passes = table_read("log.passes.csv");
	cr_assert_eq(passes.rows, 9);
	for (size_t frame = 2; frame <= 10; frame++) {
		bool is_spoilt = frame >= 4 && frame <= 6;
		cr_expect_str_eq(table_text(&passes, frame - 2, "gpu_ms"),
			is_spoilt ? "" : format("%zu.000", frame));
	}
}
