/* gpuprof writes only to what is its own, and tells of what it loses. */
#include <criterion/criterion.h>
#include <json-c/json.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/run.h"
#include "tests/support/table.h"

#define UNRULY BUILD_DIR "/tests/shim/unruly"
#define SAVE "SAVEGAME SAVEGAME SAVEGAME"
/* Other programs use this key too. */
#define LEVEL "{\"format_version\": 7, \"gpu\": \"mine\", \"level\": 1}"

static struct run play(const char *const *argv, const char *setting) {
	return run_profiled(
		(struct launch){.argv = argv, .env = LIST(setting)});
}

static struct run command(const char *const *argv) {
	return run((struct launch){.argv = argv});
}

static struct run start_until_it_waits(const char *const *argv) {
	struct run game =
		run_start((struct launch){.argv = argv, .preload = SHIM});
	await_text("waiting", "");
	return game;
}

static void let_it_finish(struct run *game) {
	remove("waiting");
	run_wait(game);
	cr_expect_eq(game->status, 0, "%s", game->err);
}

static void expect_in(const char *text, const char *part) {
	cr_expect(strstr(text, part), "'%s' is not in:\n%s", part, text);
}

Test(ownership, nothing_goes_to_a_descriptor_that_became_a_save) {
	write_file("save.dat", SAVE);
	play(LIST(UNRULY, "save-as-output", "5"), "GPUPROF_OUTPUT");
	play(LIST(UNRULY, "save-as-output", "5"), "GPUPROF_OUTPUT=/dev/stdout");
	cr_expect_str_eq(read_file("save.dat"), SAVE);
}

Test(ownership, no_message_goes_to_the_x_socket) {
	play(LIST("sh", "-c", "exec " UNRULY " 5 await-log 5 2>&-"),
		"GPUPROF_SYNC=bad");
	cr_expect_eq(table_read("log.csv").rows, 10);
}

Test(ownership, a_pipe_gets_messages_until_it_is_full) {
	expect_in(play(LIST("sh", "-c", UNRULY " 3 2>&1 | cat"),
			  "GPUPROF_SYNC=bad")
			  .out,
		"ignoring GPUPROF_SYNC");
	mkfifo("pipe", 0600);
	play(LIST("sh", "-c", "exec " UNRULY " fill-stderr 5 2<>pipe"),
		"GPUPROF_SYNC=bad");
	cr_expect_eq(table_read("log.csv").rows, 5);
}

Test(ownership, a_dash_is_standard_output_which_the_game_shares) {
	play(LIST("sh", "-c", "exec " UNRULY " 5 pause print 5 >out"),
		"GPUPROF_OUTPUT=-");
	cr_expect_not(file_exists("-"));
	const char *out = read_file("out");
	expect_in(out, "frame,surface,");
	expect_in(out, "word\n");
	cr_expect_eq(occurrences(out, "\n"), 12);
}

Test(ownership, a_foreign_json_stays_and_every_command_finds_the_sidecar) {
	write_file("log.json", LEVEL);
	play(LIST(UNRULY, "3"), NULL);
	play(LIST(UNRULY, "4"), NULL);
	cr_expect_str_eq(read_file("log.json"), LEVEL);
	expect_in(command(LIST(GPUPROF, "report", "log.csv")).out, "llvmpipe");
	expect_in(
		command(LIST(GPUPROF, "report", "log.1.csv")).out, "llvmpipe");
	expect_in(command(LIST(GPUPROF, "top", "log.csv")).out, "llvmpipe");

	cr_assert_eq(remove("log.csv.gpuprof-1.json"), 0);
	struct run report = command(LIST(GPUPROF, "report", "log.csv"));
	cr_expect_eq(report.status, 0, "%s", report.err);
	cr_expect_not(strstr(report.out, "mine"));
}

