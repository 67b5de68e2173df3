#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/run.h"
#include "tests/support/table.h"

Test(settings, delay_and_duration_bound_the_rows) {
	run_profiled((struct launch){
		.argv = LIST(GAME("triangles"), "glx", "160", "20"),
		.env = LIST("GPUPROF_DELAY=1.51", "GPUPROF_DURATION=1"),
		.preload = STEADY_CLOCK,
	});
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, 50);
	cr_expect_eq(table_number(&log, 0, "frame"), 76);
	cr_expect_float_eq(table_number(&log, 0, "time_s"), 76 * 0.020, 0.01);
	cr_expect_eq(table_filled(&log, "vertices"), log.rows);
}

Test(settings, the_size_limit_ends_the_log_on_a_whole_row) {
	struct run game = run_profiled((struct launch){
		.argv = LIST(GAME("triangles"), "glx", "400"),
		.env = LIST("GPUPROF_MAX_MB=0.01"),
		.preload = STEADY_CLOCK, /* so that no frame has slow calls */
	});
	size_t size = strlen(read_file("log.csv")) +
		strlen(read_file("log.passes.csv")) +
		strlen(read_file("log.events.csv"));
	size_t limit = 10485;
	cr_expect(size <= limit && size > limit - 500, "%zu", size);
	cr_expect_lt(table_read("log.csv").rows, 400);
	cr_expect_eq(occurrences(game.err, "GPUPROF_MAX_MB"), 1);
}

Test(settings, only_the_named_program_is_profiled) {
	struct launch launch = {.argv = LIST(GAME("triangles"), "glx", "3"),
		.env = LIST("GPUPROF_PROGRAM=quake*")};
	cr_expect_str_empty(run_profiled(launch).err);
	cr_expect_not(file_exists("log.csv"));
	launch.env = LIST("GPUPROF_PROGRAM=tri*s");
	run_profiled(launch);
	cr_expect_eq(table_read("log.csv").rows, 3);
}

Test(settings, a_bad_value_gets_one_message_and_its_default) {
	const char *const *bad = LIST("GPUPROF_DELAY=soon",
		"GPUPROF_DURATION=-1", "GPUPROF_MAX_MB=nan", "GPUPROF_SYNC=2",
		"GPUPROF_HOLD=maybe");
	struct run game = run_profiled((struct launch){
		.argv = LIST(GAME("triangles"), "glx", "3"), .env = bad});
	for (size_t i = 0; bad[i]; i++) {
		cr_expect_eq(occurrences(game.err,
				     strndup(bad[i], strcspn(bad[i], "="))),
			1, "%s", game.err);
	}
	cr_expect_eq(table_read("log.csv").rows, 3);
}
