#include <pty.h>
#include <unistd.h>

#include "cli/common/progress.h"
#include "cli/run/summary.h"
#include "counters/util/clock.h"
#include "tests/report/commands.h"

Test(report, figures_follow_their_definitions) {
	/* 1 to 250 ms, shuffled: 101 and 250 have no common factor. */
	FILE *log = create_file("log.csv");
	fputs("frame,surface,time_s,frame_ms\n1,1,0.0,\n", log);
	for (int i = 0; i < 250; i++) {
		fprintf(log, "%d,1,%d,%d\n", i + 2, i + 1, i * 101 % 250 + 1);
	}
	fclose(log);
	struct json_object *report = REPORT("log.csv");
	expect_number(report, "/frames", 251);
	expect_number(report, "/duration_s", 250 * 125.5 / 1000);
	expect_number(report, "/frame_ms/mean", 125.5);
	expect_number(report, "/frame_ms/min", 1);
	expect_number(report, "/frame_ms/p50", 125.5);
	expect_number(report, "/frame_ms/p90", 1 + 0.9 * 249);
	expect_number(report, "/frame_ms/p95", 1 + 0.95 * 249);
	expect_number(report, "/frame_ms/p99", 1 + 0.99 * 249);
	expect_number(report, "/frame_ms/p99_9", 1 + 0.999 * 249);
	expect_number(report, "/frame_ms/max", 250);
	expect_number(report, "/fps/average", 1000 / 125.5);
	/* 2.5 frames round up to 248, 249 and 250. */
	expect_number(report, "/fps/low_1_percent", 1000.0 / 249);
	expect_number(report, "/fps/low_0_1_percent", 1000.0 / 250);
}

Test(report, json_has_hitches_counters_and_marks) {
	write_game("quake", "boss");
	struct json_object *report = REPORT("game.csv");
	cr_assert_eq(length_at(report, "/hitches"), 3);
	expect_number(report, "/hitches/1/frame", 100);
	expect_number(report, "/hitches/1/frame_ms", 210);
	expect_number(report, "/hitches/1/time_s", 1 + 0.99 + 0.3);
	cr_expect_str_eq(text_at(report, "/hitches/1/cause"), "shader");
	cr_expect_str_eq(text_at(report, "/hitches/2/cause"), "upload");
	/* All but the three hitches. */
	expect_number(report, "/limited_by_percent/cpu", 100.0 * 196 / 199);

	cr_expect_str_eq(text_at(report, "/counters/4/unit"), "calls");
	expect_number(report, "/counters/4/mean", 100 + 3 * 800 / 200.0);
	cr_expect_str_eq(text_at(report, "/counters/5/unit"), "celsius");
	expect_number(report, "/counters/5/samples", 20);
	expect_number(report, "/counters/5/mean", 60.5);
	expect_number(report, "/counters/5/min", 51);
	cr_expect_null(json_at(report, "/counters/1/correlation"));

	cr_expect_str_eq(
		text_at(report, "/slow_frame_counters/0/name"), "cpu_ms");
	cr_expect_str_eq(
		text_at(report, "/slow_frame_counters/2/name"), "draw_calls");
	/* Of 199 pairs, 3 are (100, 800), (200, 800) and (50, 800) above. */
	expect_number(report, "/slow_frame_counters/2/correlation",
		(199 - 3) * 350 / sqrt(199 * 52500 - 350 * 350) /
			sqrt(3 * 196));
	expect_number(report, "/slow_frame_counters/2/slow_mean", 900);
	expect_number(report, "/slow_frame_counters/2/other_mean", 100);
	cr_expect_str_eq(text_at(report, "/marks/0/label"), "boss");
}

Test(report, terminal_form_leads_with_the_answer_and_fits_a_screen) {
	write_game("quake", "boss");
	struct run ran = COMMAND("report", "game.csv");
	cr_expect_str_empty(ran.err);
	EXPECT_IN(ran.out, "quake: 200 frames in 2.3 s");
	EXPECT_IN(unwrapped(ran.out),
		"Mesa 22 The game ran at 85.0 fps, limited by its own code on the CPU in 98% of frames. "
		"3 hitches cost 350 ms, 15.0% of the time, with 300 ms compiling shaders. "
		"For a smoother game, compile the shaders");
	EXPECT_IN(unwrapped(ran.out),
		"all frames 85.0 6.2 4.8 10.00 61.00 210.00");
	EXPECT_IN(ran.out, "100     2.29   210.0   10.0  shader  200 ms");
	EXPECT_IN(ran.out, "boss");
	EXPECT_IN(unwrapped(ran.out), "gpu_temp_c 60.5");
	cr_expect_null(strstr(ran.out, "in slow frames"));
	EXPECT_IN(COMMAND("report", "--all", "game.csv").out,
		"60.5         51         70  celsius");
	cr_expect_leq(occurrences(ran.out, "\n"), 40);
	for (char *rest = ran.out; rest;) {
		cr_expect_leq(strlen(strsep(&rest, "\n")), 80);
	}
}

