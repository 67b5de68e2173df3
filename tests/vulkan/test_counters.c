/* RADV's hardware counters, whose values follow the rule in the rig's README.
 */
#include "tests/vulkan/play.h"

#define COUNTERS_ON "GPUPROF_VULKAN_COUNTERS=1"

/* On vangogh a draw adds the selector's number, plus 1. */
static void expect_exact(const char *const *options) {
	play((struct play){.on_rig = true,
		.options = options,
		.env = LIST(
			COUNTERS_ON, "AMDRIG_CHIP=vangogh", "AMDRIG_LAG=3")});
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, 80);
	for (size_t row = 1; row < log.rows; row++) {
		double draws = draws_of(&log, row);
		cr_expect_eq(table_number(&log, row, "gpu_active_cycles"),
			3 * draws);
		cr_expect_eq(table_number(&log, row, "waves"), 5 * draws);
		cr_expect_eq(table_number(&log, row, "salu_instructions"),
			61 * draws);
		cr_expect_eq(table_number(&log, row, "valu_instructions"),
			65 * draws);
		cr_expect_gt(table_number(&log, row, "memory_read_bytes"), 0);
	}
}

Test(counters, are_exact_under_lag) {
	expect_exact(LIST("frames=80"));
}

Test(counters, are_exact_in_buffers_that_are_submitted_again) {
	expect_exact(LIST("frames=80", "once", "submit2"));
}

Test(counters, are_empty_round_secondary_buffers) {
	struct run ran = play((struct play){.on_rig = true,
		.options = LIST("secondary"),
		.env = LIST(COUNTERS_ON)});
	struct table log = table_read("log.csv");
	cr_assert(table_has(&log, "waves"));
	cr_expect_eq(table_filled(&log, "waves"), 0);
	EXPECT_IN(ran.err, "secondary command buffers");
}

Test(counters, come_only_on_request) {
	struct run ran = play((struct play){
		.on_rig = true, .env = LIST("GPUPROF_COUNTERS=default,waves")});
	struct table log = table_read("log.csv");
	cr_expect_not(table_has(&log, "waves"));
	EXPECT_IN(ran.err, COUNTERS_ON);
}

Test(counters, say_why_a_driver_has_none) {
	struct run ran = play((struct play){.env = LIST(COUNTERS_ON)});
	EXPECT_IN(ran.err, "lacks VK_KHR_performance_query");
	cr_expect_eq(table_read("log.csv").rows, 20);
}
