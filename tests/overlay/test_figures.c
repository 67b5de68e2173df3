/* What the panel says, read back from screenshots. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shim/panel/tracker.h"
#include "tests/overlay/screenshot.h"
#include "tests/support/table.h"

#define WAIT 0xff7b72
#define RECORDING 0xff5252
#define MARK 0xf2d55c

/* Each frame has 123 draw calls of one triangle. */
#define BUSY_GAME LIST(PAINTED, "glx", "many", "320", "480", "30", "600")

static bool shows(
	const struct screenshot *shot, const char *text, uint32_t ink) {
	return screenshot_shows(shot, text, ink, 12, 1);
}

Test(rows, default_is_compact_and_needs_no_log) {
	struct screenshot shot = screenshot_of(
		BUSY_GAME, LIST(OVERLAY_ON, "GPUPROF_OUTPUT=none"));
	cr_expect(shows(&shot, "primitives", QUIET));
	cr_expect(shows(&shot, " 123", TEXT));
	cr_expect(!shows(&shot, "shader_ms", QUIET));
	cr_expect(!file_exists("log.csv") && !file_exists("none"));
}

Test(rows, named_counters_have_values_and_units) {
	struct screenshot shot = screenshot_of(BUSY_GAME,
		LIST(OVERLAY_ON,
			"GPUPROF_COUNTERS=default, Upload_Bytes,vertices,"
			"big=vertices*10000,half=-draw_calls/2,none=1/0"));
	cr_expect(shows(&shot, "upload_bytes", QUIET));
	cr_expect(shows(&shot, "B", QUIET));
	cr_expect(shows(&shot, " 369", TEXT));
	cr_expect(shows(&shot, " 3.69M", TEXT));
	cr_expect(shows(&shot, " -61.5", TEXT));
	cr_expect(shows(&shot, "  - ", TEXT));
}

Test(rows, many_are_cut_short) {
	char *list = "GPUPROF_COUNTERS=frame";
	for (int i = 1; i <= 40; i++) {
		list = format("%s,c%d=%d", list, i, i);
	}
	struct screenshot shot =
		screenshot_of(LIST(PAINTED, "glx", "plain", "320", "480", "1"),
			LIST(OVERLAY_ON, list));
	cr_expect(shows(&shot, "c16", QUIET));
	cr_expect(shows(&shot, "and 24 more", QUIET));
}

Test(hitch, has_its_cause_though_no_such_column_is_logged) {
	struct screenshot shot = screenshot_of(
		LIST(PAINTED, "gles2", "sleep", "256", "200", "60", "600"),
		LIST(OVERLAY_ON, "GPUPROF_COUNTERS=frame"));
	cr_expect_geq(screenshot_extent(&shot, WAIT).height, 4 * 12);
	cr_expect(shows(&shot, "910 ms hitch", WAIT));
	cr_expect(shows(&shot, " s ago", QUIET));
	cr_expect_eq(table_read("log.csv").columns, 6);
}

Test(windows, each_has_its_own_figures_and_nothing_outlives_them) {
	struct run game = run_profiled(
		(struct launch){LIST(BUILD_DIR "/tests/overlay/two_windows"),
			LIST(OVERLAY_ON)});
	struct screenshot few = screenshot_read("11.ppm");
	struct screenshot many = screenshot_read("77.ppm");
	cr_expect(shows(&few, "     11 ", TEXT) &&
		!shows(&few, "     77 ", TEXT));
	cr_expect(shows(&many, "     77 ", TEXT) &&
		!shows(&many, "     11 ", TEXT));
	cr_expect_str_eq(game.out, "1 program, 0 textures\n");
}

Test(stuck_log, the_game_goes_on_and_no_stale_figure_shows) {
	scratch();
	cr_assert_eq(mkfifo("pipe", 0600), 0);
	int reader = open("pipe", O_RDWR | O_NONBLOCK | O_CLOEXEC);
	while (write(reader, "full", 4) > 0) {
	}
	run_profiled((struct launch){
		LIST(PAINTED, "glx", "plain", "256", "200", "1", "3100"),
		LIST(OVERLAY_ON, "GPUPROF_OUTPUT=pipe"),
		.preload = STEADY_CLOCK});
	struct screenshot shot = screenshot_read("shot.ppm");
	cr_expect(shows(&shot, "the log's disk or pipe is stuck", TEXT));
}

/* The game runs `command` in its third frame, and plays on for `more_ms`. */
static struct screenshot after(
	const char *command, const char *setting, const char *more_ms) {
	scratch();
	unlink("log.csv");
	unlink("log.json");
	const char *script = format(
		"COMMAND=for i in $(seq 100); do %s %s -p $PPID 2>/dev/null "
		"&& exit; sleep 0.1; done; false",
		GPUPROF, command);
	run_profiled((struct launch){
		LIST(PAINTED, "glx", "command", "320", "240", "9", more_ms),
		LIST(OVERLAY_ON, script, setting)});
	return screenshot_read("shot.ppm");
}

