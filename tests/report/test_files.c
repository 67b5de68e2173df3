#include <unistd.h>

#include "tests/report/commands.h"

#define HEADER "frame,surface,time_s,frame_ms,draw_calls\n"
#define ROWS "1,1,0.5,,4\n2,1,0.51,10.5,\n3,1,0.53,20.25,8\n"

/* Returns the messages. */
static const char *expect_the_three_rows(const char *text) {
	if (text) {
		write_file("log.csv", text);
	}
	struct run ran = COMMAND("report", "--json", "log.csv");
	struct json_object *report = json_of(ran);
	expect_number(report, "/frames", 3);
	expect_number(report, "/until_s", 0.53);
	expect_number(report, "/frame_ms/mean", 15.375);
	cr_assert_eq(length_at(report, "/counters"), 1, "%s", text);
	cr_expect_str_eq(text_at(report, "/counters/0/name"), "draw_calls");
	expect_number(report, "/counters/0/mean", 6);
	return ran.err;
}

Test(files, saved_again_give_the_same_figures) {
	static const char *const files[] = {
		HEADER ROWS,
		"\xef\xbb\xbf"
		"frame;surface;time_s;frame_ms;draw_calls\r\n"
		"1;1;0,5;;4\r\n2;1;0,51;10,5;\r\n3;1;0,53;20,25;8\r\n;;;;\r\n",
		"\"frame\",\"surface\",\"time_s\",\"frame_ms\",\"draw_calls\"\n"
		"1,1,\"0,5\",\"\",4\n2,1,\"0,51\",\" 10,5 \",\n3,1,\"0,53\",\"20,25\",8",
		"Level 3, on a 27\" screen\n\nsep=,\n" HEADER ROWS,
		"FRAME, Surface ,TIME_S,Frame_Ms,DRAW_CALLS\n" ROWS,
		HEADER
		"\n1,1,0.5,,4\n  \n,,,,\n2,1,0.51,10.5,\n3,1,0.53,20.25,8\n\n",
		"frame\tsurface\ttime_s\tframe_ms\tdraw_calls\r\"1\"\t1\t0.5\t\t4\r"
		"2\t1\t0.51\t10.5\t\r3\t1\t0.53\t2.025E+01\t8.0\r",
		/* Sorted by frame time, with pandas' index and a spare. */
		",frame_ms,draw_calls,time_s,surface,frame,\n"
		"2,20.25,8,0.53,1,3,\n1,10.5,,0.51,1,2,\n0,,4,0.5,1,1,\n",
	};
	for (size_t i = 0; i < sizeof(files) / sizeof(*files); i++) {
		cr_expect_str_empty(expect_the_three_rows(files[i]));
	}
}

Test(files, a_last_row_cut_short_is_dropped_with_a_warning) {
	const char *warning = "line 5: the last row was cut short";
	EXPECT_IN(expect_the_three_rows(HEADER ROWS "4,1,0.6,7"), warning);
	EXPECT_IN(expect_the_three_rows(HEADER ROWS "4,1\n\n"), warning);
	EXPECT_IN(expect_the_three_rows(HEADER ROWS "4,1,\"0."), warning);
	/* As a power cut leaves it. */
	cr_assert_eq(truncate("log.csv", 8192), 0);
	EXPECT_IN(expect_the_three_rows(NULL), warning);
}

Test(files, a_column_of_notes_is_left_out) {
	const char *warning = expect_the_three_rows(
		"frame,time_s,notes,frame_ms,draw_calls\n"
		"1,0.5,,,4\n2,0.51,\"door, opens\",10.5,\n3,0.53,,20.25,8\n");
	EXPECT_IN(warning, "'notes' holds only text");
}

