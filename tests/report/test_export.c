#include "tests/report/commands.h"
#include "tests/support/table.h"

/* The trace as protoc decodes it with no schema, on one line. */
static char *decode_trace(void) {
	struct run decoded = run((struct launch){
		.argv = LIST("sh", "-ec",
			"protoc --decode_raw <trace >text; tr -s ' \\n' ' ' <text")});
	cr_assert_eq(decoded.status, 0, "%s", decoded.err);
	return decoded.out;
}

/* The uuid of the first track of this name. */
static char *track_named(const char *trace, const char *name) {
	const char *found = strstr(trace, format(" 2: \"%s\"", name));
	cr_assert(found, "no track %s", name);
	while (strncmp(found, "60 { 1: ", 8) != 0) {
		found--;
	}
	return strndup(found + 8, strcspn(found + 8, " "));
}

static size_t events(const char *trace, int type, const char *track) {
	return occurrences(trace,
		format("9: %d 11: %s ", type, track_named(trace, track)));
}

Test(export, perfetto_has_every_frame_hitch_mark_and_filled_cell) {
	write_game("quake", "boss fight");
	struct run ran = COMMAND(
		"export", "--to", "perfetto", "-o", "trace", "game.csv");
	cr_assert_eq(ran.status, 0);
	cr_expect_str_empty(ran.err);
	const char *trace = decode_trace();
	cr_expect_eq(occurrences(trace, "23: \"Frame\""), 200);
	cr_expect_eq(events(trace, 2, "Frames"), events(trace, 1, "Frames"));
	/* Frame 100 begins at 2.08 s with 9 ms of its own, then compiles. */
	cr_expect_eq(occurrences(trace, "23: \"game\""), 199);
	EXPECT_IN(trace,
		format("8: 7089000000 58: 3 10: 1 11 { 23: \"shader\" 9: 1 11: %s ",
			track_named(trace, "Frames")));
	cr_expect_eq(events(trace, 1, "Hitches"), 3);
	cr_expect_eq(occurrences(trace, "23: \"Hitch: shader\""), 2);
	cr_expect_eq(occurrences(trace, " 9: 3 11: "), 1);
	cr_expect_eq(events(trace, 4, "frame_ms"), 199);
	cr_expect_eq(events(trace, 4, "draw_calls"), 200);
	cr_expect_eq(events(trace, 4, "gpu_temp_c"), 20);
	/* Perfetto silently drops an event with no sequence id. */
	cr_expect_eq(
		occurrences(trace, " 10: 1 11 {"), occurrences(trace, " 11 {"));

	cr_expect(strstr(trace,
		"6 { 1 { 1: 3 2: 5000000000 } 1 { 1: 6 2: 7000000000 }"));
	cr_expect(strstr(
		trace, "8: 6195000000 58: 3 10: 1 11 { 23: \"boss fight\""));
	/* Frame 100 starts at 2.08 s, and 210.0 is this double. */
	cr_expect(strstr(trace,
		"8: 7080000000 58: 3 10: 1 11 { 44: 0x406a400000000000"));
}

Test(export, perfetto_has_slow_calls_on_a_track_for_each_thread) {
	write_file("log.csv",
		"frame,surface,time_s,frame_ms\n1,1,1,\n2,1,2,1000\n");
	write_file("log.events.csv",
		"frame,surface,call,kind,time_s,ms,calls,thread,object,id\n"
		"2,1,glLinkProgram,link,1.25,500,1,70,program,41\n"
		"2,1,glFinish,finish,1.5,2,1,71,,\n"
		"2,1,glFinish,finish,1.749999,1,1,70,,\n"
		"2,1,glTexImage2D,upload,1.1,60,30,70,,\n");
	COMMAND("export", "--to=perfetto", "-otrace", "log.csv");
	const char *trace = decode_trace();
	cr_expect_eq(events(trace, 1, "Slow calls, thread 70"), 2);
	cr_expect_eq(events(trace, 3, "Slow calls, thread 70"), 1);
	cr_expect_eq(events(trace, 1, "Slow calls, thread 71"), 1);
	EXPECT_IN(trace,
		"8: 1250000000 10: 1 11 { 23: \"link of program 41, in glLinkProgram\"");
	EXPECT_IN(trace, "8: 1750000000 10: 1 11 { 9: 2 ");
	EXPECT_IN(trace, "8: 1750000000 10: 1 11 { 23: \"wait for the GPU");
	EXPECT_IN(trace, "23: \"30 calls of glTexImage2D\"");
}

