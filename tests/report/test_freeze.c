#include <signal.h>

#include "counters/util/clock.h"
#include "tests/report/commands.h"

#define FREEZE BUILD_DIR "/tests/report/freeze"
#define NOTED "\"unended_frame\": {"

Test(freeze, outlives_a_kill_and_shows_everywhere) {
	run_profiled((struct launch){.argv = LIST(FREEZE, "f"),
		.env = LIST("GPUPROF_OUTPUT=whole.csv")});
	int64_t started_ns = gp_now_ns();
	struct run game = run_start(
		(struct launch){.argv = LIST(FREEZE, "fw"), .preload = SHIM});
	await_text("log.json", NOTED);
	EXPECT_IN(COMMAND("top", "--once", "-p", format("%d", game.pid)).out,
		" s, in frame 31");
	run_kill(&game);
	double most_s = gp_ns_to_ms(gp_now_ns() - started_ns) / 1e3;

	struct json_object *report = REPORT("log.csv");
	struct json_object *last = json_at(report,
		format("/episodes/%zu", length_at(report, "/episodes") - 1));
	cr_expect_str_eq(text_at(last, "/kind"), "freeze");
	cr_expect_str_eq(text_at(last, "/ended"), "false");
	expect_number(last, "/from_frame", 31);
	cr_expect_geq(number_at(last, "/duration_s"), 1);
	cr_expect_leq(number_at(last, "/duration_s"), most_s);
	EXPECT_IN(unwrapped(COMMAND("report", "log.csv").out),
		"frame 31 never ended");
	EXPECT_IN(COMMAND("top", "log.csv").out, "froze for ");

	struct run ran =
		COMMAND("compare", "--fail-above=1e9", "whole.csv", "log.csv");
	cr_expect_eq(ran.status, 1);
	EXPECT_IN(ran.out, "Slower: the run after (log.csv) froze");
	EXPECT_IN(COMMAND("compare", "log.csv", "log.csv").err,
		"the run before (log.csv) froze");
}

Test(freeze, shows_in_the_summary_of_run) {
	struct run ran = run_start((struct launch){
		.argv = LIST(GPUPROF, "run", "-o", "log.csv", FREEZE, "fw")});
	await_text("log.json", NOTED);
	char *pid = strstr(read_file("log.json"), "\"pid\": ");
	kill(atoi(pid + strlen("\"pid\": ")), SIGKILL);
	run_wait(&ran);
	EXPECT_IN(unwrapped(ran.err), "frame 31 never ended");
}

Test(freeze, is_forgotten_once_the_frame_ends_or_the_game_exits) {
	struct run game = run_start(
		(struct launch){.argv = LIST(FREEZE, "fwfw"), .preload = SHIM});
	await_text("log.json", "\"frame\": 31, \"from_s\"");
	write_file("go", "");
	await_text("log.json", "\"frame\": 61, \"from_s\"");
	write_file("go", "");
	run_wait(&game);
	EXPECT_IN(read_file("log.json"), "\"unended_frame\": null");
	const char *text = unwrapped(COMMAND("report", "--all", "log.csv").out);
	EXPECT_IN(text, "frame 31: the game froze for");
	cr_expect_null(strstr(text, "never ended"));
}

Test(freeze, needs_a_window_and_a_log_that_records) {
	const char *cases[][3] = {
		{"fcw", "GPUPROF_OUTPUT=0.csv", "GPUPROF_HOLD=0"},
		{"fw", "GPUPROF_OUTPUT=1.csv", "GPUPROF_HOLD=1"},
		{"fw", "GPUPROF_OUTPUT=2.csv", "GPUPROF_DURATION=0.5"},
		{"fw", "GPUPROF_OUTPUT=3.csv", "GPUPROF_HOLD=0"},
	};
	struct run games[4];
	for (size_t i = 0; i < 4; i++) {
		games[i] = run_start((struct launch){
			.argv = LIST(FREEZE, cases[i][0]),
			.env = LIST(cases[i][1], cases[i][2]),
			.preload = SHIM,
		});
		await_text(games[i].out_path, "waiting");
	}
	/* The last to stop is a true freeze, so the others have had time. */
	await_text("3.json", NOTED);
	for (size_t i = 0; i < 4; i++) {
		run_kill(&games[i]);
		cr_expect_eq(
			occurrences(read_file(format("%zu.json", i)), NOTED),
			i == 3, "case %zu", i);
	}
}
