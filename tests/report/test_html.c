#include "tests/report/browser.h"
#include "tests/report/pass_game.h"

#define MARKUP "</script><!--<script><img src=x onerror=alert(1)><i>&amp;"

static const struct screen laptop = {
	.width = 1366, .height = 650, .dark = true};
static const struct screen phone = {.width = 360, .height = 640, .touch = true};

/* What probe.js sees of the report in a real browser. */
static struct json_object *browse(const char *log) {
	struct run made = COMMAND("report", "--html", "report.html", log);
	cr_assert_eq(made.status, 0, "%s", made.err);
	browser_open("report.html", laptop);
	struct json_object *seen =
		browser_eval(read_file(SOURCE_DIR "/tests/report/probe.js"));
	browser_close();
	return seen;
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

	/* The worst hitch is frame 100, and all charts show 75 to 125. */
	EXPECT_IN(text_at(seen, "/legend"), "frame_ms 210");
	EXPECT_IN(text_at(seen, "/legend"), "frame 100");
	cr_assert_eq(length_at(seen, "/ranges"), 5);
	for (int i = 0; i < 5; i++) {
		expect_number(seen, format("/ranges/%d/0", i), 1.84);
		expect_number(seen, format("/ranges/%d/1", i), 2.54);
	}
	/* That frame is 9 ms of the game's code under 200 ms of compiling. */
	EXPECT_IN(text_at(seen, "/budget/legend"), "Shaders 200.00");
	cr_expect_str_eq(text_at(seen, "/budget/at4ms"), "game");
	cr_expect_str_eq(text_at(seen, "/budget/at100ms"), "shader");
	EXPECT_IN(text_at(seen, "/answer"), "3 hitches cost 350 ms");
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

static void expect_true(const char *script) {
	cr_expect(json_object_get_boolean(browser_eval(script)), "not so: %s",
		script);
}

static const char *text_of(const char *selector) {
	return json_object_get_string(browser_eval(
		format("document.querySelector('%s').innerText", selector)));
}

static void expect_on_screen(const char *selector) {
	expect_true(format(
		"{ const box = document.querySelector('%s').getBoundingClientRect();"
		"box.height > 0 && box.top > -1 && box.bottom < innerHeight + 1; }",
		selector));
}

/* Scrolls to the element, and gives the protocol's words for a point in it. */
static const char *point_in(const char *selector) {
	return json_object_get_string(browser_eval(format(
		"{ const node = document.querySelector('%s'); node.scrollIntoView({block: 'nearest'});"
		"const box = node.getBoundingClientRect();"
		"new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done("
		"`\"x\": ${box.left + box.width / 2}, \"y\": ${box.top + box.height / 2}`)))); }",
		selector)));
}

static void mouse(const char *type, const char *point) {
	browser_call("Input.dispatchMouseEvent",
		format("\"type\": \"%s\", %s, \"button\": \"%s\", \"clickCount\": 1",
			type, point,
			strcmp(type, "mouseMoved") == 0 ? "none" : "left"));
}

static void click(const char *selector) {
	const char *point = point_in(selector);
	mouse("mousePressed", point);
	mouse("mouseReleased", point);
}

static void touch(const char *type, const char *point) {
	browser_call("Input.dispatchTouchEvent",
		format("\"type\": \"%s\", \"touchPoints\": [%s]", type,
			point ? format("{%s}", point) : ""));
}

/* 600 frames of 10 ms. Every 50th is a hitch, and frame 300 the worst. */
static void write_hitches(void) {
	FILE *log = create_file("log.csv");
	fputs("frame_ms,cpu_ms,vram_bytes,a,b,c,d\n", log);
	for (int frame = 1; frame <= 600; frame++) {
		int ms = frame == 300 ? 200 : 10 + 40 * (frame % 50 == 0);
		fprintf(log, "%d,%d,%s,%d,%d,%d,7\n", ms, ms - 1,
			frame % 20 == 1 ? "5285000000" : "", ms, ms, ms);
	}
	fclose(log);
}

static void use_on_a_laptop(void) {
	browser_open("report.html", laptop);
	expect_true(
		"getComputedStyle(document.body).backgroundColor === 'rgb(14, 17, 23)'");
	EXPECT_IN(text_of("#subtitle"), "only the part of the log from 0.1 s");
	EXPECT_IN(text_of("#hitch-key"), "cpu");
	expect_true(
		"{ const colours = [...document.querySelectorAll('#frames .key')]"
		".map((key) => getComputedStyle(key, '::before').backgroundColor);"
		"colours.length === 3 && new Set(colours).size === 3; }");

	cr_expect_str_eq(text_of("#more-hitches"), "Show 4 more");
	click("#more-hitches");
	point_in("#hitches tr:nth-child(12)");
	expect_on_screen("#hitches tr:nth-child(12)");

	click("#counters tr:nth-child(2) input");
	expect_on_screen(".counter:nth-child(4)");
	EXPECT_IN(text_of("#counters tr:nth-child(2)"), "5.29 GB");

	click("#hitches tr");
	expect_on_screen("#frame-chart");
	mouse("mouseMoved", "\"x\": 300, \"y\": 200");
	mouse("mouseMoved", "\"x\": 5, \"y\": 5");
	EXPECT_IN(text_of("#frame-legend"), "frame_ms 200");
	EXPECT_IN(text_of("#chosen"), "Frame 300 took 200 ms");
	EXPECT_IN(text_of(".counter:nth-child(4) .legend"), "5.29 GB");

	/* Frame 300 lasts from 3.19 s to 3.39 s, and is level all that time. */
	expect_true(
		"{ const [x, y] = charts[0].toDomCoords(3.22, 200);"
		"const [, , blue] = charts[0].hidden_.getContext('2d').getImageData(x, y, 1, 1).data;"
		"blue > 150; }");
}

static void use_on_a_phone(void) {
	browser_open("report.html", phone);
	expect_true(
		"getComputedStyle(document.body).backgroundColor === 'rgb(243, 245, 249)'");
	expect_true("document.documentElement.scrollWidth === 360");
	expect_on_screen(".tile:last-child");

	touch("touchStart", point_in("#frame-chart"));
	touch("touchEnd", NULL);
	expect_true("/frame_ms \\d/.test(byId('frame-legend').innerText)");

	browser_eval(
		"byId('frame-chart').scrollIntoView({block: 'center'}); window.scrolled = scrollY");
	point_in("#frame-chart");
	touch("touchStart", "\"x\": 200, \"y\": 400");
	for (int step = 1; step <= 5; step++) {
		touch("touchMove",
			format("\"x\": %d, \"y\": %d", 200 - 8 * step,
				400 - 30 * step));
	}
	touch("touchEnd", NULL);
	expect_true(
		"new Promise((done) => { const check = (left) => scrollY > scrolled + 50 || left === 0 ?"
		"done(left > 0) : setTimeout(check, 50, left - 1); check(200); })");
	expect_true("!charts[0].isZoomed()");
}

static void look_at_a_comparison(void) {
	write_game(MARKUP, "");
	COMMAND("compare", "--html=compare.html", "log.csv", "log.csv", "--vs",
		"game.csv");
	browser_open("compare.html", phone);
	cr_expect_str_eq(text_of("h1"), MARKUP);
	expect_true(
		"document.querySelectorAll('img, i').length === 0 && document.documentElement.scrollWidth === 360");
	expect_on_screen("#verdict h2");
	/* The runs before last 6.63 s, and the one after 2.34 s. */
	expect_true(
		"[...document.querySelectorAll('#overlay path')]"
		".map((path) => path.classList[0] + Math.round(path.getBBox().width)).join() ==="
		"'before1000,before1000,after353'");
}

static void expect_nothing_cut_off(const char *page) {
	browser_open(page, phone);
	expect_true(
		"[...document.querySelectorAll('section, .scroll')].every((box) =>"
		"box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight)");
}

static void look_at_long_names(void) {
	const char *name = format("Forward_%055d", 0);
	write_pass_game("x", (struct pass_game){.label = name});
	write_file("x.json",
		format("{\"format_version\": 2, \"marks\": [{\"time_s\": 1, \"label\": \"%s\"}]}",
			name));
	COMMAND("report", "--html=names.html", "x.csv");
	expect_nothing_cut_off("names.html");
	EXPECT_IN(text_of("#marks"), name);
	/* Unfolded, the passes are taller than the screen. */
	expect_true(
		"document.querySelectorAll('#passes button').forEach((button) => button.click());"
		"byId('pass-table').clientHeight > innerHeight");
	COMMAND("compare", "--html=names.html", "x.csv", "x.csv");
	expect_nothing_cut_off("names.html");
	EXPECT_IN(text_of("main"), name);
}

Test(html, works_in_a_small_window_and_on_a_phone) {
	write_hitches();
	COMMAND("report", "--html=report.html", "--from=0.1", "log.csv");
	use_on_a_laptop();
	use_on_a_phone();
	look_at_a_comparison();
	look_at_long_names();
	browser_close();
}
