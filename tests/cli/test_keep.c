/* --keep: the last seconds wait in memory for a start. */
#include <criterion/criterion.h>

#include "counters/util/clock.h"
#include "tests/support/run.h"
#include "tests/support/table.h"

#define KEEP_S 0.4

static struct run start_game(double keep_s, const char *setting) {
	struct run game = run_start(
		(struct launch){LIST(GAME("triangles"), "glx", "1000000", "5"),
			LIST(format("GPUPROF_KEEP=%g", keep_s),
				"GPUPROF_PASSES=1", setting),
			.preload = SHIM});
	await_text("/proc/net/unix", format("/%d/", game.pid));
	return game;
}

static void ask(const struct run *game, const char *command) {
	struct run asked = run((struct launch){
		LIST(GPUPROF, command, "--pid", format("%d", game->pid))});
	cr_assert_eq(asked.status, 0, "%s", asked.err);
}

static struct table end_game(struct run *game) {
	await_text("log.csv", ",1,");
	run_kill(game);
	return table_read("log.csv");
}

/* With so short a duration, all that is logged came before the start. */
Test(keep, a_start_logs_the_last_seconds_first) {
	struct run game = start_game(KEEP_S, "GPUPROF_DURATION=0.000001");
	gp_sleep_ns(2 * GP_NS_PER_S);
	cr_expect_eq(table_read("log.csv").rows, 0);
	ask(&game, "start");
	struct table log = end_game(&game);

	double span_s = table_number(&log, log.rows - 1, "time_s") -
		table_number(&log, 0, "time_s");
	cr_expect_gt(span_s + table_number(&log, 0, "frame_ms") / 1e3, KEEP_S);
	cr_expect_lt(span_s, KEEP_S + 1);
	double first = table_number(&log, 0, "frame");
	cr_expect_gt(first, 1);
	for (size_t row = 0; row < log.rows; row++) {
		cr_assert_eq(table_number(&log, row, "frame"), first + row);
		cr_assert_eq(table_number(&log, row, "draw_calls"),
			(size_t)(first + row) % 97);
	}
	/* Those frames that draw have one pass each. */
	struct table passes = table_read("log.passes.csv");
	cr_assert_gt(passes.rows, 0);
	cr_expect_leq(table_number(&passes, 0, "frame") - first, 1);
	for (size_t row = 0; row < passes.rows; row++) {
		double frame = table_number(&passes, row, "frame");
		cr_assert(frame >= first && frame < first + log.rows);
		cr_assert_eq(table_number(&passes, row, "draw_calls"),
			(size_t)frame % 97);
	}
}

Test(keep, goes_on_after_a_stop_and_logs_no_frame_twice) {
	struct run game = start_game(600, NULL);
	for (int i = 0; i < 3; i++) {
		ask(&game, "start");
		ask(&game, "stop");
		gp_sleep_ns(50 * GP_NS_PER_MS);
	}
	size_t rows = occurrences(read_file("log.csv"), "\n");
	ask(&game, "start");
	await_text("log.csv", format("\n%zu,1,", rows + 20));
	struct table log = end_game(&game);
	cr_assert_gt(log.rows, 0);
	for (size_t row = 0; row < log.rows; row++) {
		cr_assert_eq(table_number(&log, row, "frame"), row + 1);
	}
}