Test(report, a_time_range_keeps_the_hitches_of_the_whole) {
	write_game("quake", "boss");
	struct json_object *report =
		REPORT("--from", "2.08", "--until", "2.31", "game.csv");
	expect_number(report, "/frames", 4);
	expect_number(report, "/frame_ms/mean", 240.0 / 4);
	cr_assert_eq(length_at(report, "/hitches"), 1);
	expect_number(report, "/hitches/0/frame", 100);
	expect_number(report, "/hitches/0/time_s", 2.29);
	cr_expect_eq(length_at(report, "/marks"), 0);
	expect_refusal(COMMAND("report", "--from", "9", "game.csv"),
		"runs from 1.000 s to 3.340 s");
}

Test(report, takes_the_surface_with_most_frames_unless_told) {
	write_file("log.csv",
		"frame,surface,time_s,frame_ms\n7,1,1.0,40\n1,2,1.0,\n"
		"2,2,1.1,10\n8,1,1.1,60\n3,2,1.2,20\n");
	struct json_object *report = REPORT("log.csv");
	expect_number(report, "/surface", 2);
	expect_number(report, "/frames", 3);
	expect_number(report, "/frame_ms/mean", 15);
	expect_number(
		REPORT("--surface", "1", "log.csv"), "/frame_ms/mean", 50);
	expect_refusal(
		COMMAND("report", "--surface", "3", "log.csv"), "no surface 3");
}

Test(report, tells_of_dropped_rows_and_throttling) {
	write_file("log.csv", "frame_ms,gpu_throttled\n10,0\n10,\n10,1\n");
	write_file("log.json", "{\"format_version\": 1, \"dropped_rows\": 17}");
	expect_number(REPORT("log.csv"), "/dropped_rows", 17);
	const char *text = COMMAND("report", "log.csv").out;
	EXPECT_IN(text, "17 rows were dropped");
	EXPECT_IN(text, "throttled in 50% of its readings");
}

Test(report, names_cannot_steer_the_terminal) {
	write_game("a\033[2Jb",
		"c\xc2\x9b"
		"1md");
	write_file("odd.csv", "frame_ms,e\033]0;f\xff\n10,1\n");
	write_file("bad.csv",
		"frame_ms\n\033[1m\xc2\x9b"
		"1m\n");
	const char *text = COMMAND("report", "game.csv").out;
	EXPECT_IN(text, "a?[2Jb");
	EXPECT_IN(text, "c?1md");
	EXPECT_IN(COMMAND("report", "odd.csv").out, "e?]0;f?");
	EXPECT_IN(COMMAND("compare", "odd.csv", "odd.csv").out, "e?]0;f?");
	expect_refusal(COMMAND("report", "bad.csv"), "'?[1m?");
	cr_expect_null(strchr(COMMAND("report", "bad.csv").err, '\x9b'));
	cr_expect_str_eq(text_at(REPORT("odd.csv"), "/counters/0/name"),
		"e\033]0;f\xef\xbf\xbd");
}

Test(report, no_form_of_output_holds_a_control_character) {
	/* ESC, DEL, CSI in UTF-8 and alone, and a right-to-left override. */
	const char *controls[] = {
		"\033", "\177", "\302\233", "\233", "\342\200\256"};
	const char *name = "a\033b\177c\302\233d\233e\342\200\256f";
	char *log = format("%s.csv", name);
	write_file(log, format("frame_ms,%s\n1,1\n2,2\n", name));
	struct run runs[] = {
		COMMAND("report", log),
		COMMAND("report", "--json", log),
		COMMAND("report", "--html", "-", log),
		COMMAND("compare", "--json", log, log),
		COMMAND("top", log),
		COMMAND("top", "--csv", log),
		COMMAND("report", name),
	};
	for (size_t i = 0; i < sizeof(runs) / sizeof(*runs); i++) {
		char *all = format("%s%s", runs[i].out, runs[i].err);
		cr_expect(strstr(all, "a?b") || strstr(all, "a\\u001bb"), "%zu",
			i);
		for (size_t j = 0; j < sizeof(controls) / sizeof(*controls);
			j++) {
			cr_expect_null(
				strstr(all, controls[j]), "%zu, %zu", i, j);
		}
	}
	cr_expect_str_eq(text_at(json_of(runs[1]), "/counters/0/name"),
		"a\033b\177c\302\233d\357\277\275e\342\200\256f");
}

