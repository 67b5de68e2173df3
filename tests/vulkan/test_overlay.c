/* Looks at running games, and presses their keys, on a display of its own. */
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <stdlib.h>

#include "counters/util/clock.h"
#include "tests/overlay/screenshot.h"
#include "tests/vulkan/play.h"

#define WIDTH 320
#define HEIGHT 240
#define BLUE 0x0000ff
#define LINE_HEIGHT 18
#define ENDLESS "frames=1000000", "pace=10", "clear"
#define GIVES_UP "the overlay is off"
#define OVERLAY_KEY "62+96"

#define AWAIT(condition) \
	for (int tries = 0; !(condition); tries++) { \
		cr_assert_lt(tries, 1200, "never: %s", #condition); \
		gp_sleep_ns(50 * GP_NS_PER_MS); \
	}

static struct run xvfb, weston, game;
static char *screen;

static void start_xvfb(int depth) {
	xvfb = run_start((struct launch){
		.argv = LIST("Xvfb", "-displayfd", "1", "-noreset", "-nolisten",
			"tcp", "-screen", "0",
			format("%dx%dx%d", 2 * WIDTH, HEIGHT, depth))});
	await_text(xvfb.out_path, "\n");
	screen = format(":%ld", strtol(read_file(xvfb.out_path), NULL, 10));
	setenv("DISPLAY", screen, 1);
}

static void end(struct run *program, int signal) {
	if (program->pid > 0) {
		kill(program->pid, signal);
		run_wait(program);
		program->pid = 0;
	}
}

static void end_all(void) {
	end(&game, SIGKILL);
	end(&weston, SIGTERM);
	end(&xvfb, SIGTERM);
}

TestSuite(overlay, .fini = end_all);

static uint32_t channel(unsigned long pixel, unsigned long mask) {
	unsigned long step = mask & -mask, most = mask / step;
	return (uint32_t)(((pixel & mask) / step * 255 + most / 2) / most);
}

static struct screenshot look_at(int window) {
	Display *display = XOpenDisplay(screen);
	XImage *image = XGetImage(display, DefaultRootWindow(display),
		window * WIDTH, 0, WIDTH, HEIGHT, AllPlanes, ZPixmap);
	struct screenshot shot = {.width = WIDTH,
		.height = HEIGHT,
		.pixels = calloc((size_t)WIDTH * HEIGHT, sizeof(uint32_t))};
	for (int i = 0; i < WIDTH * HEIGHT; i++) {
		unsigned long pixel = XGetPixel(image, i % WIDTH, i / WIDTH);
		shot.pixels[i] = channel(pixel, image->red_mask) << 16 |
			channel(pixel, image->green_mask) << 8 |
			channel(pixel, image->blue_mask);
	}
	XDestroyImage(image);
	XCloseDisplay(display);
	return shot;
}

static int height_of(uint32_t colour, int window) {
	struct screenshot shot = look_at(window);
	int height = screenshot_extent(&shot, colour).height;
	free(shot.pixels);
	return height;
}

static void end_game(void) {
	end(&game, SIGKILL);
	cr_expect_str_empty(game.out, "%.3000s", game.out);
	cr_expect_null(strstr(game.err, GIVES_UP), "%s", game.err);
	AWAIT(height_of(BLUE, 0) == 0);
}

static size_t count_in(const char *path, const char *text) {
	return file_exists(path) ? occurrences(read_file(path), text) : 0;
}

/* A new swapchain's first frames may lack the panel. */
static bool catch_panel(struct screenshot *shot, int window) {
	free(shot->pixels);
	*shot = look_at(window);
	return screenshot_shows(shot, "FPS", QUIET, 12, 1);
}

static void expect_panel(int depth, int windows, const char *const *options) {
	start_xvfb(depth);
	game = run_start(launch_of((struct play){
		.options = options, .bare = true, .unchecked = true}));
	AWAIT(height_of(BLUE, 0) == HEIGHT);
	struct screenshot original = look_at(0);
	end_game();

	game = run_start(launch_of(
		(struct play){.options = options, .env = LIST(OVERLAY_ON)}));
	AWAIT(count_in("log.csv", "\n") > 30);
	for (int i = 0; i < windows; i++) {
		struct screenshot shot = {0};
		AWAIT(catch_panel(&shot, i));
		/* 36 characters of 6 pixels, 9 on each side, and a margin. */
		struct box panel = screenshot_extent(&shot, PANEL);
		cr_assert(panel.x == 6 && panel.y == 6 && panel.width == 234,
			"the panel is %d wide at %d, %d", panel.width, panel.x,
			panel.y);
		cr_expect_eq(
			screenshot_changes_outside(&shot, &original, panel), 0);
	}
	end_game();
}

Test(overlay, has_the_same_colours_in_an_srgb_window) {
	expect_panel(24, 1, LIST(ENDLESS, "format=50"));
}

Test(overlay, has_the_same_colours_in_ten_bits) {
	if (!has_new_mesa()) {
		cr_skip_test("this Mesa shows nothing on such a screen");
	}
	expect_panel(30, 1, LIST(ENDLESS, "format=58"));
}

Test(overlay, shows_in_two_windows_of_one_present_through_new_swapchains) {
	expect_panel(24, 2, LIST(ENDLESS, "windows", "together", "recreate"));
}

Test(overlay, leaves_imageless_framebuffers_valid_and_nothing_behind) {
	struct run ran = play((struct play){
		.options = LIST("frames=20", "imageless", "devices"),
		.env = LIST(OVERLAY_ON)});
	cr_expect_null(strstr(ran.err, GIVES_UP), "%s", ran.err);
}

/* Xvfb offers no HDR10, but Mesa does not look. */
Test(overlay, says_once_that_it_cannot_show_in_hdr) {
	struct run ran = play((struct play){
		.options = LIST("frames=20", "recreate", "space=1000104008"),
		.env = LIST(OVERLAY_ON),
		.unchecked = true});
	cr_expect_eq(occurrences(ran.err, GIVES_UP), 1, "%s", ran.err);
	EXPECT_IN(ran.err, "HDR");
	cr_expect_eq(table_read("log.csv").rows, 20);
}

Test(overlay, is_not_in_the_games_figures_under_lag) {
	struct run ran = play((struct play){.on_rig = true,
		.options = LIST("frames=60"),
		.env = LIST(OVERLAY_ON, "AMDRIG_LAG=3")});
	cr_expect_null(strstr(ran.err, GIVES_UP), "%s", ran.err);
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, 60);
	for (size_t row = 1; row < log.rows; row++) {
		double draws = draws_of(&log, row);
		cr_expect_eq(table_number(&log, row, "draw_calls"), draws);
		cr_expect_eq(table_number(&log, row, "upload_bytes"), 0);
		cr_expect_float_eq(
			table_number(&log, row, "gpu_ms"), 0.010 * draws, 1e-9);
	}
}