Test(export, perfetto_has_all_surfaces_and_says_when_clocks_are_lost) {
	write_file("log.csv",
		"frame,surface,time_s,frame_ms\n1,1,1,10\n1,2,1,10\n2,2,2,10\n");
	struct run ran =
		COMMAND("export", "--to=perfetto", "-otrace", "log.csv");
	EXPECT_IN(ran.err, "will not line up");
	cr_expect_eq(occurrences(decode_trace(), " 9: 4 "), 3);
	cr_expect_eq(occurrences(decode_trace(), " 58: "), 0);
	COMMAND("export", "--to=perfetto", "-otrace", "--surface=1", "log.csv");
	cr_expect_eq(occurrences(decode_trace(), " 9: 4 "), 1);
}

Test(export, perfetto_does_not_nest_frames_that_overlap_by_rounding) {
	write_file(
		"log.csv", "time_s,frame_ms\n1.000000,10\n1.010000,10.001\n");
	COMMAND("export", "--to=perfetto", "-otrace", "log.csv");
	EXPECT_IN(decode_trace(), "8: 1000000000 10: 1 11 { 23: \"Frame\"");
}

static void expect_the_games_figures(const char *path) {
	struct json_object *report = REPORT(path);
	expect_number(report, "/frames", 199);
	expect_number(report, "/frame_ms/mean", 2340.0 / 199);
	expect_number(report, "/hitches/1/time_s", 2.29);
}

Test(export, mangohud) {
	write_game("quake", "boss");
	struct run ran = COMMAND(
		"export", "--to", "mangohud", "-o", "out.csv", "game.csv");
	cr_expect_str_empty(ran.err);
	const char *text = read_file("out.csv");
	const char *start = "os,cpu,gpu,ram,kernel,driver,cpuscheduler\n"
			    ",,Radeon (navi21  LLVM 15),,,4.6 Mesa 22,\n"
			    "fps,frametime,gpu_temp,elapsed,mark\n"
			    "100,10.000,,1010000000,\n";
	cr_expect_eq(strncmp(text, start, strlen(start)), 0, "%s", text);
	/* Frame 11 repeats frame 10's reading. */
	EXPECT_IN(text, "\n100,10.000,51.000,1100000000,\n");
	/* Frame 21 is the first to end after the mark. */
	EXPECT_IN(text, ",1200000000,boss\n");
	cr_expect_eq(occurrences(text, "boss"), 1);
	expect_the_games_figures("out.csv");
}

Test(export, presentmon) {
	write_game("=cmd|' /C calc',\"\n;=1", "boss");
	COMMAND("export", "--to", "presentmon", "-o", "out.csv", "game.csv");
	EXPECT_IN(read_file("out.csv"),
		"Application,ProcessID,SwapChainAddress,Runtime,SyncInterval,PresentFlags,"
		"AllowsTearing,PresentMode,Dropped,TimeInSeconds,MsBetweenPresents,"
		"MsBetweenDisplayChange,MsInPresentAPI,MsUntilRenderComplete,MsUntilDisplayed,mark\n");
	struct table table = table_read("out.csv");
	cr_assert_eq(table.rows, 199);
	cr_expect_str_eq(
		table_text(&table, 0, "Application"), "'=cmd|' /C calc'  ? =1");
	cr_expect_eq(table_number(&table, 0, "ProcessID"), 4321);
	cr_expect_str_eq(table_text(&table, 19, "mark"), "boss");
	cr_expect_eq(table_number(&table, 98, "MsBetweenPresents"), 210);
	cr_expect_eq(table_number(&table, 98, "MsInPresentAPI"), 1);
	cr_expect_str_eq(table_text(&table, 98, "MsUntilDisplayed"), "NA");
	expect_the_games_figures("out.csv");
}

Test(export, every_mark_finds_a_row) {
	write_file(
		"log.csv", "time_s,frame_ms\n1,\n2,1000\n3,1000\n4,1000\n9,\n");
	write_file("log.json",
		"{\"format_version\": 1, \"marks\": ["
		"{\"time_s\": 0.5, \"label\": \"=1,a\"}, {\"time_s\": 2, \"label\": \"b\"},"
		"{\"time_s\": 8, \"label\": \"2nd\"}]}");
	for (const char *const *to = LIST("mangohud", "presentmon"); *to;
		to++) {
		COMMAND("export", "--to", *to, "-oout.csv", "log.csv");
		EXPECT_IN(read_file("out.csv"), ",'=1 a | b\n");
		EXPECT_IN(read_file("out.csv"), ",2nd\n");
		struct run again = COMMAND("report", "--json", "out.csv");
		cr_expect_str_empty(again.err);
		expect_number(json_of(again), "/frames", 3);
		COMMAND("export", "--to", *to, "--from=3", "--until=3",
			"-oout.csv", "log.csv");
		cr_expect_null(strstr(read_file("out.csv"), "mark"));
	}
}

