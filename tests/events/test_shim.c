#include <stdlib.h>

#include "tests/events/plan.h"
#include "tests/support/outcome.h"
#include "tests/support/table.h"

#define SLOW BUILD_DIR "/tests/events/slow"

/* FNV-1a of the two sources, worked out with Python, and their sum. */
#define FRAGMENT_HASH "0xd8597645ae9ef6b8"
#define PROGRAM_HASH "0x2e8b2053a9e6d60a"

#define REPLACED "\xef\xbf\xbd"
#define PLAIN_LABEL "=1+1,\"<b>" REPLACED REPLACED "[2J" REPLACED "\xc3\xa9"

static struct table events, frames;

static struct run play(const char *scene, const char *const *env) {
	struct run ran = run_profiled(
		(struct launch){.argv = LIST(SLOW, scene), .env = env});
	events = table_read("log.events.csv");
	frames = table_read("log.csv");
	return ran;
}

static size_t find_row(size_t frame, const char *call) {
	for (size_t row = 0; row < events.rows; row++) {
		if (table_number(&events, row, "frame") == (double)frame &&
			strcmp(table_text(&events, row, "call"), call) == 0 &&
			table_number(&events, row, "ms") >= PLANTED_MS * 0.99) {
			return row;
		}
	}
	cr_assert_fail("no %s in frame %zu:\n%s", call, frame,
		read_file("log.events.csv"));
	return 0;
}

/* `cells` are those from `kind` on, without the times and the thread. */
static void expect_event(
	enum planted step, const char *call, const char *cells) {
	static const char *const columns[] = {"kind", "background", "object",
		"id", "hash", "width", "height", "depth", "format", "bytes",
		"label"};
	size_t frame = (size_t)step * PLANTED_FRAMES;
	size_t row = find_row(frame, call);
	const char *found = "";
	for (size_t i = 0; i < sizeof(columns) / sizeof(*columns); i++) {
		found = format("%s%s%s", found, i > 0 ? "|" : "",
			table_text(&events, row, columns[i]));
	}
	cr_expect_str_eq(found, cells, "%s: %s, not %s", call, found, cells);

	double from_s = table_number(&events, row, "time_s");
	double until_s = from_s + table_number(&events, row, "ms") / 1000;
	cr_expect_geq(
		from_s + 0.01, table_number(&frames, frame - 2, "time_s"));
	cr_expect_leq(
		until_s - 0.01, table_number(&frames, frame - 1, "time_s"));
}

static void expect_planted(const struct run *ran) {
	long program = strtol(ran->out, NULL, 10);
	expect_event(PLANTED_COMPILE, "glCompileShader",
		"compile|0|shader|1|" FRAGMENT_HASH "||||||");
	const char *water =
		format("0|program|%ld|" PROGRAM_HASH "||||||water", program);
	expect_event(PLANTED_LINK, "glLinkProgram", format("link|%s", water));
	expect_event(PLANTED_FIRST_DRAW, "glDrawArrays",
		format("first_draw|%s", water));
	expect_event(PLANTED_DRAW, "glDrawArrays", format("draw|%s", water));
	expect_event(PLANTED_TEXTURE, "glTexImage2D",
		"upload|0|texture|7||512|256|1|RGB8|524288|'" PLAIN_LABEL);
	expect_event(PLANTED_LATE_LABEL, "glTexImage2D",
		"upload|0|texture|7||512|256|1|SRGB8_ALPHA8|524288|boss");
	expect_event(PLANTED_REUSED_NAME, "glTexImage2D",
		"upload|0|texture|7||512|256|1|RGB|524288|");
	expect_event(PLANTED_BUFFER, "glBufferData",
		"upload|0|buffer|9||||||1048576|terrain");
	expect_event(PLANTED_FENCE, "glClientWaitSync", "fence|0|||||||||");
	expect_event(PLANTED_READ_BACK, "glReadPixels",
		"read_back|0||||16|8|1|BGRA||");
	expect_event(PLANTED_LOADER, "glFinish", "finish|1|||||||||");

	/* A driver's thread may have queued these, so it must not be asked. */
	expect_event(PLANTED_UNPACK_BUFFER, "glTexImage2D",
		"upload|0|texture|||512|256|1|RGBA8|524288|");
	expect_event(PLANTED_BUFFER_UPDATE, "glBufferSubData",
		"upload|0|buffer|||||||524288|");
}