static void xdotool(const char *words) {
	struct run ran = run((struct launch){
		.argv = LIST("sh", "-c", format("xdotool %s", words)),
		.env = LIST(format("DISPLAY=%s", screen))});
	cr_assert_eq(ran.status, 0, "%s", ran.err);
}

static void focus_game(void) {
	Display *display = XOpenDisplay(screen);
	Window root = DefaultRootWindow(display), window = None;
	int x = 0, y = 0;
	XTranslateCoordinates(display, root, root, 150, 150, &x, &y, &window);
	XSetInputFocus(display, window, RevertToParent, CurrentTime);
	XCloseDisplay(display);
}

static bool takes_mark(void) {
	xdotool("key 50+69");
	return count_in("log.json", "\"label\"") > 0;
}

/* gpuprof begins to listen some time after the first frame. */
static void start_with_keys(const char *program, const char *const *options) {
	game = run_start(launch_of((struct play){.program = program,
		.options = options,
		.env = LIST("GPUPROF_KEYS=1")}));
	AWAIT(count_in("log.csv", "\n") > 2);
	focus_game();
	AWAIT(takes_mark());
}

Test(overlay, comes_and_goes_with_its_key_under_xlib) {
	start_xvfb(24);
	start_with_keys(NULL, LIST(ENDLESS, "once"));
	for (int i = 0; i < 2; i++) {
		AWAIT(height_of(PANEL, 0) == 0);
		xdotool("key " OVERLAY_KEY);
		AWAIT(height_of(PANEL, 0) > LINE_HEIGHT);
		xdotool("key " OVERLAY_KEY);
		AWAIT(height_of(PANEL, 0) == LINE_HEIGHT);
		xdotool("key " OVERLAY_KEY);
	}
	end_game();
}