Test(status, recording_held_or_marked) {
	struct screenshot shot = after("start", "GPUPROF_HOLD=1", "200");
	cr_expect(
		shows(&shot, "REC", RECORDING) && !shows(&shot, "HELD", QUIET));
	shot = after("stop", "GPUPROF_OVERLAY_FORM=line", "200");
	cr_expect(
		!shows(&shot, "REC", RECORDING) && shows(&shot, "HELD", QUIET));
	shot = after("mark", NULL, "10");
	cr_expect(shows(&shot, "MARK 1", MARK));
}

Test(form, changes_while_the_game_runs) {
	/* 41 characters of 6 by 12 pixels, and 3 pixels on each side. */
	struct screenshot shot = after("overlay line", NULL, "200");
	struct box panel = screenshot_extent(&shot, PANEL);
	cr_expect(panel.width == 252 && panel.height == 18);
	cr_expect(shows(&shot, "FPS", QUIET));
	shot = after("overlay hidden", NULL, "200");
	cr_expect_eq(screenshot_extent(&shot, PANEL).width, 0);
	shot = after("overlay full", "GPUPROF_OVERLAY_FORM=hidden", "200");
	cr_expect(shows(&shot, "1% low", QUIET));
}

/* Made-up frames, since real ones have no known length. */
static void add_frames(struct gp_tracker *tracker, int count, double frame_ms,
	double shader_ms, double sensor) {
	static int64_t now_ns = 1000000000;
	for (int i = 0; i < count; i++) {
		struct gp_facts facts = {0};
		for (size_t fact = 0; fact < GP_FACT_COUNT; fact++) {
			facts.values[fact] = NAN;
		}
		facts.values[GP_FACT_FRAME_MS] = frame_ms;
		facts.values[GP_FACT_CPU_MS] = frame_ms;
		facts.values[GP_FACT_SHADER_MS] = shader_ms;
		now_ns += (int64_t)(frame_ms * 1e6);
		gp_tracker_add(tracker, now_ns, &facts, &sensor, 1);
	}
}

Test(tracker, rates_and_the_last_hitch) {
	static struct gp_tracker tracker;
	add_frames(&tracker, 1200, 20, 0, NAN);
	add_frames(&tracker, 1, 220, 200, NAN);
	add_frames(&tracker, 60, 20, 0, NAN);
	const struct gp_readings *readings = &tracker.figures.readings;
	cr_expect_float_eq(readings->fps, 50, 1e-6);
	cr_expect_float_eq(
		readings->low_fps, 1000 / ((220 + 9 * 20) / 10.0), 1e-6);
	cr_expect_eq(readings->limit, GP_LIMIT_CPU);
	cr_expect_eq(readings->hitch_count, 1);
	cr_expect_eq(readings->hitch.cause, GP_CAUSE_SHADER);
	cr_expect(readings->hitch_age_s > 0.8 && readings->hitch_age_s < 1.21);

	/* The 60 frames since make 20 columns, and the hitch closed one. */
	for (int i = 0; i < GP_GRAPH_COLUMNS; i++) {
		bool hitch = i == GP_GRAPH_COLUMNS - 21;
		cr_expect_eq(
			tracker.figures.graph[i].frame_ms, hitch ? 220 : 20);
		cr_expect_eq(tracker.figures.graph[i].hitch_colour != 0, hitch);
	}
}

static const char *evidence_with(struct gp_tracker *tracker, int call_ms) {
	struct gp_slow_call call = {
		.event = {.call = "glDrawElements",
			.kind = GP_EVENT_FIRST_DRAW,
			.ns = call_ms * INT64_C(1000000),
			.object = {.type = GP_OBJECT_PROGRAM,
				.id = 41,
				.label = "water"}},
		.calls = 1,
	};
	add_frames(tracker, 30, 20, 0, NAN);
	gp_tracker_note_calls(tracker, &call, call_ms > 0);
	add_frames(tracker, 1, 220, 200, NAN);
	add_frames(tracker, 21, 20, 0, NAN);
	return tracker->figures.readings.hitch.evidence;
}

Test(tracker, the_last_hitch_names_the_object_that_explains_it) {
	static struct gp_tracker tracker;
	cr_expect_str_eq(evidence_with(&tracker, 190),
		"190 ms compile of program 41 \"water\", in glDrawElements");
	/* 52 frames later, the same place in the tracker's ring of 13. */
	cr_expect_null(strstr(evidence_with(&tracker, 0), "water"));
	cr_expect_null(strstr(evidence_with(&tracker, 5), "water"));
	cr_expect_eq(tracker.figures.readings.hitch_count, 3);
}

Test(tracker, a_sensor_is_held_for_five_seconds) {
	static struct gp_tracker tracker;
	add_frames(&tracker, 1, 20, 0, 65);
	add_frames(&tracker, 200, 20, 0, NAN);
	cr_expect_eq(tracker.figures.readings.rows[0], 65);
	add_frames(&tracker, 100, 20, 0, NAN);
	cr_expect(isnan(tracker.figures.readings.rows[0]));
}
