/* Nothing measured is lost, whatever the game or the disk does. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/run.h"
#include "tests/support/table.h"

#define UNRULY BUILD_DIR "/tests/shim/unruly"
#define NO_RENDERING "GALLIUM_NOOP=1"

/* The number of rows, which must count from 1 with none missing or doubled. */
static size_t whole_rows(const char *path) {
	struct table log = table_read(path);
	size_t row = 0;
	while (row < log.rows &&
		table_number(&log, row, "frame") == (double)row + 1) {
		row++;
	}
	cr_assert_eq(row, log.rows, "row %zu of %s is out of order", row, path);
	return log.rows;
}

Test(losses, a_sudden_end_loses_no_finished_frame) {
	static const struct {
		const char *step;
		int status;
	} ends[] = {{"kill", 128 + SIGKILL}, {"crash", 128 + SIGSEGV},
		{"_exit", 0}};
	for (size_t i = 0; i < 3; i++) {
		struct run game = run((struct launch){
			.argv = LIST(UNRULY, "30", "pause", ends[i].step),
			.env = LIST(format("GPUPROF_OUTPUT=%zu.csv", i)),
			.preload = SHIM,
		});
		cr_expect_eq(game.status, ends[i].status);
		cr_expect_geq(whole_rows(format("%zu.csv", i)), 29, "%s",
			ends[i].step);
		cr_expect(file_exists(format("%zu.json", i)));
	}
}

Test(losses, ctrl_c_ends_the_game_with_whole_rows) {
	struct run game = run_start((struct launch){
		.argv = LIST(UNRULY, "play-on"), .preload = SHIM});
	await_text("log.csv", "\n100,");
	kill(game.pid, SIGINT);
	run_wait(&game);
	cr_expect_eq(game.status, 128 + SIGINT);
	cr_expect_geq(whole_rows("log.csv"), 100);
}

Test(losses, exit_from_a_signal_handler_is_prompt_and_clean) {
	struct run game = run_start((struct launch){
		.argv = LIST(UNRULY, "quit-on-sigterm", "20", "await-test"),
		.preload = SHIM});
	await_text("waiting", "");
	kill(game.pid, SIGTERM);
	run_wait(&game);
	cr_expect_eq(game.status, 7);
	cr_expect_eq(whole_rows("log.csv"), 20);
}

Test(losses, frames_drawn_by_an_exit_handler_are_logged) {
	run_profiled((struct launch){
		.argv = LIST(UNRULY, "0", "draw-at-exit", "10")});
	cr_expect_eq(whole_rows("log.csv"), 13);
}

/* The child's Mesa joins threads that are gone, and TSan waits for ever. */
Test(losses, a_forked_child_writes_none_of_its_parents_rows,
	.disabled = UNDER_TSAN) {
	struct run game = run_profiled((struct launch){
		.argv = LIST(UNRULY, "10", "fork", "10", "fork", "10"),
		.env = LIST(NO_RENDERING, "LP_NUM_THREADS=0",
			"MESA_SHADER_CACHE_DISABLE=true")});
	cr_expect_eq(whole_rows("log.csv"), 30);
	cr_expect_str_empty(game.err);
}

Test(losses, exec_keeps_the_first_programs_log) {
	run_profiled((struct launch){
		.argv = LIST(UNRULY, "10", "pause", "chdir", "exec", "20")});
	cr_expect_geq(whole_rows("log.1.csv"), 9);
	cr_expect_eq(whole_rows("log.csv"), 20);
}

Test(losses, a_relative_path_means_where_the_user_started) {
	const char *launcher =
		"mkdir -p game && cd game && " UNRULY " chdir 5; true";
	run_profiled((struct launch){.argv = LIST("sh", "-c", launcher)});
	cr_expect_eq(whole_rows("log.csv"), 5);
	run_profiled((struct launch){.argv = LIST("bash", "-c", launcher),
		.env = LIST("GPUPROF_OUTPUT=bash.csv")});
	cr_expect_eq(whole_rows("bash.csv"), 5);

	run_profiled((struct launch){.argv = LIST(UNRULY, "chdir", "5"),
		.env = LIST("GPUPROF_OUTPUT")});
	glob_t logs;
	cr_expect_eq(glob("gpuprof-unruly-*.csv", 0, NULL, &logs), 0);
}

Test(losses, a_game_that_takes_every_descriptor_gets_no_row_in_its_file) {
	run_profiled((struct launch){
		.argv = LIST(UNRULY, "10", "pause", "replace-descriptors", "10",
			"pause", "check-descriptors", "10")});
	cr_expect_str_empty(read_file("own.txt"));
	cr_expect_eq(whole_rows("log.csv"), 30);
}

Test(losses, games_that_start_together_each_get_a_log) {
	struct run games[3];
	for (size_t i = 0; i < 3; i++) {
		games[i] = run_start((struct launch){
			.argv = LIST(UNRULY, "play-on"), .preload = SHIM});
	}
	char *paths[3];
	size_t plain_names = 0;
	await_text("log.json", "dropped_rows");
	for (size_t i = 0; i < 3; i++) {
		bool first = strstr(read_file("log.json"),
			format("\"pid\": %d,", games[i].pid));
		paths[i] =
			first ? "log.csv" : format("log-%d.csv", games[i].pid);
		plain_names += first;
		await_text(paths[i], "\n20,");
	}
	for (size_t i = 0; i < 3; i++) {
		run_kill(&games[i]);
		cr_expect_geq(whole_rows(paths[i]), 20);
	}
	cr_expect_eq(plain_names, 1);
	cr_expect_not(file_exists("log.1.csv"));
}

