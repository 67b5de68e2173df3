#include "tests/report/commands.h"
#include "tests/support/table.h"

struct window {
	double from_s, frame_ms;
	int frames;
};

/* The windows are surfaces 1, 2, 3..., and end with one of no frames. */
static void write_windows(const char *path, const struct window *windows) {
	FILE *log = create_file(path);
	fputs("frame,surface,time_s,frame_ms,which\n", log);
	for (int i = 0; windows[i].frames > 0; i++) {
		for (int frame = 0; frame <= windows[i].frames; frame++) {
			fprintf(log, "%d,%d,%.6f,%s,%d\n", frame + 1, i + 1,
				windows[i].from_s +
					frame * windows[i].frame_ms / 1e3,
				frame ? format("%g", windows[i].frame_ms) : "",
				i + 1);
		}
	}
	fclose(log);
}

#define WINDOWS(...) ((const struct window[]){__VA_ARGS__, {0}})

Test(timeline, windows_that_follow_one_another_are_one_in_every_command) {
	write_windows("a.csv", WINDOWS({0, 5, 30}, {0.16, 10, 20}));
	write_windows("b.csv", WINDOWS({0, 5, 30}, {0.18, 30, 20}));
	expect_number(REPORT("b.csv"), "/frame_ms/mean", 15);
	expect_number(REPORT("--from", "0.2", "b.csv"), "/frame_ms/mean", 30);
	expect_number(REPORT("--surface", "1", "b.csv"), "/frame_ms/mean", 5);
	EXPECT_IN(COMMAND("report", "b.csv").out, "2 windows that follow");
	cr_expect_eq(
		COMMAND("compare", "--fail-above=5", "a.csv", "b.csv").status,
		1);
	cr_expect_eq(COMMAND("compare", "--fail-above=5", "--surface=1",
			     "a.csv", "b.csv")
			     .status,
		0);
	for (const char *const *to = LIST("mangohud", "presentmon"); *to;
		to++) {
		cr_expect_str_empty(
			COMMAND("export", "--to", *to, "-oout.csv", "b.csv")
				.err);
		struct json_object *report = REPORT("out.csv");
		expect_number(report, "/frames", 50);
		expect_number(report, "/frame_ms/mean", 15);
	}
}

Test(timeline, a_window_beside_the_others_is_not_part_of_it) {
	/* The second has the most frames, but not as many as the rest. */
	write_windows("log.csv",
		WINDOWS({0, 10, 100}, {0.2, 20, 120}, {1.95, 30, 100},
			{0.98, 20, 50}));
	struct json_object *report = REPORT("log.csv");
	expect_number(report, "/frames", 253);
	expect_number(report, "/frame_ms/mean", 20);
	expect_number(report, "/until_s", 4.95);
	expect_number(
		report, "/counters/0/mean", (101 + 3 * 101 + 4 * 51) / 253.0);
	cr_expect_str_eq(text_at(report, "/surfaces/1/in_timeline"), "false");
	report = REPORT("--surface=2", "log.csv");
	expect_number(report, "/frames", 121);
	expect_number(report, "/counters/0/mean", 2);
}

Test(timeline, a_range_may_be_given_by_marks) {
	write_windows("log.csv", WINDOWS({0, 10, 100}));
	write_file("log.json",
		"{\"format_version\": 2, \"marks\": [{\"time_s\": 0.105, \"label\": \"lap\"},"
		"{\"time_s\": 0.305, \"label\": \"lap\"}, {\"time_s\": 0.905, \"label\": \"the end\"}]}");
	expect_number(REPORT("--from=lap", "--until=the end", "log.csv"),
		"/frames", 80);
	expect_number(
		REPORT("--from=lap", "--until=lap", "log.csv"), "/frames", 20);
	expect_number(
		REPORT("--from=0.2", "--until=lap", "log.csv"), "/frames", 11);
	COMMAND("export", "--to=presentmon", "-oout.csv", "--from=the end",
		"log.csv");
	cr_expect_eq(table_read("out.csv").rows, 10);
	expect_refusal(COMMAND("report", "--from=boss", "log.csv"),
		"no mark 'boss'; its marks are 'lap', 'lap', 'the end'");
	expect_refusal(
		COMMAND("report", "--from=the end", "--until=lap", "log.csv"),
		"no later mark 'lap'");
}
