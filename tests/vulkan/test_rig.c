/* The real RADV on the rig, where a draw takes exactly 10 microseconds. */
#include <signal.h>

#include "counters/util/clock.h"
#include "tests/vulkan/play.h"

static struct table expect_exact_times(size_t rows) {
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, rows);
	for (size_t row = 1; row < rows; row++) {
		cr_expect_float_eq(table_number(&log, row, "gpu_ms"),
			0.010 * draws_of(&log, row), 1e-9, "row %zu has %s ms",
			row, table_text(&log, row, "gpu_ms"));
	}
	return log;
}

Test(rig, gives_each_frame_its_own_time_without_idle_time) {
	play((struct play){
		.on_rig = true, .options = LIST("frames=60", "gap")});
	struct table log = expect_exact_times(60);
	cr_expect_geq(table_number(&log, 9, "frame_ms"), 50);
	cr_expect_gt(table_filled(&log, "gpu_latency_ms"), 0);
	cr_expect_gt(table_filled(&log, "gpu_busy_ms"), 0);
	cr_expect_gt(table_filled(&log, "gpu_temp_c"), 0);
}

static char *rig_counts(bool bare) {
	struct run ran = play((struct play){
		.on_rig = true,
		.bare = bare,
		.unchecked = true,
		/* Under X, each present of a copied image waits for it. */
		.options = LIST("frames=60", "submit2",
			has_new_mesa() ? "headless" : "x11"),
		.env = LIST("AMDRIG_LAG=3", "AMDRIG_STATS=1"),
	});
	char *counts = strstr(ran.err, "amdrig: submits=");
	cr_assert_not_null(counts, "%s", ran.err);
	counts[strcspn(counts, "\n")] = '\0';
	return counts;
}

Test(rig, adds_no_submit_draw_or_wait_under_lag) {
	char *bare = rig_counts(true);
	cr_expect_str_eq(rig_counts(false), bare);
	expect_exact_times(60);
}

Test(rig, times_a_second_queue_validly) {
	play((struct play){
		.on_rig = true, .options = LIST("frames=40", "compute")});
	expect_exact_times(40);
}

Test(rig, gives_no_row_the_work_of_a_pause, .timeout = 120) {
	struct run game = run_start(launch_of((struct play){.on_rig = true,
		.unchecked = true,
		.options = LIST("frames=1000000", "fast")}));
	const char *pid = format("%d", game.pid);
	await_text("log.csv", "\n5,1,");
	/* It takes a stop that falls within a present. */
	for (int i = 0; i < 8; i++) {
		cr_expect_eq(COMMAND("stop", "--pid", pid).status, 0);
		gp_sleep_ns(20 * GP_NS_PER_MS);
		cr_expect_eq(COMMAND("start", "--pid", pid).status, 0);
		gp_sleep_ns(20 * GP_NS_PER_MS);
	}
	size_t wanted = occurrences(read_file("log.csv"), "\n") + 20;
	while (occurrences(read_file("log.csv"), "\n") < wanted) {
		gp_sleep_ns(100 * GP_NS_PER_MS);
	}
	kill(game.pid, SIGKILL);
	run_wait(&game);
	struct table log = table_read("log.csv");
	cr_expect_gt(table_filled(&log, "gpu_ms"), log.rows / 2);
	for (size_t row = 0; row < log.rows; row++) {
		double ms = table_number(&log, row, "gpu_ms");
		cr_expect(isnan(ms) ||
				fabs(ms - 0.010 * draws_of(&log, row)) < 1e-9,
			"row %zu has %f ms", row, ms);
	}
}
