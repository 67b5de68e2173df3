/* Presses the keys in a real game, on a display that no other test uses. */
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "counters/util/clock.h"
#include "tests/overlay/screenshot.h"
#include "tests/support/table.h"

#define LOVE LIST("love", SOURCE_DIR "/tests/overlay/love")
#define LINE_HEIGHT 18

#define AWAIT(condition) \
	for (int tries = 0; !(condition); tries++) { \
		cr_assert_lt(tries, 600, "never: %s", #condition); \
		gp_sleep_ns(50 * GP_NS_PER_MS); \
	}

static struct run programs[4];
static size_t program_count;
static char *screen; /* the Xvfb's name */

static struct run *start(struct launch launch) {
	programs[program_count] = run_start(launch);
	return &programs[program_count++];
}

static void end_latest(int signal) {
	kill(programs[--program_count].pid, signal);
	run_wait(&programs[program_count]);
}

static void end_all(void) {
	while (program_count > 0) {
		end_latest(program_count > 2 ? SIGKILL : SIGTERM);
	}
}

static void start_xvfb(void) {
	struct run *xvfb = start((struct launch){LIST("Xvfb", "-displayfd", "1",
		"-noreset", "-nolisten", "tcp", "-screen", "0", "320x240x24")});
	await_text(xvfb->out_path, "\n");
	screen = format(":%d", atoi(read_file(xvfb->out_path)));
	setenv("DISPLAY", screen, 1);
}

TestSuite(keys, .init = start_xvfb, .fini = end_all);

/* In a window on Xvfb. Its kiosk gives each new window the focus. */
static void start_weston(void) {
	struct run *weston = start((struct launch){
		LIST("weston", "--no-config", "--backend=x11-backend.so",
			"--use-pixman", "--xwayland", "--shell=kiosk-shell.so",
			"--socket=wl", "--width=320", "--height=240")});
	const char *announcement = "listening on display :";
	await_text(weston->err_path, announcement);
	const char *line = strstr(read_file(weston->err_path), announcement);
	setenv("DISPLAY", format(":%d", atoi(line + strlen(announcement))), 1);
	setenv("WAYLAND_DISPLAY", "wl", 1);
}

static void press(const char *keys) {
	cr_assert_eq(run((struct launch){
				 LIST("sh", "-c", format("xdotool %s", keys)),
				 LIST(format("DISPLAY=%s", screen))})
			     .status,
		0);
}

static size_t count_in(const char *path, const char *text) {
	return file_exists(path) ? occurrences(read_file(path), text) : 0;
}

static size_t rows(void) {
	return count_in("log.csv", "\n") - 1;
}

static size_t marks(void) {
	return count_in("log.json", "\"label\"");
}

static void await_frames(void) {
	size_t wanted = rows() + 10;
	AWAIT(rows() >= wanted);
}

static bool log_stands_still(void) {
	size_t before = rows();
	gp_sleep_ns(400 * GP_NS_PER_MS);
	return rows() == before;
}

static int panel_height(void) {
	static uint32_t pixels[320 * 240];
	Display *display = XOpenDisplay(screen);
	XImage *image = XGetImage(display, DefaultRootWindow(display), 0, 0,
		320, 240, AllPlanes, ZPixmap);
	memcpy(pixels, image->data, sizeof(pixels));
	XDestroyImage(image);
	XCloseDisplay(display);
	return screenshot_extent(&(struct screenshot){320, 240, pixels}, PANEL)
		.height;
}

/* gpuprof begins to listen some time after the first frame. */
static struct run *start_game(const char *const *env, const char *mark) {
	struct run *game = start((struct launch){LOVE, env, .preload = SHIM});
	await_text(game->out_path, "focused");
	AWAIT((press(mark), marks() > 0));
	return game;
}

/* By X's key codes, as xdotool would add left Shift to Shift_R. */
#define LOG_KEY "key 50+68"
#define MARK_KEY "key 50+69"
#define OVERLAY_KEY "key 62+96"

static void play(const char *driver, const char *setting) {
	setenv("SDL_VIDEODRIVER", driver, 1);
	/* Weston pushes an X window's top left corner off the screen. */
	struct run *game = start_game(
		LIST("GPUPROF_HOLD=1", "GPUPROF_OVERLAY_CORNER=bottom-right",
			setting),
		MARK_KEY);
	cr_expect_eq(rows(), 0);
	cr_expect_eq(panel_height(), 0);

	press(LOG_KEY " " OVERLAY_KEY);
	await_frames();
	AWAIT(panel_height() > LINE_HEIGHT);
	press(OVERLAY_KEY);
	AWAIT(panel_height() == LINE_HEIGHT);
	press(OVERLAY_KEY);
	AWAIT(panel_height() == 0);

	/* Half a chord, the other Shift, and another program's keys. */
	size_t before = marks();
	press("key 69 62+69 keydown 50");
	struct run *other = start((struct launch){LOVE});
	await_text(other->out_path, "focused");
	press("keyup 50 " MARK_KEY);
	await_text(other->out_path, "key f3");
	await_frames();
	size_t times_focused = count_in(game->out_path, "focused");
	end_latest(SIGKILL);
	if (!getenv("WAYLAND_DISPLAY")) {
		press("search --onlyvisible --name Untitled windowfocus");
	}
	AWAIT(count_in(game->out_path, "focused") > times_focused);
	await_frames();
	/* Shift went up elsewhere. A key that is held counts once. */
	press("key 69 keydown 50+69 sleep 0.8 keyup 69+50");
	AWAIT(marks() > before);
	await_frames();
	cr_expect_eq(marks(), before + 1);

	press(LOG_KEY);
	AWAIT(log_stands_still());
	AWAIT(count_in(game->out_path, "key f2\n") == 2);
	cr_expect_eq(count_in(game->out_path, "key f12\n"), 3);
}

Test(keys, x11) {
	play("x11", NULL);
}

Test(keys, xwayland_with_egl) {
	start_weston();
	play("x11", "SDL_VIDEO_X11_FORCE_EGL=1");
}

Test(keys, wayland) {
	start_weston();
	play("wayland", NULL);
}

Test(keys, can_be_changed) {
	struct run *game =
		start_game(LIST(OVERLAY_ON, "GPUPROF_KEY_MARK= control_l + M",
				   "GPUPROF_KEY_LOG=none",
				   "GPUPROF_KEY_OVERLAY=Shift+F99"),
			"key ctrl+m");
	await_frames();
	size_t before = marks();
	press(LOG_KEY " " MARK_KEY " " OVERLAY_KEY);
	AWAIT(panel_height() == LINE_HEIGHT);
	await_frames();
	cr_expect_eq(marks(), before);
	cr_expect_eq(count_in(game->err_path, "ignoring"), 1);
	cr_expect_eq(count_in(game->err_path, "KEY_OVERLAY='Shift+F99'"), 1);
}

static bool listens(const char *const *env) {
	struct run game = run_profiled((struct launch){
		LIST(PAINTED, "glx", "command", "64", "64", "9", "1"), env});
	return strstr(game.out, "gpuprof-keys") != NULL;
}

Test(keys, are_off_unless_wanted) {
	setenv("COMMAND", "cat /proc/$PPID/task/*/comm", 1);
	cr_expect(listens(LIST(OVERLAY_ON)));
	cr_expect(listens(LIST("GPUPROF_KEYS=1")));
	cr_expect_not(listens(LIST(OVERLAY_ON, "GPUPROF_KEYS=0")));
	cr_expect_not(listens(NULL));
}