Test(files, anything_else_is_refused_with_line_and_cause) {
	static const char *const cases[][2] = {
		{"", "is empty"},
		{"a,b\n1,2\n", "not a log"},
		{HEADER, "no frames"},
		{HEADER "1,1,0.5,,4\n", "takes two swaps"},
		{HEADER "1,1\n" ROWS, "line 2: 2 cells where the header has 5"},
		{HEADER ROWS "4,1,0,6,10,5,3\n", "line 5: 7 cells"},
		{HEADER "1,1,\"0.5,,4\n" ROWS, "line 2: a quote"},
		{HEADER ROWS "4,1,0.6,fast,1\n", "line 5: frame_ms is 'fast'"},
		{HEADER ROWS "4,1,0.6,nan,1\n", "line 5: frame_ms is 'nan'"},
		{HEADER ROWS "4,1,0.6,1,1e999\n",
			"line 5: draw_calls is '1e999'"},
		{HEADER ROWS "4,1,0.6,1,0x10\n",
			"line 5: draw_calls is '0x10'"},
		{HEADER ROWS "4,1,0.6,-1,1\n", "line 5: frame_ms is -1"},
		{HEADER ROWS "4,1,1e300,1,1\n", "too large"},
		{HEADER ROWS "4.5,1,0.6,1,1\n", "not a whole number"},
		{HEADER ROWS "4,,0.6,1,1\n", "line 5: surface is empty"},
		{HEADER ROWS "4,1,0.6,1,\"1,234\"\n",
			"line 5: '1,234' has a ','"},
		{HEADER ROWS HEADER ROWS, "line 5: frame is 'frame'"},
		{HEADER ROWS "2,1,0.6,1,1\n", "line 5: an earlier row"},
		{"frame_ms,x\n1,#DIV/0!\n1,2\n", "line 2: x is '#DIV/0!'"},
		{"frame_ms,x\n1,1 234\n", "line 2: x is '1 234'"},
		{"fps,frametime\n1,soon\n", "line 2: frametime is 'soon'"},
		{"fps,frametime\n1,-1\n", "line 2: frametime is -1"},
		{"frame_ms,x,X\n1,2,3\n", "line 1: two columns are named 'X'"},
	};
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		write_file("log.csv", cases[i][0]);
		expect_refusal(COMMAND("report", "log.csv"), cases[i][1]);
	}
	expect_refusal(COMMAND("report", GPUPROF), "binary or UTF-16");
}

static struct run report_on_columns(int count) {
	FILE *log = create_file("log.csv");
	fputs("frame_ms", log);
	for (int i = 1; i < count; i++) {
		fprintf(log, ",c%d", i);
	}
	fputs("\n1", log);
	for (int i = 1; i < count; i++) {
		fprintf(log, ",%d", i);
	}
	fclose(log);
	return COMMAND("report", "--json", "log.csv");
}

Test(files, limits_are_as_stated) {
	expect_number(
		json_of(report_on_columns(2048)), "/counters/2046/max", 2047);
	expect_refusal(report_on_columns(2049), "limit of 2048");
	write_file("log.csv", format("frame_ms\r\n%*d\r\n9\r\n", 1 << 20, 7));
	expect_number(REPORT("log.csv"), "/frame_ms/mean", 8);
	write_file("log.csv", format("frame_ms\n%*d\n", (1 << 20) + 1, 7));
	expect_refusal(COMMAND("report", "log.csv"),
		"line 2: longer than the limit of 1048576 bytes");
	expect_refusal(COMMAND("report", "/dev/zero"), "line 1: a NUL byte");
}

Test(files, lines_are_counted_across_the_read_buffer) {
	/* One of the shifts puts a CR last in the buffer, and its LF beyond. */
	for (int shift = 0; shift < 3; shift++) {
		FILE *log = create_file("log.csv");
		fprintf(log, "%*sframe_ms\r\n", shift, "");
		for (int i = 0; i < 400000; i++) {
			fputs("5\r\n", log);
		}
		fputs("end\r\n", log);
		fclose(log);
		expect_refusal(COMMAND("report", "log.csv"), "line 400002:");
	}
}

