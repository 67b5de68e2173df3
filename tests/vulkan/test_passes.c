#include "tests/vulkan/play.h"

/* On the rig a draw takes exactly 10 microseconds. */
static void expect_pass(const struct table *passes, size_t row, double frame,
	const char *name, double draws, bool on_rig) {
	cr_expect_eq(table_number(passes, row, "frame"), frame);
	cr_expect_str_eq(table_text(passes, row, "pass"), name);
	cr_expect_eq(table_number(passes, row, "draw_calls"), draws);
	double ms = table_number(passes, row, "gpu_ms");
	cr_expect(on_rig ? fabs(ms - 0.010 * draws) < 1e-9 : ms >= 0,
		"row %zu has %f ms", row, ms);
}

static void expect_two_passes_in_every(int period, bool on_rig) {
	play((struct play){.on_rig = on_rig,
		.options = LIST("frames=40", "passes"),
		.env = LIST(
			format("GPUPROF_PASSES=%d", period), "AMDRIG_LAG=3")});
	struct table passes = table_read("log.passes.csv");
	int first = period > 1 ? period : 2;
	cr_assert_eq(passes.rows, 2 * (size_t)((40 - first) / period + 1));
	for (size_t row = 0; row < passes.rows; row += 2) {
		int frame = first + period * (int)(row / 2);
		expect_pass(&passes, row, frame, "rgba8 64x32", 5, on_rig);
		expect_pass(&passes, row + 1, frame, "window 320x240",
			1 + frame % 5, on_rig);
		cr_expect_str_eq(table_text(&passes, row, "label"), "sky, far");
		cr_expect_str_empty(table_text(&passes, row + 1, "label"));
	}
}

Test(passes, are_exact_in_every_frame_on_the_rig) {
	expect_two_passes_in_every(1, true);
}

Test(passes, come_in_the_chosen_frames) {
	expect_two_passes_in_every(9, false);
}

Test(passes, are_exact_in_buffers_that_were_recorded_once) {
	play((struct play){.on_rig = true,
		.options = LIST("frames=63", "once"),
		.env = LIST("GPUPROF_PASSES=21")});
	struct table passes = table_read("log.passes.csv");
	cr_assert_eq(passes.rows, 3);
	for (size_t row = 0; row < passes.rows; row++) {
		int frame = 21 * (int)(row + 1);
		expect_pass(&passes, row, frame, "window 320x240",
			1 + frame % 5, true);
	}
}

Test(passes, come_unasked_with_the_draws_of_secondary_buffers) {
	play((struct play){
		.on_rig = true, .options = LIST("secondary", "steady=1")});
	struct table passes = table_read("log.passes.csv");
	cr_assert_geq(passes.rows, 1);
	/* The clock is steady only from the second frame. */
	cr_expect_leq(passes.rows, 2);
	expect_pass(&passes, 0, 2, "window 320x240", 3, true);
}
