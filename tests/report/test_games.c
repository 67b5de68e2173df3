#include <unistd.h>

#include "tests/calls/hitches.h"
#include "tests/report/commands.h"
#include "tests/support/table.h"

/* On a machine so crowded that work mostly queues, the queue is the cause. */
static bool was_starved(struct json_object *hitch, int frame) {
	struct table log = table_read("log.csv");
	return strcmp(text_at(hitch, "/cause"), "wait") == 0 &&
		table_number(&log, frame - 1, "core_wait_ms") >
		0.75 * number_at(hitch, "/frame_ms");
}

/* A loaded machine adds hitches of its own, so only these are looked for. */
static void expect_cause(
	struct json_object *report, int frame, const char *cause) {
	for (size_t i = 0; i < length_at(report, "/hitches"); i++) {
		struct json_object *hitch =
			json_at(report, format("/hitches/%zu", i));
		if (number_at(hitch, "/frame") == frame) {
			cr_expect(
				strcmp(text_at(hitch, "/cause"), cause) == 0 ||
					was_starved(hitch, frame),
				"not %s: %s", cause,
				json_object_to_json_string(hitch));
			return;
		}
	}
	cr_expect_fail("frame %d (%s) is no hitch", frame, cause);
}

static void expect_planted_hitches(struct json_object *report) {
	expect_number(report, "/frames", HITCHES_FRAMES);
	expect_cause(report, CPU_FRAME, "cpu");
	expect_cause(report, GPU_FRAME, "gpu");
	expect_cause(report, COMPILE_FRAME, "shader");
	expect_cause(report, UPLOAD_FRAME, "upload");
	expect_cause(report, SYNC_FRAME, "sync");
	expect_cause(report, SLEEP_FRAME, "wait");
	expect_cause(report, FIRST_DRAW_FRAME, "shader");
}

Test(games, each_planted_hitch_gets_its_cause) {
	run_profiled((struct launch){
		.argv = LIST(BUILD_DIR "/tests/calls/hitches", "glx")});
	struct json_object *report = REPORT("log.csv");
	cr_expect_str_eq(text_at(report, "/program"), "hitches");
	expect_planted_hitches(report);
}

/* Never record these captures again: they stand for logs people keep. */
static struct json_object *open_whole(const char *path) {
	struct run ran = COMMAND("report", "--json", path);
	cr_expect_str_empty(ran.err);
	struct json_object *report = json_of(ran);
	struct table table = table_read(path);
	expect_number(report, "/frames", table.rows);
	cr_assert_eq(length_at(report, "/counters"), table.columns - 4);
	for (size_t i = 4; i < table.columns; i++) {
		const char *name = table.cells[i];
		struct json_object *counter =
			json_at(report, format("/counters/%zu", i - 4));
		double sum = 0;
		for (size_t row = 0; row < table.rows; row++) {
			double value = table_number(&table, row, name);
			sum += isnan(value) ? 0 : value;
		}
		cr_expect_str_eq(text_at(counter, "/name"), name);
		cr_expect_not_null(json_at(counter, "/description"));
		expect_number(counter, "/samples", table_filled(&table, name));
		expect_number(
			counter, "/mean", sum / table_filled(&table, name));
	}
	EXPECT_IN(text_at(report, "/gpu"), "llvmpipe");
	/* Without the clocks, this would warn. */
	cr_expect_str_empty(
		COMMAND("export", "--to=perfetto", "-otrace", path).err);
	return report;
}

Test(games, a_capture_of_format_1_opens_whole) {
	struct json_object *report =
		open_whole(SOURCE_DIR "/tests/report/captures/format-1.csv");
	cr_expect_str_eq(text_at(report, "/program"), "triangles");
	cr_expect_str_eq(text_at(report, "/marks/0/label"), "half way");
}

/* Its game drew once to a texture and once to the window, and slept twice. */
Test(games, a_capture_of_format_2_opens_whole) {
	const char *path = SOURCE_DIR "/tests/report/captures/format-2.csv";
	struct json_object *report = open_whole(path);
	cr_expect_str_eq(text_at(report, "/program"), "steps");
	cr_assert_eq(length_at(report, "/passes"), 2);
	cr_expect_str_eq(text_at(report, "/passes/1/name"), "window 192x192");
	expect_number(report, "/passes/0/draw_calls", 1);
	expect_number(report, "/hitches/0/frame", 20);
	EXPECT_IN(text_at(report, "/hitches/0/culprits/0/text"), "nanosleep");
	/* The slow calls are slices of the trace. */
	cr_expect_eq(run((struct launch){.argv = LIST("grep", "-qa",
						 "glLinkProgram", "trace")})
			     .status,
		0);
}

static char *output_of(const char *script) {
	char *text = run((struct launch){.argv = LIST("sh", "-c", script)}).out;
	text[strcspn(text, "\n")] = '\0';
	return text;
}

Test(games, a_capture_names_its_machine_and_its_window) {
	const char *system =
		output_of(". /etc/os-release; echo \"$PRETTY_NAME\"");
	const char *kernel = output_of("uname -r");
	const char *cpu =
		output_of("sed -n 's/^model name[^:]*: //p' /proc/cpuinfo");
	for (const char *const *api = LIST("glx", "egl"); *api; api++) {
		const char *log = format("%s.csv", *api);
		run_profiled((struct launch){
			.argv = LIST(GAME("triangles"), *api, "3"),
			.env = LIST(format("GPUPROF_OUTPUT=%s", log)),
		});
		struct json_object *report = REPORT(log);
		cr_expect_str_eq(text_at(report, "/system"), system);
		cr_expect_str_eq(text_at(report, "/kernel"), kernel);
		if (*cpu != '\0') {
			cr_expect_str_eq(text_at(report, "/cpu"), cpu);
		}
		expect_number(report, "/width", 64);
		expect_number(report, "/height", 64);
	}
	const char *text =
		COMMAND("export", "--to=mangohud", "-o-", "glx.csv").out;
	EXPECT_IN(text, format("\n%s,", system));
	EXPECT_IN(text,
		format(",%ld,%s,",
			sysconf(_SC_PHYS_PAGES) *
				(sysconf(_SC_PAGESIZE) / 1024),
			kernel));
}

Test(games, a_killed_game_does_not_pass_a_gate) {
	run_profiled((struct launch){
		.argv = LIST(GAME("triangles"), "glx", "3"),
		.env = LIST("GPUPROF_OUTPUT=whole.csv"),
	});
	struct run game = run_start((struct launch){
		.argv = LIST(GAME("triangles"), "glx", "1000000"),
		.preload = SHIM,
	});
	await_text("log.csv", "\n3,1,");
	run_kill(&game);
	struct run ran =
		COMMAND("compare", "--fail-above=1e9", "whole.csv", "log.csv");
	cr_expect_eq(ran.status, 1);
	EXPECT_IN(ran.err, "the run after (log.csv)");
	cr_expect_str_eq(
		text_at(parse(read_file("log.json")), "/finished"), "false");
	cr_expect_str_eq(
		text_at(parse(read_file("whole.json")), "/finished"), "true");
}
