/* Where the panel goes, and how large it is. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "tests/overlay/screenshot.h"
#include "tests/support/table.h"

#define SMALL_GAME LIST(PAINTED, "glx", "plain", "640", "480", "2")

Test(corner, each_one) {
	static const char *const corners[] = {
		"top-right", "bottom-left", "Bottom-Right"};
	for (size_t i = 0; i < 3; i++) {
		struct screenshot shot = screenshot_of(SMALL_GAME,
			LIST(OVERLAY_ON, "GPUPROF_OUTPUT=none",
				format("GPUPROF_OVERLAY_CORNER=%s",
					corners[i])));
		struct box panel = screenshot_extent(&shot, PANEL);
		cr_expect_eq(panel.x, i == 1 ? 6 : 640 - 6 - panel.width);
		cr_expect_eq(panel.y, i == 0 ? 6 : 480 - 6 - panel.height);
	}
}

static void check_size(const char *width, const char *height,
	const char *setting, int rows, int zoom) {
	struct screenshot shot = screenshot_of(
		LIST(PAINTED, "gles2", "plain", width, height, "1"),
		LIST(OVERLAY_ON, setting));
	cr_expect(
		screenshot_shows(&shot, "no hitch so far", QUIET, rows, zoom));
}

Test(scale, follows_1080p) {
	check_size("1920", "1080", NULL, 24, 1);
}

Test(scale, follows_4k) {
	check_size("3840", "2160", NULL, 24, 2);
}

Test(scale, is_chosen) {
	check_size("640", "480", "GPUPROF_OVERLAY_SCALE=2", 32, 1);
}

Test(settings, bad_values_get_one_message_each) {
	struct run game = run_profiled((struct launch){SMALL_GAME,
		LIST(OVERLAY_ON, "GPUPROF_OVERLAY_CORNER=middle",
			"GPUPROF_OVERLAY_SCALE=100")});
	cr_expect_eq(occurrences(game.err, "gpuprof:"), 2, "%s", game.err);
	cr_expect(strstr(game.err, "GPUPROF_OVERLAY_CORNER='middle'"));
	cr_expect(strstr(game.err, "GPUPROF_OVERLAY_SCALE='100'"));
	struct screenshot shot = screenshot_read("shot.ppm");
	struct box panel = screenshot_extent(&shot, PANEL);
	cr_expect(panel.x == 6 && panel.y == 6 && panel.width == 234);
}

Test(settings, off_unless_asked_for) {
	struct screenshot shot = screenshot_of(SMALL_GAME, NULL);
	cr_expect_eq(screenshot_extent(&shot, PANEL).width, 0);
}

static void check_resize(const char *api) {
	struct screenshot shot =
		screenshot_of(LIST(PAINTED, api, "resize", "400", "300", "5"),
			LIST(OVERLAY_ON, "GPUPROF_OVERLAY_CORNER=top-right"));
	cr_assert_eq(shot.width, 900);
	struct box panel = screenshot_extent(&shot, PANEL);
	cr_expect(panel.y == 8 && panel.x + panel.width == 900 - 8);
	cr_expect(screenshot_shows(&shot, "FPS", QUIET, 16, 1));
}

Test(resize, glx) {
	check_resize("glx");
}

Test(resize, egl) {
	check_resize("gles3");
}

Test(damage, covers_the_panel) {
	struct run game = run_profiled((struct launch){
		LIST(PARTIAL, "gles2"), LIST(OVERLAY_ON), .preload = EGL_SPY});
	const char *swap = strstr(game.out, "swap");
	int y = 0, height = 0;
	cr_assert(swap &&
			sscanf(swap, "swap 1 2 3 4 6 %d 234 %d", &y, &height) ==
				2,
		"%s", game.out);
	cr_expect(y + height == 300 - 6 && height > 100);
	const char *rects = format(" 1 2 3 4 6 %d 234 %d\n", y, height);
	cr_expect_eq(occurrences(game.out, format("swap%s", rects)), 10);
	cr_expect_eq(occurrences(game.out, format("region%s", rects)), 9);
}

/*
 * The fifth frame loses its panel. Both back buffers still show it, and so may
 * the fifth's own, had the form changed after the game asked.
 */
Test(damage, a_buffer_with_an_old_panel_is_drawn_whole) {
	const char *hide =
		"COMMAND=for i in $(seq 100); do " GPUPROF
		" overlay hidden -p $PPID >&2 && exit; sleep 0.1; done";
	struct run game = run_profiled((struct launch){LIST(PARTIAL, "gles2"),
		LIST(OVERLAY_ON, hide), .preload = EGL_SPY});
	const char *whole = "age 0\nregion\nswap\n";
	cr_expect(
		strstr(game.out, format("%s%s%sage 2\n", whole, whole, whole)),
		"%s", game.out);
	cr_expect_eq(occurrences(game.out, "age 2\n"), 7);
}

static unsigned long x_requests(const char *setting) {
	struct run game = run_profiled((struct launch){
		LIST(PAINTED, "glx", "plain", "64", "64", "40", "1"),
		LIST(setting)});
	return strtoul(strchr(game.out, ' '), NULL, 10);
}

/* Each time, two requests; and a few more to have any answered. */
Test(size, is_asked_twice_a_second) {
	unsigned long without = x_requests("GPUPROF_OVERLAY=0");
	long added = (long)(x_requests(OVERLAY_ON) - without);
	struct table log = table_read("log.csv");
	double seconds = table_number(&log, log.rows - 1, "time_s") -
		table_number(&log, 0, "time_s");
	cr_expect_leq(added, 20 + 4 * seconds);
}

Test(damage, is_left_alone_with_no_overlay) {
	struct run game = run_profiled(
		(struct launch){LIST(PARTIAL, "gles2"), .preload = EGL_SPY});
	cr_expect_eq(occurrences(game.out, " 1 2 3 4\n"), 20);
}