Test(losses, a_full_disk_gets_one_message_and_ends_on_a_whole_row) {
	struct run game = run_profiled(
		(struct launch){.argv = LIST(UNRULY, "200", "pause", "200"),
			.preload = BUILD_DIR "/tests/shim/libsmall_disk.so"});
	cr_expect_eq(occurrences(game.err, "gpuprof: "), 1, "%s", game.err);
	cr_expect(strstr(game.err, "No space left on device"));
	cr_expect_gt(whole_rows("log.csv"), 10);
	cr_expect(strstr(read_file("log.json"), "No space left on device"));

	game = run_profiled((struct launch){.argv = LIST(UNRULY, "20"),
		.env = LIST("GPUPROF_OUTPUT=/dev/full")});
	cr_expect_eq(occurrences(game.err, "No space left on device"), 1);
}

Test(losses, a_pipe_that_closes_does_not_kill_the_game) {
	mkfifo(format("%s/pipe", scratch()), 0600);
	struct run reader = run_start(
		(struct launch){.argv = LIST("head", "-n", "2", "pipe")});
	struct run game =
		run_start((struct launch){.argv = LIST(UNRULY, "play-on"),
			.env = LIST("GPUPROF_OUTPUT=pipe"),
			.preload = SHIM});
	run_wait(&reader);
	await_text(game.err_path, "Broken pipe");
	kill(game.pid, SIGTERM);
	run_wait(&game);
	cr_expect_eq(game.status, 128 + SIGTERM);
}

static long dropped_rows(const struct run *game) {
	const char *message = strstr(game->err, "gpuprof: dropped ");
	cr_assert(message, "%s", game->err);
	return strtol(message + strlen("gpuprof: dropped "), NULL, 10);
}

static long growth_kib(const struct run *game) {
	long before = 0, after = 0;
	cr_assert_eq(sscanf(game->out, "%ld %ld", &before, &after), 2);
	return after - before;
}

Test(losses, a_stuck_pipe_drops_rows_and_says_how_many) {
	mkfifo(format("%s/pipe", scratch()), 0600);
	int pipe = open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct run game = run_profiled((struct launch){
		.argv = LIST(UNRULY, "100", "memory", "99900", "memory"),
		.env = LIST("GPUPROF_OUTPUT=pipe", NO_RENDERING),
	});
	static char text[1 << 20];
	cr_assert_gt(read(pipe, text, sizeof(text) - 1), 0);
	write_file("read.csv", text);
	cr_expect_eq(whole_rows("read.csv") + dropped_rows(&game), 100000);
	cr_expect(SANITIZED || growth_kib(&game) < 18 * 1024, "%s", game.out);
}

Test(losses, a_pipe_that_nobody_opens_lets_the_game_end) {
	mkfifo(format("%s/pipe", scratch()), 0600);
	struct run game =
		run_profiled((struct launch){.argv = LIST(UNRULY, "25"),
			.env = LIST("GPUPROF_OUTPUT=pipe")});
	cr_expect_eq(dropped_rows(&game), 25);
}

/* A sanitizer's own memory hides ours. */
Test(losses, a_million_frames_leave_memory_flat, .disabled = SANITIZED) {
	struct run game = run_profiled((struct launch){
		.argv = LIST(UNRULY, "100000", "memory", "900000", "memory"),
		.env = LIST(NO_RENDERING),
		.timeout_s = 400,
	});
	/* A leak of 4 bytes a frame is more; a backlog of rows is less. */
	cr_expect_lt(growth_kib(&game), 3000, "%s", game.out);
	cr_expect_str_eq(
		run((struct launch){.argv = LIST("wc", "-l", "log.csv")}).out,
		"1000001 log.csv\n");
}

/* To keep all 100,000 frames would take over 15 MB. */
Test(losses, kept_frames_leave_memory_flat, .disabled = SANITIZED) {
	struct run game = run_profiled((struct launch){
		.argv = LIST(UNRULY, "10000", "memory", "100000", "memory"),
		.env = LIST(NO_RENDERING, "GPUPROF_KEEP=0.05"),
	});
	cr_expect_lt(growth_kib(&game), 7000, "%s", game.out);
	cr_expect_eq(whole_rows("log.csv"), 0);
}

Test(losses, a_thousand_contexts_leave_memory_flat, .disabled = SANITIZED) {
	struct launch launch = {
		.argv = LIST(UNRULY, "1", "500-contexts", "memory",
			"500-contexts", "memory"),
		.env = LIST(NO_RENDERING),
	};
	struct run alone = run(launch);
	if (alone.status == 128 + SIGSEGV) {
		/* Mesa 25.0's no-op driver crashes when a context ends. */
		launch.env = LIST("LP_NUM_THREADS=0");
		alone = run(launch);
	}
	struct run profiled = run_profiled(launch);
	cr_expect_lt(growth_kib(&profiled) - growth_kib(&alone), 500,
		"%s against %s", profiled.out, alone.out);
	cr_expect_eq(whole_rows("log.csv"), 2001);
}
