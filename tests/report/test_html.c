#include <unistd.h>

#include "tests/report/commands.h"

#define MARKUP "</script><!--<script><img src=x onerror=alert(1)><i>&amp;"

/* What probe.js sees of the report in a real browser. */
static struct json_object *browse(const char *log) {
	struct run made = COMMAND("report", "--html", "report.html", log);
	cr_assert_eq(made.status, 0, "%s", made.err);
	write_file("probed.html",
		format("%s<script>%s</script>", read_file("report.html"),
			read_file(SOURCE_DIR "/tests/report/probe.js")));
	struct run shown = run((struct launch){
		.argv = LIST("chromium", "--headless", "--disable-gpu",
			"--disable-quic", "--no-first-run",
			"--disable-background-networking",
			"--disable-component-update", "--disable-sync",
			"--host-resolver-rules=MAP * ~NOTFOUND",
			"--user-data-dir=profile", "--enable-logging=stderr",
			"--dump-dom",
			format("file://%s/probed.html", scratch()),
			geteuid() == 0 ? "--no-sandbox" : NULL),
		.env = LIST(format("HOME=%s", scratch())),
		.timeout_s = 300,
	});
	/* dygraphs 2.2.2 remarks on the points that it keeps beside a zoom. */
	cr_expect_eq(occurrences(shown.err, ":CONSOLE"),
		occurrences(shown.err, " points out of X bounds"), "%s",
		shown.err);
	const char *text = strstr(shown.out, "{\"title\"");
	cr_assert(text, "the page did not run:\n%s", shown.err);
	return json_tokener_parse(text);
}

Test(html, draws_jumps_and_keeps_names_as_text) {
	write_game(MARKUP, MARKUP);
	char *log = read_file("game.csv");
	write_file("game.csv",
		format("%.*s" MARKUP "%s",
			(int)(strstr(log, "gpu_temp_c") - log), log,
			strchr(log, '\n')));
	struct json_object *seen = browse("game.csv");
	cr_expect_str_eq(text_at(seen, "/title"), MARKUP);
	cr_expect_str_eq(text_at(seen, "/marks/2"), MARKUP);
	cr_expect_str_eq(text_at(seen, "/counters/5"), MARKUP);
	expect_number(seen, "/injected", 0);
	expect_number(seen, "/fetched", 0);
	cr_expect_str_eq(text_at(seen, "/tiles/0"), "85.0");
	cr_expect_str_eq(text_at(seen, "/firstHitch/4"), "shader");
	expect_number(seen, "/histogramFrames", 199);
	expect_number(seen, "/points", 200);
	cr_expect_gt(number_at(seen, "/painted"), 1000);

	/* The worst hitch is frame 100, and all charts show frames 75 to 125.
	 */
	EXPECT_IN(text_at(seen, "/legend"), "frame_ms 210");
	EXPECT_IN(text_at(seen, "/legend"), "frame 100");
	cr_assert_eq(length_at(seen, "/ranges"), 4);
	for (int i = 0; i < 4; i++) {
		expect_number(seen, format("/ranges/%d/0", i), 1.84);
		expect_number(seen, format("/ranges/%d/1", i), 2.54);
	}
	cr_expect_str_eq(text_at(seen, "/zoomedAfterReset"), "false");
	EXPECT_IN(read_file("report.html"), "Dan Vanderkam");
}

static const char *cells_of(int frame) {
	if (frame == 77778) {
		return "500,431";
	}
	/* Slow, but no hitch. */
	return frame == 50003 ? "17,0" : "10,0";
}

Test(html, a_long_log_is_thinned_but_keeps_its_spike_and_its_pause) {
	FILE *log = create_file("log.csv");
	fputs("frame,time_s,frame_ms,x\n", log);
	for (int frame = 1; frame <= 100500; frame++) {
		/* Nothing is logged from 3.02 s to 8.03 s. */
		frame += frame == 303 ? 500 : 0;
		fprintf(log, "%d,%.2f,%s\n", frame, frame / 100.0,
			cells_of(frame));
	}
	fclose(log);
	struct json_object *seen = browse("log.csv");
	cr_expect_lt(number_at(seen, "/points"), 20100);
	cr_expect_geq(number_at(seen, "/highest"), 500);
	cr_expect_str_eq(text_at(seen, "/lengths"), "10 17 500");
	expect_number(seen, "/histogramFrames", 100000);
	cr_assert_eq(length_at(seen, "/breaks"), 1);
	expect_number(seen, "/breaks/0", (3.02 + 8.03) / 2);
	/* A chart with only its 0 has no scale. */
	cr_expect_geq(number_at(seen, "/fewestLabels"), 2);

	EXPECT_IN(text_at(seen, "/legend"), "frame 77778");
}