Test(ownership, a_save_that_takes_the_sidecars_name_in_play_survives_a_mark) {
	struct run game = start_until_it_waits(
		LIST(UNRULY, "5", "await-log", "await-test", "5"));
	await_text("log.json", "dropped_rows");
	write_file("log.json", LEVEL);
	cr_expect_eq(command(LIST(GPUPROF, "mark", "-p", format("%d", game.pid),
				     "boss"))
			     .status,
		0);
	let_it_finish(&game);
	cr_expect_str_eq(read_file("log.json"), LEVEL);
	expect_in(command(LIST(GPUPROF, "report", "log.csv")).out, "boss");
}

Test(ownership, a_foreign_file_under_the_logs_name_stays) {
	write_file("log.csv", SAVE);
	struct run game = play(LIST(UNRULY, "3"), NULL);
	cr_expect_str_eq(read_file("log.csv"), SAVE);
	char *log = format("log-%d.csv", game.pid);
	cr_expect_eq(table_read(log).rows, 3);
	expect_in(game.err, log);
	expect_in(game.err, "not a log that gpuprof wrote");
}

Test(ownership, logs_that_differ_by_the_ending_keep_their_own_sidecars) {
	play(LIST(UNRULY, "3"), NULL);
	const char *sidecar = read_file("log.json");
	play(LIST(UNRULY, "4"), "GPUPROF_OUTPUT=log");
	cr_expect_str_eq(read_file("log.json"), sidecar);
}

Test(ownership, no_command_writes_over_another_captures_sidecar) {
	play(LIST(UNRULY, "3"), NULL);
	play(LIST(UNRULY, "3"), NULL);
	const char *sidecar = read_file("log.json");
	cr_expect_eq(command(LIST(GPUPROF, "report", "--html", "log.json",
				     "log.1.csv"))
			     .status,
		2);
	expect_in(command(LIST(GPUPROF, "export", "--to", "perfetto", "-o",
				  "log.json", "log.1.csv"))
			  .err,
		"part of a capture");
	cr_expect_str_eq(read_file("log.json"), sidecar);
}

Test(ownership, no_page_is_written_over_another_tools_log) {
	static const char log[] = "fps,frametime,elapsed\n50,20,20000000\n";
	write_file("a.csv", log);
	write_file("b.csv", log);
	expect_in(command(LIST(GPUPROF, "report", "--html", "a.csv", "b.csv"))
			  .err,
		"a.csv is a log");
	cr_expect_str_eq(read_file("a.csv"), log);
}

Test(ownership, a_game_that_looks_at_its_log_keeps_it) {
	struct run game = start_until_it_waits(LIST(
		UNRULY, "5", "await-log", "peek-at-log", "await-test", "5"));
	struct run second = play(LIST(UNRULY, "3"), NULL);
	let_it_finish(&game);
	cr_expect_eq(table_read("log.csv").rows, 10);
	cr_expect_eq(table_read(format("log-%d.csv", second.pid)).rows, 3);
}

Test(ownership, a_log_deleted_in_play_is_reported) {
	struct run game = start_until_it_waits(
		LIST(UNRULY, "5", "await-log", "await-test", "5"));
	remove("log.csv");
	let_it_finish(&game);
	cr_expect_eq(occurrences(game.err, "log.csv was deleted"), 1);
	expect_in(command(LIST(GPUPROF, "report", "log.csv")).err,
		"was deleted while the game ran");
}

Test(ownership, no_row_is_added_to_a_save_that_took_the_logs_name) {
	struct run game = start_until_it_waits(
		LIST(UNRULY, "1", "await-log", "await-test", "5"));
	await_text("log.csv", "\n1,");
	write_file("log.csv", SAVE);
	let_it_finish(&game);
	cr_expect_str_eq(read_file("log.csv"), SAVE);
	expect_in(game.err, "changed by another program");
}

