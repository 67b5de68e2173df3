/* The real RADV on the rig, where a draw takes exactly 10 microseconds. */
#include <stdio.h>
#include <stdlib.h>

#include "counters/util/clock.h"
#include "tests/vulkan/play.h"

/* The first row has no time, and neither has `untimed`. */
static struct table expect_exact_times_but(size_t rows, size_t untimed) {
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, rows);
	for (size_t row = 1; row < rows; row++) {
		double ms = table_number(&log, row, "gpu_ms");
		cr_expect(row == untimed
				? isnan(ms)
				: fabs(ms - 0.010 * draws_of(&log, row)) < 1e-9,
			"row %zu has %f ms", row, ms);
	}
	return log;
}

static struct table expect_exact_times(size_t rows) {
	return expect_exact_times_but(rows, 0);
}

Test(rig, gives_each_frame_its_own_time_without_idle_time) {
	play((struct play){
		.on_rig = true, .options = LIST("frames=60", "gap")});
	struct table log = expect_exact_times(60);
	cr_expect_geq(table_number(&log, 9, "frame_ms"), 50);
}

static struct run start_endless_game(const char *option) {
	struct run game = run_start(launch_of((struct play){.on_rig = true,
		.unchecked = true,
		.options = LIST("frames=100000000", option)}));
	await_text("log.csv", "\n5,1,");
	return game;
}

/* A running game's last line may be cut short. */
static bool has_cell_in(const char *column) {
	char *text = read_file("log.csv");
	strrchr(text, '\n')[1] = '\0';
	write_file("so-far.csv", text);
	struct table log = table_read("so-far.csv");
	return table_filled(&log, column) > 0;
}

Test(rig, has_latency_and_the_kernels_figures, .timeout = 120) {
	struct run game = start_endless_game("pace=5");
	while (!has_cell_in("gpu_latency_ms") || !has_cell_in("gpu_busy_ms") ||
		!has_cell_in("gpu_temp_c")) {
		gp_sleep_ns(200 * GP_NS_PER_MS);
	}
	run_kill(&game);
}

#define LAG 3
#define LAGGED_FRAMES 60

struct rig_counts {
	unsigned submits, draws, waits, catch_ups;
};

static struct rig_counts count_under_lag(bool bare, const char *setting) {
	struct run ran = play((struct play){
		.on_rig = true,
		.bare = bare,
		.unchecked = true,
		/* Under X, each present of a copied image waits for it. */
		.options = LIST(format("frames=%d", LAGGED_FRAMES), "submit2",
			has_new_mesa() ? "headless" : "x11"),
		.env = LIST(format("AMDRIG_LAG=%d", LAG), "AMDRIG_STATS=1",
			setting),
	});
	const char *line = strstr(ran.err, "amdrig: submits=");
	cr_assert_not_null(line, "%s", ran.err);
	struct rig_counts counts = {0};
	int found = sscanf(line,
		"amdrig: submits=%u draws=%u blocking_waits=%u throttle_waits=%*u catch_ups=%u",
		&counts.submits, &counts.draws, &counts.waits,
		&counts.catch_ups);
	cr_assert_eq(found, 4, "%s", line);
	return counts;
}

/* Returns how many submits the profiler added. */
static unsigned expect_no_added_wait(const char *setting) {
	struct rig_counts bare = count_under_lag(true, NULL);
	struct rig_counts profiled = count_under_lag(false, setting);
	unsigned added = profiled.submits - bare.submits;
	/* RADV may make the overlay's copy with a draw. */
	cr_expect_leq(profiled.draws - bare.draws, added);
	/* The rig catches up with a game that stalls, which saves it waits. */
	cr_expect_leq(profiled.waits, bare.waits + LAG * bare.catch_ups,
		"%u waits, and %u without", profiled.waits, bare.waits);
	expect_exact_times(LAGGED_FRAMES);
	return added;
}

Test(rig, adds_no_submit_draw_or_wait_under_lag) {
	cr_expect_eq(expect_no_added_wait(NULL), 0);
}

Test(rig, the_overlay_adds_its_one_submit_and_no_wait_under_lag) {
	unsigned added = expect_no_added_wait("GPUPROF_OVERLAY=1");
	cr_expect(added > 0 && added <= LAGGED_FRAMES, "%u submits", added);
}

Test(rig, times_a_second_queue_validly) {
	play((struct play){
		.on_rig = true, .options = LIST("frames=40", "compute")});
	expect_exact_times(40);
}

Test(rig, follows_a_window_to_another_queue_while_its_old_swapchain_lasts) {
	play((struct play){.on_rig = true,
		.unchecked = true,
		.options = LIST("compute", "recreate", "aside", "abandon")});
	expect_exact_times_but(20, 6);
}

/* RADV gives a command buffer 0.1 MB, and each batch takes two of ours. */
Test(rig, takes_little_memory_for_a_burst_of_submits_and_gives_it_back) {
	struct run ran = play((struct play){
		.on_rig = true, .options = LIST("frames=200", "burst=600")});
	double mb[3];
	char *rest = ran.err;
	for (size_t i = 0; i < 3; i++) {
		rest = strstr(rest, "MB in use:");
		cr_assert_not_null(rest, "%s", ran.err);
		mb[i] = strtod(strchr(rest, ':') + 1, &rest);
	}
	cr_expect(
		mb[0] < mb[1] && mb[1] < mb[0] + 256 * 0.2 + 4, "%s", ran.err);
	cr_expect_lt(mb[2], mb[0] + 128 * 0.2 + 4, "%s", ran.err);
	expect_exact_times_but(200, 9);
}

Test(rig, gives_no_row_the_work_of_a_pause, .timeout = 120) {
	struct run game = start_endless_game("fast");
	const char *pid = format("%d", game.pid);
	/* It takes a stop that falls within a present. */
	for (int i = 0; i < 8; i++) {
		cr_expect_eq(COMMAND("stop", "--pid", pid).status, 0);
		gp_sleep_ns(20 * GP_NS_PER_MS);
		cr_expect_eq(COMMAND("start", "--pid", pid).status, 0);
		gp_sleep_ns(20 * GP_NS_PER_MS);
	}
	size_t wanted = occurrences(read_file("log.csv"), "\n") + 100;
	while (occurrences(read_file("log.csv"), "\n") < wanted) {
		gp_sleep_ns(100 * GP_NS_PER_MS);
	}
	run_kill(&game);
	struct table log = table_read("log.csv");
	cr_expect_gt(table_filled(&log, "gpu_ms"), log.rows / 2);
	for (size_t row = 0; row < log.rows; row++) {
		double ms = table_number(&log, row, "gpu_ms");
		cr_expect(isnan(ms) ||
				fabs(ms - 0.010 * draws_of(&log, row)) < 1e-9,
			"row %zu has %f ms", row, ms);
	}
}