#define VKCUBE_OPTIONS \
	"--incremental_present", "--width", "320", "--height", "240"

static void expect_key_in_vkcube(struct play vkcube) {
	start_with_keys(vkcube.program, vkcube.options);
	xdotool("key " OVERLAY_KEY);
	AWAIT(height_of(PANEL, 0) > LINE_HEIGHT);
	end(&game, SIGKILL);
	cr_expect_null(strstr(game.out, "Validation"), "%.3000s", game.out);
}

Test(overlay, comes_with_its_key_under_xcb) {
	start_xvfb(24);
	expect_key_in_vkcube((struct play){
		.program = "/usr/bin/vkcube", .options = LIST(VKCUBE_OPTIONS)});
}

/* Returns a vkcube for it. */
static struct play start_weston(void) {
	start_xvfb(24);
	weston = run_start((struct launch){
		.argv = LIST("weston", "--no-config",
			"--backend=x11-backend.so", "--use-pixman",
			"--shell=kiosk-shell.so", "--socket=wl", "--width=320",
			"--height=240")});
	await_text(weston.err_path, "/kiosk-shell.so");
	setenv("WAYLAND_DISPLAY", "wl", 1);
	static const char *const options[] = {
		"--wsi", "wayland", VKCUBE_OPTIONS, NULL};
	/* A newer vkcube has every window system in one program. */
	bool is_apart = file_exists("/usr/bin/vkcube-wayland");
	return (struct play){
		.program = is_apart ? "/usr/bin/vkcube-wayland"
				    : "/usr/bin/vkcube",
		.options = is_apart ? options + 2 : options,
	};
}

Test(overlay, comes_with_its_key_under_wayland) {
	expect_key_in_vkcube(start_weston());
}

static bool shows_whole_panel(uint32_t colour) {
	struct screenshot shot = look_at(0);
	struct box panel = screenshot_extent(&shot, colour);
	free(shot.pixels);
	return panel.x == 6 && panel.y == 6 && panel.width == 234 &&
		panel.height > LINE_HEIGHT;
}

/* X offers none of these formats. The panel's red, green and blue all differ.
 */
static void expect_panel_in_format(int number, uint32_t colour) {
	struct play vkcube = start_weston();
	vkcube.unchecked = true;
	vkcube.env = LIST(LAYER, OVERLAY_ON, format("LAYER_FORMAT=%d", number));
	game = run_start(launch_of(vkcube));
	AWAIT(shows_whole_panel(colour));
}

Test(overlay, has_the_same_colours_with_red_first) {
	expect_panel_in_format(37, PANEL);
}

Test(overlay, has_the_same_colours_in_ten_bits_with_red_first) {
	expect_panel_in_format(64, PANEL);
}

/* The nearest to the panel's colour are 3 of 31, 7 of 63 and 4 of 31. */
Test(overlay, has_the_nearest_colours_in_sixteen_bits) {
	expect_panel_in_format(4, 0x191c21);
}
