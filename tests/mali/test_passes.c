/* A counter snapshot for each pass, on a GPU that takes time over each. */
#include <criterion/criterion.h>

#include "tests/mali/play.h"

#define FRAMES 12
#define PERIOD 3

static void expect_exact_passes(const char *profile, bool free_running) {
	struct capture capture = play((struct play){
		.profile = profile,
		.env = LIST(format("GPUPROF_PASSES=%d", PERIOD)),
		.game = NULL_GAME(format("%d", FRAMES), "0", "0", "passes"),
		.free_running = free_running,
	});
	double unit = golden(profile, "MaliFragTile");
	struct table passes = table_read("log.passes.csv");
	cr_assert_eq(passes.rows, FRAMES / PERIOD * 3);
	for (size_t row = 0; row < passes.rows; row++) {
		size_t frame = (row / 3 + 1) * PERIOD;
		const size_t units[] = {1, 2, frame};
		cr_expect_eq(table_number(&passes, row, "frame"), frame);
		cr_expect_eq(table_number(&passes, row, "Tiles"),
			unit * units[row % 3], "%s: row %zu has %s", profile,
			row, table_text(&passes, row, "Tiles"));
	}
	for (size_t frame = 1; frame <= FRAMES; frame++) {
		bool is_broken = frame % PERIOD == 0;
		cr_expect_eq(table_number(&capture.log, frame - 1, "slowed"),
			is_broken);
		if (is_broken || (frame > 1 && !free_running)) {
			cr_expect_eq(
				table_number(&capture.log, frame - 1, "Tiles"),
				unit * (3 + frame), "%s: frame %zu", profile,
				frame);
		}
	}
}

Test(passes, each_has_exactly_its_own_work) {
	expect_exact_passes("g610-kinstr", true);
	expect_exact_passes("g52-vinstr", true);
	expect_exact_passes("g52-panfrost", true);
}

Test(passes, the_frames_between_keep_their_values) {
	expect_exact_passes("g610-kinstr", false);
}

/* Dump 1 is the first frame's, 2 comes before the first pass, and 3 is its. */
Test(passes, a_failed_dump_empties_its_pass_and_the_sum) {
	struct capture capture = play((struct play){
		.profile = "g610-kinstr",
		.fault = "error=3",
		.env = LIST("GPUPROF_PASSES=1"),
		.game = NULL_GAME("3", "0", "0", "passes"),
	});
	double unit = golden("g610-kinstr", "MaliFragTile");
	struct table passes = table_read("log.passes.csv");
	cr_expect_str_eq(picture(&passes, "Tiles", 2 * unit), ".##?#?");
	cr_expect_str_eq(picture(&capture.log, "Tiles", 6 * unit), "..#");
}

Test(passes, no_frame_is_slowed_unasked) {
	struct capture capture = play((struct play){.profile = "g610-kinstr",
		.game = NULL_GAME("6", "0", "0", "passes")});
	cr_expect(!file_exists("log.passes.csv"));
	cr_expect(!table_has(&capture.log, "slowed"));
}
