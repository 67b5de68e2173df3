/* Where passes begin and end, and what they are called. */
#include <criterion/criterion.h>

#include "tests/passes/play.h"

#define TEXTURE "rgba 192x192"
#define WINDOW "window 192x192"

/* The first frame is not measured, so it plays an empty script. */
Test(boundaries, only_work_on_another_target_begins_a_pass) {
	struct capture capture = play(
		LIST(STEPS, "glx-core", "9", "", "1d20dd", "1d1d1cd", "1dRd",
			"1d2dd1ddd", "1dadd", "1daad", "0dfdFsd", "1c0d"),
		LIST(EVERY_FRAME));
	const char *const draws[] = {
		"", "1|2|", "3|", "2|", "1|2|3|", "1|2|", "2|", "3|", "0|1|"};
	for (size_t frame = 1; frame <= 9; frame++) {
		expect_cells(
			&capture.passes, frame, "draw_calls", draws[frame - 1]);
	}
}

Test(boundaries, dispatches_mipmaps_and_named_clears_need_no_bind) {
	struct capture capture =
		play(LIST(STEPS, "glx-core", "2", "0dxxddmmdndd"),
			LIST(EVERY_FRAME));
	expect_cells(&capture.passes, 2, "pass",
		WINDOW "|compute|" WINDOW " #2|mipmap|mipmap #2|" WINDOW
		       " #3|" TEXTURE "|" WINDOW " #4|");
	expect_cells(&capture.passes, 2, "draw_calls", "1|0|2|0|0|1|0|2|");
}

Test(names, give_the_shape) {
	struct capture capture =
		play(LIST(STEPS, "gles3", "2", "4d5d6d0d"), LIST(EVERY_FRAME));
	const struct table *passes = &capture.passes;
	expect_cells(passes, 2, "pass",
		"depth 64x64|3 targets 192x192|rgba8 + depth 80x60 4x MSAA|" WINDOW
		"|");
	expect_cells(passes, 2, "kind", "depth|color|color|window|");
	expect_cells(passes, 2, "width", "64|192|80|192|");
	expect_cells(passes, 2, "height", "64|192|60|192|");
	expect_cells(passes, 2, "colors", "0|3|1||");
	expect_cells(passes, 2, "has_depth", "1|0|1||");
}

Test(names, give_the_shape_of_a_texture_that_an_extension_offers) {
	struct capture capture = play(LIST(STEPS, "glx", "2", "2ed0d"),
		LIST(EVERY_FRAME, "MESA_GL_VERSION_OVERRIDE=2.1"));
	expect_cells(&capture.passes, 2, "pass", "rgba8 30x20|" WINDOW "|");
}

static void expect_stable_names(const char *api, const char *version) {
	struct capture capture =
		play(LIST(STEPS, api, "7", "1d2d0d", "2d1d0d", "4d1d2d0d"),
			LIST(EVERY_FRAME, version));
	for (size_t frame = 2; frame <= 7; frame++) {
		expect_cells(&capture.passes, frame, "pass",
			format("%s" TEXTURE "|" TEXTURE " #2|" WINDOW "|",
				frame % 3 == 0 ? "depth 64x64|" : ""));
	}
	cr_expect_eq(
		table_filled(&capture.passes, "gpu_ms"), capture.passes.rows);
}

Test(names, survive_a_shadow_pass_and_swapped_targets_on_gl_2_1) {
	expect_stable_names("glx", "MESA_GL_VERSION_OVERRIDE=2.1");
}

Test(names, survive_a_shadow_pass_and_swapped_targets_on_gles_2) {
	expect_stable_names("gles2", "MESA_GLES_VERSION_OVERRIDE=2.0");
}

Test(names, follow_a_resized_window) {
	struct capture capture = play(
		LIST(STEPS, "glx", "3", "d", "d", "wd"), LIST(EVERY_FRAME));
	expect_cells(&capture.passes, 2, "pass", WINDOW "|");
	expect_cells(&capture.passes, 3, "pass", "window 96x96|");
}

Test(labels, come_from_the_group_round_all_of_the_pass_and_from_its_target) {
	struct capture capture =
		play(LIST(STEPS, "egl-core", "5", "l", "2d{1d}0d",
			     "{1|d}|d}2d}", "1{d}d", "|1d}"),
			LIST(EVERY_FRAME));
	expect_cells(&capture.passes, 2, "label", "Bloom|Scene||");
	expect_cells(&capture.passes, 3, "label", "Scene|Scene: Bloom|");
	expect_cells(&capture.passes, 4, "label", "|");
	expect_cells(&capture.passes, 5, "label", "'=Trees, \"far\"\uFFFD|");
}

Test(boundaries, the_last_pass_stands_for_all_beyond_the_limit) {
	struct capture capture =
		play(LIST(STEPS, "glx", "2", "", repeat("1d2d", 150)), NULL);
	cr_assert_eq(capture.passes.rows, 256);
	cr_expect_str_eq(table_text(&capture.passes, 255, "pass"), "rest");
	cr_expect_eq(
		table_number(&capture.passes, 255, "draw_calls"), 300 - 255);
	cr_expect_eq(table_filled(&capture.passes, "gpu_ms"), 256);
}