Test(report, bad_usage_names_the_cause) {
	write_game("quake", "boss");
	expect_refusal(COMMAND("report"), "needs one log");
	expect_refusal(COMMAND("report", "lost.csv"), "No such file");
	expect_refusal(COMMAND("report", "."), "Is a directory");
	expect_refusal(
		COMMAND("report", "--from", "soon", "game.csv"), "'soon'");
	expect_refusal(COMMAND("report", "--surface=1.5", "game.csv"), "'1.5'");
	expect_refusal(COMMAND("report", "--json", "--html", "a", "game.csv"),
		"choose one of");
	expect_refusal(COMMAND("report", "--html", "/dev/full", "game.csv"),
		"No space left");
	const char *log = read_file("game.csv");
	expect_refusal(COMMAND("report", "--html", "./game.csv", "game.csv"),
		"part of the capture");
	cr_expect_str_eq(read_file("game.csv"), log);
}

Test(report, the_short_form_needs_a_frame_time) {
	write_game("quake", "boss");
	write_file("none.csv", "frame,surface,time_s,frame_ms\n");
	write_file("one.csv", "frame,surface,time_s,frame_ms\n1,1,0.5,\n");
	FILE *out = create_file("out");
	cr_expect_not(
		gp_report_summary(fopen("none.csv", "re"), "none.csv", out));
	cr_expect_not(
		gp_report_summary(fopen("one.csv", "re"), "one.csv", out));
	cr_expect_eq(ftell(out), 0);
	cr_expect(gp_report_summary(fopen("game.csv", "re"), "game.csv", out));
	fclose(out);
	EXPECT_IN(read_file("out"), "ran at 85.0 fps");
	EXPECT_IN(unwrapped(read_file("out")), "300 ms compiling shaders");
}

Test(report, long_work_shows_progress_on_a_terminal_only) {
	int screen, terminal;
	cr_assert_eq(openpty(&screen, &terminal, NULL, NULL, NULL), 0);
	int targets[] = {fileno(create_file("err")), terminal};
	for (size_t i = 0; i < 2; i++) {
		dup2(targets[i], STDERR_FILENO);
		struct gp_progress progress = gp_progress_start("reading", 200);
		gp_sleep_ns(400 * GP_NS_PER_MS);
		gp_progress_update(&progress, 50);
	}
	char shown[64] = "";
	fputc('\n', stderr);
	cr_assert_gt(read(screen, shown, sizeof(shown) - 1), 0);
	EXPECT_IN(shown, "reading 25%");
	cr_expect_str_empty(read_file("err"));
}

Test(report, no_output_replaces_another_capture) {
	write_game("quake", "boss");
	const char *log = read_file("game.csv");
	write_file("other.csv", log);
	/* As the shell expands 'gpuprof report --html *.csv'. */
	expect_refusal(COMMAND("report", "--html", "game.csv", "other.csv"),
		"game.csv is a log");
	expect_refusal(
		COMMAND("export", "--to=mangohud", "-ogame.csv", "other.csv"),
		"game.csv is a log");
	cr_expect_eq(strcmp(read_file("game.csv"), log), 0);
	for (int again = 0; again < 2; again++) {
		cr_expect_eq(COMMAND("export", "--to=mangohud", "-oout.csv",
				     "other.csv")
				     .status,
			0);
	}
}

Test(report, reads_standard_input) {
	write_game("quake", "boss");
	struct run ran = run((struct launch){LIST(
		"sh", "-c", "cat game.csv | " GPUPROF " report --json -")});
	expect_number(json_of(ran), "/frames", 200);
}

Test(report, a_mark_that_no_row_followed_has_no_frame) {
	write_file("log.csv", "time_s,frame_ms\n1,10\n");
	write_file("log.json",
		"{\"format_version\": 1, \"marks\": [{\"time_s\": 2, \"label\": \"late\"}]}");
	cr_expect_null(json_at(REPORT("log.csv"), "/marks/0/frame"));
	EXPECT_IN(COMMAND("report", "log.csv").out, " -     2.00  late");
}

Test(report, throttling_is_a_share_of_the_readings) {
	FILE *log = create_file("log.csv");
	fputs("frame,surface,time_s,frame_ms,gpu_throttled\n", log);
	for (int i = 1; i <= 80; i++) {
		const char *flag = i % 8 == 0 ? "1" : i % 2 == 0 ? "0" : "";
		fprintf(log, "%d,1,%.2f,10,%s\n", i, i / 100.0, flag);
	}
	fclose(log);
	const char *note = "The GPU was throttled in 25% of its readings.";
	EXPECT_IN(COMMAND("report", "log.csv").out, note);
	FILE *out = create_file("out");
	gp_report_summary(fopen("log.csv", "re"), "log.csv", out);
	fclose(out);
	EXPECT_IN(read_file("out"), note);
}
