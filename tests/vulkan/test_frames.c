/* What a Vulkan game's log holds, on lavapipe. */
#include "tests/vulkan/play.h"

/* Enough for the timer to use its queries and buffers again. */
#define FRAMES "frames=40"

/*
 * Each frame has its own draws, and all but a device's first a GPU time. The
 * first surfaces are those of different devices.
 */
static struct table expect_whole_log(size_t rows, size_t devices) {
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, rows);
	for (size_t row = 0; row < rows; row++) {
		bool is_first = table_number(&log, row, "frame") == 1 &&
			table_number(&log, row, "surface") <= (double)devices;
		cr_expect_eq(table_number(&log, row, "draw_calls"),
			draws_of(&log, row), "row %zu has %s draws", row,
			table_text(&log, row, "draw_calls"));
		cr_expect(is_first || table_number(&log, row, "gpu_ms") > 0,
			"row %zu has no GPU time", row);
	}
	return log;
}

Test(routes, linked) {
	play((struct play){.program = VULKAN_GAME "-linked",
		.options = LIST(FRAMES, "route=linked")});
	expect_whole_log(40, 1);
}

Test(routes, linked_and_looked_up) {
	play((struct play){.program = VULKAN_GAME "-linked",
		.options = LIST("route=instance"),
		.unchecked = true});
	expect_whole_log(20, 1);
}

Test(routes, dlsym) {
	play((struct play){.options = LIST("route=dlsym"), .unchecked = true});
	expect_whole_log(20, 1);
}

Test(routes, instance_in_vulkan_1_0) {
	play((struct play){.options = LIST("route=instance", "1.0")});
	expect_whole_log(20, 1);
}

Test(routes, zink_is_one_gl_log) {
	play((struct play){.program = GAME("triangles"),
		.options = LIST("glx", "20"),
		.env = LIST("MESA_LOADER_DRIVER_OVERRIDE=zink",
			"GALLIUM_DRIVER=zink", "LIBGL_ALWAYS_SOFTWARE=1"),
		.unchecked = true});
	cr_expect_eq(table_read("log.csv").rows, 20);
	struct json_object *sidecar = parse(read_file("log.json"));
	cr_expect_str_eq(text_at(sidecar, "/api"), "gl");
	EXPECT_IN(text_at(sidecar, "/gpu"), "zink");
}

/* Where it presents from a thread of its own, only its name gives it away. */
Test(routes, zinks_instance_is_not_followed) {
	play((struct play){
		.options = LIST("engine=mesa zink"), .unchecked = true});
	cr_expect_not(file_exists("log.csv"));
}

Test(log, validation_reports_a_planted_fault) {
	struct run ran = run(
		launch_of((struct play){.options = LIST("frames=7", "fault")}));
	EXPECT_IN(ran.out, "not reset");
}

Test(log, describes_the_device_and_what_a_frame_loads) {
	play((struct play){
		.options = LIST("loads", "tries", "submit2", "secondary"),
		.env = LIST("GPUPROF_COUNTERS=default,shaders_compiled,"
			    "program_switches,framebuffer_switches")});
	struct table log = expect_whole_log(20, 1);
	for (size_t row = 1; row < log.rows; row++) {
		bool loads = row == 9;
		cr_expect_eq(table_number(&log, row, "upload_bytes"),
			loads ? 1000 + 2048 : 0);
		cr_expect_eq(table_number(&log, row, "upload_ms") > 0, loads);
		cr_expect_eq(table_number(&log, row, "shader_ms") > 0, loads);
		cr_expect_eq(
			table_number(&log, row, "shaders_compiled"), loads);
		cr_expect_eq(table_number(&log, row, "program_switches"), 1);
		cr_expect_eq(
			table_number(&log, row, "framebuffer_switches"), 1);
	}
	cr_expect_not(table_has(&log, "programs_first_used"));
	struct json_object *sidecar = parse(read_file("log.json"));
	cr_expect_str_eq(text_at(sidecar, "/api"), "vulkan");
	EXPECT_IN(text_at(sidecar, "/gpu"), "llvmpipe");
	EXPECT_IN(text_at(sidecar, "/driver"), "Mesa");
	expect_number(sidecar, "/width", 320);
	expect_number(sidecar, "/height", 240);
}

Test(log, counts_a_buffer_at_each_submit_beside_the_games_queries) {
	play((struct play){.options = LIST(FRAMES, "once", "queries")});
	expect_whole_log(40, 1);
}

Test(log, goes_on_through_new_swapchains_and_many_batches) {
	play((struct play){.options = LIST("recreate", "batches=30")});
	struct table log = expect_whole_log(20, 1);
	cr_expect_eq(table_number(&log, 19, "frame"), 20);
	cr_expect_eq(table_number(&log, 19, "surface"), 1);
}

Test(log, has_two_windows) {
	play((struct play){.options = LIST("windows")});
	struct table log = expect_whole_log(40, 1);
	cr_expect_eq(table_count(&log, "surface", 2), 20);
}

Test(log, has_two_devices) {
	play((struct play){.options = LIST("devices")});
	struct table log = expect_whole_log(40, 2);
	cr_expect_eq(table_count(&log, "surface", 2), 20);
}

Test(log, gives_the_work_of_one_present_to_its_first_window) {
	play((struct play){.options = LIST("windows", "together")});
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, 40);
	size_t second_windows = 0;
	for (size_t row = 0; row < log.rows; row++) {
		if (table_number(&log, row, "surface") == 1) {
			cr_expect_eq(table_number(&log, row, "draw_calls"),
				2 * draws_of(&log, row));
		} else {
			cr_expect_str_empty(table_text(&log, row, "gpu_ms"));
			second_windows++;
		}
	}
	cr_expect_eq(second_windows, 20);
}

Test(log, is_whole_when_the_game_destroys_nothing) {
	play((struct play){.options = LIST("abandon"), .unchecked = true});
	expect_whole_log(20, 1);
}

Test(gpu_time, leaves_out_a_semaphores_wait) {
	play((struct play){.options = LIST("semaphore")});
	struct table log = expect_whole_log(20, 1);
	cr_expect_leq(table_number(&log, 9, "gpu_ms"),
		table_number(&log, 9, "frame_ms") - 50);
}

Test(vkcube, has_a_row_for_each_present) {
	play((struct play){.program = "vkcube",
		.options = LIST("--c", "30"),
		.unchecked = true});
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, 30);
	cr_expect_eq(table_filled(&log, "gpu_ms"), 29);
	cr_expect_eq(table_number(&log, 29, "draw_calls"), 1);
}