Test(ownership, a_capture_that_is_renamed_in_play_goes_on) {
	struct run game = start_until_it_waits(
		LIST(UNRULY, "5", "await-log", "await-test", "5"));
	await_text("log.json", "dropped_rows");
	rename("log.csv", "kept.csv");
	rename("log.json", "kept.json");
	command(LIST(GPUPROF, "mark", "-p", format("%d", game.pid), "boss"));
	let_it_finish(&game);
	cr_expect_eq(table_read("kept.csv").rows, 10);
	expect_in(read_file("kept.json"), "boss");
	cr_expect_not(file_exists("log.json"));
}

Test(ownership, a_log_cut_by_the_size_limit_is_reported) {
	play(LIST(UNRULY, "200"), "GPUPROF_MAX_MB=0.005");
	expect_in(
		command(LIST(GPUPROF, "report", "log.csv")).out, "size limit");
	expect_in(command(LIST(GPUPROF, "compare", "log.csv", "log.csv")).err,
		"size limit");
}

Test(ownership, a_column_that_stays_empty_says_why_once) {
	struct run game = play(LIST(UNRULY, "30", "second", "second", "30"),
		"GPUPROF_COUNTERS=draw_calls,never=1/(frame-frame)");
	cr_expect_eq(occurrences(game.err, "gpuprof: "), 1, "%s", game.err);
	expect_in(game.err, "never stayed empty");
	const char *report = command(LIST(GPUPROF, "report", "log.csv")).out;
	cr_expect_eq(occurrences(report, "No frame has a value for"), 1);
	expect_in(report, "value for never");
}

/* For a moment, an open takes the number that the game would get next. */
Test(ownership, no_file_is_opened_in_play) {
	struct run game = start_until_it_waits(
		LIST(UNRULY, "5", "await-log", "await-test", "5"));
	await_text("log.json", "dropped_rows");
	int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	cr_assert(inotify_add_watch(watch, "log.json", IN_OPEN) >= 0 &&
		inotify_add_watch(watch, "log.csv", IN_OPEN) >= 0);
	cr_expect_eq(command(LIST(GPUPROF, "mark", "-p", format("%d", game.pid),
				     "boss"))
			     .status,
		0);
	let_it_finish(&game);
	char events[256];
	cr_expect_eq(read(watch, events, sizeof(events)), -1);
}

static long bytes_written(pid_t pid) {
	long bytes = -1;
	const char *line =
		strstr(read_file(format("/proc/%d/io", pid)), "wchar:");
	cr_assert(line && sscanf(line, "wchar: %ld", &bytes) == 1);
	return bytes;
}

Test(ownership, a_late_mark_costs_no_more_than_an_early_one) {
	struct run game = start_until_it_waits(
		LIST(UNRULY, "1", "await-log", "await-test", "1"));
	await_text("log.csv", "\n1,");
	/* The cheapest, since a waiting game's sidecar is updated too. */
	long late_cost = LONG_MAX;
	for (int i = 0; i < 20; i++) {
		long before = bytes_written(game.pid);
		const char *label = format("%0200d", i);
		command(LIST(
			GPUPROF, "mark", "-p", format("%d", game.pid), label));
		await_text("log.json", label);
		long cost = bytes_written(game.pid) - before;
		late_cost = i >= 10 && cost > 0 && cost < late_cost ? cost
								    : late_cost;
	}
	/* Writing all the labels each time would take more than this. */
	cr_expect_lt(late_cost, 200 * 10, "%ld bytes", late_cost);
	let_it_finish(&game);
	struct json_object *marks = json_object_object_get(
		json_object_from_file("log.json"), "marks");
	cr_assert(marks && json_object_array_length(marks) == 20);
	for (int i = 0; i < 20; i++) {
		struct json_object *mark = json_object_array_get_idx(marks, i);
		cr_expect_str_eq(json_object_get_string(
					 json_object_object_get(mark, "label")),
			format("%0200d", i));
		cr_expect_eq(json_object_get_int(
				     json_object_object_get(mark, "frame")),
			2);
	}
}
