#include <criterion/criterion.h>
#include <string.h>

#include "counters/dearest_passes.h"
#include "counters/util/clock.h"
#include "tests/mali/play.h"
#include "tests/overlay/screenshot.h"

#define GPU_COLOUR 0x56d89a

static struct screenshot shot_with(const char *habit) {
	return screenshot_of(
		LIST(PAINTED, "glx-core", habit, "400", "400", "4", "1000"),
		LIST(OVERLAY_ON, "GPUPROF_PASSES=1",
			format("GPUPROF_OUTPUT=%s.csv", habit)));
}

Test(passes, the_panel_names_them_if_there_are_several) {
	struct screenshot two = shot_with("two-passes"),
			  one = shot_with("plain");
	cr_expect(screenshot_shows(&two, "rgba8 512x256", GPU_COLOUR, 12, 1));
	cr_expect(screenshot_shows(&two, "window 400x400", GPU_COLOUR, 12, 1));
	cr_expect_not(screenshot_shows(&one, "window", GPU_COLOUR, 12, 1));
}

/* Pass i of 100 takes i ms, but for pass 7. */
static void take_frame(struct gp_pass_watch *watch, uint32_t surface,
	int64_t second, double seventh_ms) {
	static struct gp_pass passes[100];
	static struct gp_pass_result results[100];
	for (uint32_t i = 0; i < 100; i++) {
		passes[i] = (struct gp_pass){
			.shape = {.kind = GP_PASS_COLOR,
				.color_count = 1,
				.width = i + 1,
				.height = surface},
			.draw_calls = 10,
		};
		results[i] = (struct gp_pass_result){
			.pass = &passes[i],
			.gpu_ms = {.kind = GP_VALUE_REAL,
				.real = i + 1 == 7 ? seventh_ms : i + 1},
		};
		gp_pass_name(results, i);
	}
	gp_pass_watch_take(watch,
		&(struct gp_frame){
			.surface = surface,
			.swap_returned_ns = second * GP_NS_PER_S,
			.passes = results,
			.pass_count = 100,
		});
}

static char *listed(const struct gp_pass_watch *watch) {
	char *text = format("%s", "");
	for (size_t i = 0; i < watch->dearest.count; i++) {
		const struct gp_dear_pass *pass = &watch->dearest.passes[i];
		text = format("%s%s: %g|", text, pass->title, pass->gpu_ms);
	}
	return text;
}

Test(passes, the_dearest_are_medians_of_one_window) {
	static struct gp_pass_watch watch;
	const char *usual = "color 100x1: 100|color 99x1: 99|color 98x1: 98|";
	for (int second = 1; second <= 7; second++) {
		take_frame(&watch, 1, second, second <= 5 ? 7 : 500);
		take_frame(&watch, 2, second, 900);
		cr_expect_str_eq(listed(&watch), usual);
	}
	take_frame(&watch, 1, 8, 500);
	cr_expect_str_eq(listed(&watch),
		"color 7x1: 500|color 100x1: 100|color 99x1: 99|");
	take_frame(&watch, 2, 20, 7);
	cr_expect_str_eq(listed(&watch),
		"color 100x2: 100|color 99x2: 99|color 98x2: 98|");
}

/* Mali slows each frame that it counts by pass, so here the one that sleeps. */
Test(passes, a_slowed_frame_is_no_hitch) {
	run_profiled((struct launch){
		.argv = LIST(PAINTED, "gles2", "sleep", "256", "200", "60"),
		.env = LIST(OVERLAY_ON, "GPUPROF_PASSES=1",
			"MALISIM=g52-vinstr", "GPUPROF_COUNTERS=Tiles"),
		.preload = MALISIM,
	});
	struct table log = table_read("log.csv");
	cr_assert_eq(table_number(&log, 30, "slowed"), 1);
	struct screenshot shot = screenshot_read("shot.ppm");
	cr_expect(screenshot_shows(&shot, "no hitch so far", QUIET, 12, 1));
}