Test(files, a_damaged_sidecar_is_a_warning_and_a_newer_one_an_error) {
	write_file("log.json", "{\"format_version\": 1, \"colu");
	EXPECT_IN(expect_the_three_rows(HEADER ROWS), "going on without it");
	write_file("log.json",
		"{\"format_version\": 1, \"gpuprof_version\": \"9\", \"gpu\": 7, \"columns\": [null, {\"name\": 1}],"
		"\"marks\": [3, {}], \"clocks\": [], \"added_later\": true}");
	cr_expect_str_empty(expect_the_three_rows(NULL));
	write_file("log.json", "{\"format_version\": 3}");
	expect_refusal(COMMAND("report", "log.csv"), "use a newer gpuprof");
}

Test(files, the_sidecar_restores_a_name) {
	write_file("log.txt", "FRAME_MS,MALIFRAGTILE\n10,3\n");
	write_file("log.txt.json",
		"{\"format_version\": 1, \"columns\": [{\"name\": \"MaliFragTile\"}]}");
	cr_expect_str_eq(
		text_at(REPORT("log.txt"), "/counters/0/name"), "MaliFragTile");
}

Test(files, a_sidecar_of_tiny_objects_cannot_take_gigabytes) {
	FILE *sidecar = create_file("log.json");
	fputs("{\"format_version\": 1, \"marks\": [{}", sidecar);
	for (int i = 0; i < 1000000; i++) {
		fputs(",{}", sidecar);
	}
	fputs("]}", sidecar);
	fclose(sidecar);
	EXPECT_IN(expect_the_three_rows(HEADER ROWS), "100000 objects");
}

Test(files, a_sidecar_may_have_a_byte_order_mark) {
	write_file("log.csv", HEADER ROWS);
	write_file("log.json",
		"\xef\xbb\xbf{\"format_version\": 1,\r\n\"gpu\": \"G52\"}\r\n");
	struct run ran = COMMAND("report", "--json", "log.csv");
	cr_expect_str_empty(ran.err);
	cr_expect_str_eq(text_at(json_of(ran), "/gpu"), "G52");
}

/* The report on the sample of format 2, after this awk program on its log. */
static struct run report_on_edited_sample(const char *edit) {
	const char *script =
		"cp \"$1\".* .; awk -F, -v OFS=, \"$2\" \"$1.csv\" >format-2.csv";
	const char *sample = SOURCE_DIR "/tests/report/captures/format-2";
	scratch();
	struct run edited = run((struct launch){
		.argv = LIST("sh", "-ec", script, "sh", sample, edit)});
	cr_assert_eq(edited.status, 0, "%s", edited.err);
	return COMMAND("report", "--json", "format-2.csv");
}

Test(files, those_of_another_run_are_left_out) {
	static const char *const other_runs[] = {
		"NR > 1 { $3 += 1 } 1", "NR > 1 { $3 /= 10 } 1"};
	for (size_t i = 0; i < sizeof(other_runs) / sizeof(*other_runs); i++) {
		struct run ran = report_on_edited_sample(other_runs[i]);
		EXPECT_IN(ran.err, "are from another run");
		struct json_object *report = json_of(ran);
		expect_number(report, "/hitches/0/frame", 20);
		cr_expect_eq(length_at(report, "/culprits"), 0);
		cr_expect_eq(length_at(report, "/passes"), 0);
		cr_expect_null(json_at(report, "/program"));
		cr_expect_null(json_at(report, "/profile"));
	}
}

Test(files, those_of_an_edited_log_are_kept) {
	static const char *const edits[] = {
		"NR > 1 { $3 = sprintf(\"%.2f\", $3) } 1",
		"{ $3 = \"\" } 1",
		"NR == 1 || NR > 10",
	};
	for (size_t i = 0; i < sizeof(edits) / sizeof(*edits); i++) {
		struct run ran = report_on_edited_sample(edits[i]);
		cr_expect_str_empty(ran.err, "%s: %s", edits[i], ran.err);
		cr_expect_eq(length_at(json_of(ran), "/passes"), 2);
	}
}
