/*
 * The panel shows, and nothing else changes. The game itself checks its state,
 * its errors, its debug messages and its queries.
 */
#include <criterion/criterion.h>

#include "tests/overlay/screenshot.h"
#include "tests/support/table.h"

#define GL_2_1 "MESA_GL_VERSION_OVERRIDE=2.1"
#define GL_4_6 "MESA_GL_VERSION_OVERRIDE=4.6"
#define GLES_2 "MESA_GLES_VERSION_OVERRIDE=2.0"

#define NO_VERTEX_ARRAYS "MESA_EXTENSION_OVERRIDE=-GL_OES_vertex_array_object"

/* On llvmpipe the panel is blitted where it can be, and elsewhere is a quad. */
#define AS_GPU "force_gl_renderer=Some GPU"

static void check_with(const char *api, const char *habit, const char *setting,
	const char *second_setting, const char *more_ms) {
	const char *const *argv =
		LIST(PAINTED, api, habit, "400", "300", "4", more_ms);
	struct run bare =
		run((struct launch){argv, LIST(setting, second_setting)});
	cr_assert_eq(bare.status, 0, "without the shim: %s", bare.err);
	struct screenshot original = screenshot_read("shot.ppm");
	cr_assert_eq(screenshot_extent(&original, PANEL).width, 0);

	struct screenshot shot =
		screenshot_of(argv, LIST(OVERLAY_ON, setting, second_setting));
	/* 36 characters of 6 pixels, 9 on each side, and a margin of 6. */
	struct box panel = screenshot_extent(&shot, PANEL);
	cr_assert(panel.x == 6 && panel.y == 6 && panel.width == 234,
		"the panel is %d wide at %d, %d", panel.width, panel.x,
		panel.y);
	cr_expect_lt(panel.height, 240);
	cr_expect(screenshot_shows(&shot, "FPS", QUIET, 12, 1));
	cr_expect(screenshot_shows(&shot, "draw_calls", QUIET, 12, 1));
	cr_expect_eq(screenshot_changes_outside(&shot, &original, panel), 0);
}

#define CHECK(suite, name, api, habit, setting) \
	Test(suite, name) { \
		check_with(api, habit, setting, NULL, NULL); \
	}

CHECK(any_state, gl_2_1, "glx", "hostile", GL_2_1)
CHECK(any_state, gl_3_0, "glx", "hostile", "MESA_GL_VERSION_OVERRIDE=3.0")
CHECK(any_state, glx_compatibility, "glx", "hostile", NULL)
CHECK(any_state, glx_core_4_6, "glx-core", "hostile", GL_4_6)
CHECK(any_state, egl_compatibility, "egl", "hostile", NULL)
CHECK(any_state, egl_core, "egl-core", "hostile", NULL)
CHECK(any_state, gles_2, "gles2", "hostile", GLES_2)
CHECK(any_state, gles_3, "gles3", "hostile", NULL)
CHECK(any_state, threaded_driver, "glx-core", "hostile", "mesa_glthread=true")
CHECK(any_state, multisampled, "egl-core+msaa", "hostile", NULL)
CHECK(any_state, srgb_gl, "egl-core+srgb", "hostile", NULL)
CHECK(any_state, srgb_gles, "gles3+srgb", "hostile", NULL)
CHECK(any_state, srgb_gles_with_no_switch, "gles3+srgb", "plain",
	"MESA_EXTENSION_OVERRIDE=-GL_EXT_sRGB_write_control")
CHECK(any_state, wireframe, "glx", "lines", NULL)
CHECK(any_state, no_draw_buffer, "gles3", "nowhere", NULL)
CHECK(any_state, client_arrays, "gles2", "client", GLES_2)
CHECK(any_state, pipeline, "glx-core", "pipeline", NULL)
CHECK(any_state, deleted_program, "gles2", "deleted", GLES_2)
CHECK(any_state, program_that_failed_to_relink, "glx-core", "spoiled", NULL)
CHECK(any_state, subroutines, "glx-core", "subroutine", NULL)