Test(events, a_slow_call_has_its_frame_and_object_but_not_its_source) {
	struct run ran = play("planted", LIST("mesa_glthread=false"));
	expect_planted(&ran);
	for (size_t row = 0; row < events.rows; row++) {
		cr_expect_geq(table_number(&events, row, "ms"), 1);
	}
	const char *report = COMMAND("report", "--json", "log.csv").out;
	EXPECT_IN(report, "glTexImage2D 512x256 SRGB8_ALPHA8 \\\"boss\\\"");
	EXPECT_IN(report, "\\\"water\\\", in glLinkProgram");
	cr_expect_not(file_exists("log.shaders.txt"));
	struct run found = run((struct launch){
		.argv = LIST("sh", "-c", "grep -l secret log.*")});
	cr_expect_eq(found.status, 1, "%s", found.out);
}

Test(events, a_source_is_saved_once_on_request) {
	struct run ran = run((struct launch){
		.argv = LIST(GPUPROF, "run", "--save-shaders", SLOW, "planted"),
		.env = LIST("mesa_glthread=true"),
	});
	cr_assert_eq(ran.status, 0, "%s", ran.err);
	events = table_read("log.events.csv");
	frames = table_read("log.csv");
	expect_planted(&ran);
	const char *saved = read_file("log.shaders.txt");
	const char *program =
		format("\n==== " PROGRAM_HASH " program %ld water\n"
		       "[vertex shader]\n" VERTEX_SOURCE "\n"
		       "[fragment shader]\n" FRAGMENT_SOURCE "\n",
			strtol(ran.out, NULL, 10));
	EXPECT_IN(saved, program);
	cr_expect_eq(occurrences(saved, PROGRAM_HASH), 1);
}

/* A later frame that is logged may name it, and will not bring it again. */
Test(events, a_source_outlasts_the_kept_frame_that_first_had_it) {
	play("planted", LIST("GPUPROF_SAVE_SHADERS=1", "GPUPROF_KEEP=0.001"));
	cr_expect_eq(frames.rows, 0);
	cr_expect_eq(events.rows, 0);
	const char *saved = read_file("log.shaders.txt");
	cr_expect_eq(occurrences(saved, PROGRAM_HASH), 1, "%s", saved);
	EXPECT_IN(saved, VERTEX_SOURCE);
}

Test(events, kept_frames_save_no_source_past_the_size_limit) {
	play("planted",
		LIST("GPUPROF_SAVE_SHADERS=1", "GPUPROF_KEEP=0.001",
			"GPUPROF_MAX_MB=0.0001"));
	cr_expect_eq(occurrences(read_file("log.shaders.txt"), "===="), 0);
}

Test(events, a_game_that_is_always_slow_keeps_only_its_worst_calls) {
	play("flood", NULL);
	size_t upload = find_row(FLOOD_FRAMES - 1, "glTexImage2D");
	cr_expect_eq(table_number(&events, upload, "usual_ms"), 0);

	/* 1,000 rows, 10 a second, and 50 for each doubling of the noise. */
	double seconds = table_number(&frames, FLOOD_FRAMES - 1, "time_s");
	cr_expect_leq((double)events.rows, 1000 + 10 * seconds + 50 * 8);

	/* Until then, calls without a row of their own are in a sum. */
	double calls = 0, ms = 0, usual_ms = 0;
	for (size_t row = 0; row < events.rows; row++) {
		double frame = table_number(&events, row, "frame");
		if (frame > 10 && frame <= 50 &&
			strcmp(table_text(&events, row, "call"), "glFinish") ==
				0) {
			calls += table_number(&events, row, "calls");
			ms += table_number(&events, row, "ms");
			usual_ms += table_number(&events, row, "usual_ms");
		}
	}
	cr_expect_eq(calls, 40 * FLOOD_CALLS);
	cr_expect_geq(usual_ms, 40 * FLOOD_CALLS);
	cr_expect_leq(usual_ms, ms);
}
