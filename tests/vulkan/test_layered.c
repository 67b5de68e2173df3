/* What only a stand-in can show. layer.c says what it plays. */
#include <stdlib.h>

#include "tests/vulkan/play.h"

Test(layered, a_lost_device_keeps_its_error_and_its_rows) {
	struct run ran = run(launch_of((struct play){
		.unchecked = true, .env = LIST(LAYER, "LAYER_ACTS=lost")}));
	cr_expect_eq(ran.status, 1);
	cr_expect_str_eq(ran.out, "vkQueueSubmit failed: -4\n");
	struct table log = table_read("log.csv");
	cr_expect_eq(log.rows, 9);
	cr_expect_eq(table_filled(&log, "gpu_ms"), 8);
}

/* Its vkGetQueryPoolResults waits until the device is idle. */
Test(layered, lavapipe_is_timed_without_a_poll) {
	play((struct play){.unchecked = true,
		.options = LIST("frames=60", "once"),
		.env = LIST(LAYER, "LAYER_ACTS=polls", "GPUPROF_PASSES=1")});
	struct table log = table_read("log.csv");
	struct table passes = table_read("log.passes.csv");
	cr_assert_eq(log.rows, 60);
	cr_assert_eq(passes.rows, 59);
	for (size_t row = 1; row < log.rows; row++) {
		double pass_ms = table_number(&passes, row - 1, "gpu_ms");
		cr_expect_gt(pass_ms, 0);
		cr_expect_leq(pass_ms, table_number(&log, row, "gpu_ms"));
	}
}

Test(layered, a_slow_pipeline_is_named_by_its_handle) {
	struct run ran = run(launch_of((struct play){.unchecked = true,
		.options = LIST("loads"),
		.env = LIST(LAYER, "LAYER_ACTS=slow")}));
	char *second = strchr(ran.out, '\n');
	cr_assert_not_null(second);
	EXPECT_IN(read_file("log.events.csv"),
		format(",pipeline,%llu,", strtoull(second, NULL, 10)));
}

/* The rig's ticks are 10 ns. Added up, the two would be 1 ms. */
Test(layered, queues_that_overlap_are_merged) {
	play((struct play){.on_rig = true,
		.unchecked = true,
		.options = LIST("compute"),
		.env = LIST(LAYER, "LAYER_ACTS=overlap", "GPUPROF_PASSES=0")});
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, 20);
	for (size_t row = 1; row < log.rows; row++) {
		cr_expect_float_eq(
			table_number(&log, row, "gpu_ms"), 0.8, 1e-9);
	}
}

Test(layered, nothing_is_written_within_a_suspended_pass) {
	play((struct play){.unchecked = true,
		.options = LIST("passes"),
		.env = LIST(LAYER, "GPUPROF_PASSES=1")});
	cr_expect_eq(table_read("log.passes.csv").rows, 2 * 19);
}

static size_t count_cuts_in_new_buffers(int frames) {
	struct run ran = run(launch_of((struct play){.unchecked = true,
		.options = LIST(format("frames=%d", frames), "fresh"),
		.env = LIST(LAYER, "LAYER_ACTS=cuts", "GPUPROF_PASSES=50",
			format("GPUPROF_OUTPUT=%d.csv", frames))}));
	cr_assert_eq(ran.status, 0, "%s", ran.err);
	cr_expect_eq(table_read(format("%d.passes.csv", frames)).rows,
		(size_t)frames / 50);
	return occurrences(ran.out, "a cut");
}

/* Frames 101 to 150 have one chosen frame, and the four before it. */
Test(layered, buffers_that_are_new_in_each_frame_are_cut_only_when_due) {
	size_t cuts =
		count_cuts_in_new_buffers(150) - count_cuts_in_new_buffers(100);
	cr_expect_eq(cuts, 5, "%zu cuts", cuts);
}

/* Each snapshot waits for a fence of ours, which must be valid too. */
Test(layered, mali_is_read_at_each_frames_fence) {
	struct launch launch = launch_of((struct play){
		.options = LIST("frames=30"),
		.env = LIST("VK_ADD_LAYER_PATH=" BUILD_DIR
			    "/tests/vulkan/layer.json",
			"VK_INSTANCE_LAYERS=VK_LAYER_GPUPROF_test:VK_LAYER_KHRONOS_validation",
			"LAYER_ACTS=mali", "MALISIM=g610-kinstr",
			"GPUPROF_COUNTERS=Tiles"),
	});
	launch.preload = BUILD_DIR "/tests/mali/libmalisim.so";
	struct run ran = run_profiled(launch);
	cr_expect_str_empty(ran.out, "%.2000s", ran.out);
	struct table log = table_read("log.csv");
	cr_expect_eq(log.rows, 30);
	cr_expect_gt(table_filled(&log, "Tiles"), 0, "%s", ran.err);
}