Test(any_state, gles_2_with_no_vertex_arrays) {
	check_with("gles2", "hostile", GLES_2, NO_VERTEX_ARRAYS, NULL);
}

CHECK(quad, compatibility, "glx", "hostile", AS_GPU)
CHECK(quad, core, "glx-core", "hostile", AS_GPU)
CHECK(quad, gles_3, "gles3", "hostile", AS_GPU)
CHECK(quad, srgb, "gles3+srgb", "hostile", AS_GPU)
CHECK(quad, pipeline, "glx-core", "pipeline", AS_GPU)

CHECK(deleted_elsewhere, buffer_core, "egl-core", "lost-buffer", AS_GPU)
CHECK(deleted_elsewhere, buffer_gles_2, "gles2", "lost-buffer", GLES_2)
CHECK(deleted_elsewhere, texture, "gles3", "lost-texture", AS_GPU)

CHECK(preserved, gl, "egl-core", "preserved", NULL)
CHECK(preserved, gles_2, "gles2", "preserved", GLES_2)
CHECK(preserved, srgb, "gles3+srgb", "preserved", NULL)

CHECK(small_stack, is_enough_for_a_quad, "glx", "small-stack", AS_GPU)

CHECK(left_open, occlusion_query_glx, "glx", "occlusion", GL_2_1)
CHECK(left_open, occlusion_query_gles, "gles3", "occlusion", NULL)
CHECK(left_open, occlusion_query_msaa, "egl-core+msaa", "occlusion", NULL)
CHECK(left_open, primitives_query, "egl-core", "primitives", NULL)
CHECK(left_open, conditional_render, "glx-core", "condition", NULL)
CHECK(left_open, transform_feedback, "gles3", "feedback", NULL)
CHECK(left_open, display_list, "glx", "list", NULL)

/* Long enough for the text, and so our texture, to be replaced. */
Test(names, picked_in_gl_2_1) {
	check_with("glx", "names", GL_2_1, NULL, "600");
}

Test(names, picked_in_gles_2) {
	check_with("gles2", "names", GLES_2, NULL, "600");
}

Test(names, generated_ones_do_not_climb) {
	struct run brief = run_profiled(
		(struct launch){LIST(PAINTED, "glx", "plain", "64", "64", "1"),
			LIST(OVERLAY_ON)});
	struct run longer = run_profiled((struct launch){
		LIST(PAINTED, "glx", "plain", "64", "64", "9", "900"),
		LIST(OVERLAY_ON)});
	cr_expect_eq(atoi(longer.out), atoi(brief.out));
	cr_expect_lt(atoi(brief.out), 10);
}

Test(counters, see_nothing_of_the_overlay) {
	run_profiled((struct launch){
		LIST(GAME("triangles"), "glx-core", "20"), LIST(OVERLAY_ON)});
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, 20);
	for (size_t row = 1; row < log.rows; row++) {
		cr_expect_eq(table_number(&log, row, "draw_calls"), row + 1);
		cr_expect_eq(
			table_number(&log, row, "vertices"), 3 * (row + 1));
		cr_expect_eq(table_number(&log, row, "upload_bytes"), 0);
		cr_expect_eq(table_number(&log, row, "programs_first_used"), 0);
	}
}

Test(unsupported, one_message_and_the_log_goes_on) {
	skip_without_gles1();
	struct run game = run_profiled((struct launch){
		LIST(PARTIAL, "gles1"), LIST(OVERLAY_ON), .preload = EGL_SPY});
	cr_expect_eq(occurrences(game.err, "gpuprof:"), 1, "%s", game.err);
	cr_expect_eq(occurrences(game.err, "the overlay needs OpenGL 2"), 1);
	cr_expect_eq(table_read("log.csv").rows, 10);
}