Test(export, presentmon_keeps_a_present_call_in_its_own_row) {
	write_file("log.csv",
		"Application,MsBetweenPresents,MsInPresentAPI\n"
		"a,10,1\na,10,50\na,59,2\na,10,3\n");
	COMMAND("export", "--to=presentmon", "-oout.csv", "log.csv");
	struct table table = table_read("out.csv");
	cr_expect_eq(table_number(&table, 0, "MsInPresentAPI"), 1);
	cr_expect_eq(table_number(&table, 1, "MsInPresentAPI"), 50);
	cr_expect_eq(table_number(&table, 2, "MsInPresentAPI"), 2);
}

Test(export, bad_usage_loses_nothing) {
	write_game("quake", "boss");
	write_file("kept", "precious");
	expect_refusal(
		COMMAND("export", "-o", "kept", "game.csv"), "--to FORMAT");
	expect_refusal(
		COMMAND("export", "--to", "perfetto", "game.csv"), "-o FILE");
	expect_refusal(
		COMMAND("export", "--to", "xls", "-o", "kept", "game.csv"),
		"'xls'");
	expect_refusal(
		COMMAND("export", "--to", "mangohud", "-o", "kept", "lost.csv"),
		"lost.csv");
	cr_expect_str_eq(read_file("kept"), "precious");
	expect_refusal(COMMAND("export", "--to", "mangohud", "-o", "game.json",
			       "game.csv"),
		"part of the capture");
	expect_refusal(COMMAND("export", "--to", "perfetto", "-o", "/dev/full",
			       "game.csv"),
		"No space left");
	expect_refusal(COMMAND("export", "--to", "perfetto", "-o", "no/trace",
			       "game.csv"),
		"cannot write no/trace");
}

Test(export, a_round_trip_shifts_no_column_and_keeps_what_gpu_ms_means) {
	write_file("log.csv",
		"time_s,frame_ms,swap_ms,gpu_ms,gpu_latency_ms\n"
		"0.01,10,1,2,3\n0.07,60,51,5,6\n0.08,10,7,8,9\n");
	for (int version = 1; version <= 2; version++) {
		write_file("log.json",
			format("{\"format_version\": %d}", version));
		COMMAND("export", "--to=presentmon", "-oout.csv", "log.csv");
		struct table table = table_read("out.csv");
		cr_expect_eq(
			table_number(&table, 1,
				version == 1 ? "MsGPUTime" : "msGPUActive"),
			5);
		struct json_object *report =
			REPORT("--from=0.07", "--until=0.07", "out.csv");
		expect_number(report, "/frame_ms/mean", 60);
		expect_number(report, "/counters/2/mean", 51);
		expect_number(report, "/counters/3/mean", 6);
		expect_number(report, "/counters/5/mean", 5);
		cr_expect_str_eq(text_at(report, "/counters/5/name"),
			version == 1 ? "gpu_span_ms" : "gpu_ms");
	}
}

Test(export, perfetto_draws_no_frames_for_samples) {
	write_file("log.csv",
		"fps,frametime,elapsed\n100,10,1e8\n100,10,2e8\n100,10,3e8\n");
	COMMAND("export", "--to=perfetto", "-otrace", "log.csv");
	cr_expect_eq(events(decode_trace(), 1, "Frames"), 0);
	cr_expect_eq(events(decode_trace(), 4, "frame_ms"), 3);
}

/* As when gpuprof slowed every 20th frame, which an export leaves out. */
Test(export, a_log_with_gaps_is_read_back_as_frames) {
	FILE *log = create_file("game.csv");
	fputs("frame,time_s,frame_ms,slowed\n", log);
	int time_ms = 0;
	for (int frame = 1; frame <= 400; frame++) {
		bool slowed = frame % 20 == 5;
		int ms = 10 + 20 * slowed + 90 * (frame == 210);
		time_ms += ms;
		fprintf(log, "%d,%.3f,%d,%d\n", frame, time_ms / 1e3, ms,
			slowed);
	}
	fclose(log);
	static const char *const formats[] = {"mangohud", "presentmon"};
	for (size_t i = 0; i < sizeof(formats) / sizeof(*formats); i++) {
		COMMAND("export", "--to", formats[i], "-o", "out", "game.csv");
		struct json_object *report = REPORT("out");
		cr_expect_str_eq(text_at(report, "/sampled"), "false");
		expect_number(report, "/frames", 380);
		cr_expect_eq(length_at(report, "/hitches"), 1);
	}
}
