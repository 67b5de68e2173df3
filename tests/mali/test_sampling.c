/* Which row holds which work, on a GPU that takes time over each frame. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/clock.h"
#include "tests/mali/play.h"

/*
 * As `picture`, against the work that the null game gives each frame. A row
 * may be off by `slack` units; one frame more or less is at least 16.
 */
static char *work_picture(
	const struct capture *capture, const char *profile, double slack) {
	double unit = golden(profile, "MaliFragTile");
	char *rows = picture(&capture->log, "Tiles", NAN);
	/* With two windows, a frame's number is not the count of swaps. */
	bool by_number = table_number(&capture->log, 1, "surface") == 1;
	for (size_t row = 0; rows[row] != '\0'; row++) {
		double units = table_number(&capture->log, row, "Tiles") / unit;
		int frame = by_number
			? (int)table_number(&capture->log, row, "frame")
			: (int)row + 1;
		if (fabs(units - 16 * (frame % 4 + 1)) <= slack) {
			rows[row] = '#';
		}
	}
	return rows;
}

static void expect_all_but_the_first(const char *rows) {
	cr_expect(rows[0] == '.' && rows[1 + strspn(rows + 1, "#")] == '\0',
		"%s", rows);
}

static void expect_exact(struct play how, const char *expected) {
	struct capture capture = play(how);
	char *rows = work_picture(&capture, how.profile, 0);
	cr_expect_str_eq(rows, expected, "%s: %s", how.profile, rows);
}

Test(sampling, sync_gives_each_frame_exactly_its_work) {
	expect_exact((struct play){"g610-kinstr",
			     .env = LIST("MALISIM_DUMP_US=20000"),
			     .game = NULL_GAME("8", "0", "3")},
		".#######");
}

Test(sampling, a_failed_dump_leaves_nothing_to_the_next_row) {
	for (const char *const *profile = LIST("g52-vinstr", "g610-kinstr");
		*profile; profile++) {
		expect_exact((struct play){*profile, .fault = "error=3",
				     .game = NULL_GAME("6", "0", "1")},
			".#.###");
	}
}

Test(sampling, a_frame_in_which_panfrost_reset_the_gpu_is_empty) {
	for (const char *const *fault = LIST("reset=3", "again=3"); *fault;
		fault++) {
		expect_exact((struct play){"g52-panfrost", .fault = *fault,
				     .game = NULL_GAME("6", "0", "1")},
			".#.###");
	}
}

Test(sampling, rows_resume_after_a_late_sample) {
	for (const char *const *profile = LIST("g52-vinstr", "g610-kinstr");
		*profile; profile++) {
		expect_exact((struct play){*profile, .fault = "late=3",
				     .game = NULL_GAME("8", "30", "1")},
			".#..####");
	}
}

Test(sampling, the_dump_waits_for_the_gpu_and_not_for_the_swap) {
	for (const char *const *driver = LIST("NULL_GL", "NULL_GL=old-mesa");
		*driver; driver++) {
		struct capture capture =
			play((struct play){"g52-vinstr", .env = LIST(*driver),
				.game = NULL_GAME("15", "50", "10"),
				.free_running = true});
		expect_all_but_the_first(
			work_picture(&capture, "g52-vinstr", 0));
	}
}

Test(sampling, under_gl4es_a_row_holds_its_own_frame) {
	struct capture capture = play(
		(struct play){"g52-vinstr", .env = LIST("NULL_GL=old-mesa"),
			.game = NULL_GAME("15", "50", "10", "glx"),
			.free_running = true});
	expect_all_but_the_first(work_picture(&capture, "g52-vinstr", 0));
}

Test(sampling, a_gpu_that_never_rests_is_cut_between_frames) {
	struct capture capture = play((struct play){"g610-kinstr",
		.game = NULL_GAME("15", "0", "60"), .free_running = true});
	expect_all_but_the_first(work_picture(&capture, "g610-kinstr", 15));
}

/* The empty rows are the late dumps' doing only if later ones fill. */
static void expect_filled_once_eased(const char *rows, size_t hard_frames) {
	cr_expect(!strchr(rows, '?') && strspn(rows, ".") >= hard_frames - 1 &&
			strchr(rows, '#'),
		"%s", rows);
}

Test(sampling, a_dump_in_the_middle_of_a_frame_fills_no_row) {
	struct capture capture = play((struct play){"g610-kinstr",
		.env = LIST("MALISIM_DUMP_US=30000"),
		.game = NULL_GAME("20", "0", "50", "ease"),
		.free_running = true});
	expect_filled_once_eased(work_picture(&capture, "g610-kinstr", 0), 20);
}

Test(sampling, a_slow_dump_fills_the_rows_of_slower_frames) {
	struct capture capture = play((struct play){"g52-vinstr",
		.env = LIST("MALISIM_DUMP_US=20000"),
		.game = NULL_GAME("12", "70", "1"), .free_running = true});
	expect_all_but_the_first(work_picture(&capture, "g52-vinstr", 0));
}

Test(sampling, dumps_that_cannot_keep_up_give_no_sums_and_no_waits) {
	struct capture capture = play((struct play){"g52-vinstr",
		.env = LIST("MALISIM_DUMP_US=200000"),
		.game = NULL_GAME("900", "1", "1", "ease"),
		.free_running = true});
	cr_expect_eq(table_filled(&capture.log, "frame_ms"), 904);
	cr_expect_lt(table_number(&capture.log, 899, "time_s"), 0.91);
	expect_filled_once_eased(work_picture(&capture, "g52-vinstr", 0), 900);
	expect_message(&capture.run, LIST("keep up", "GPUPROF_SYNC=1"));
}

Test(sampling, one_backlog_is_not_worth_a_message) {
	struct capture capture = play((struct play){"g52-vinstr",
		.env = LIST("MALISIM_DUMP_US=100000"),
		.game = NULL_GAME("30", "1", "1", "ease"),
		.free_running = true});
	expect_filled_once_eased(work_picture(&capture, "g52-vinstr", 0), 2);
	cr_expect_lt(table_filled(&capture.log, "Tiles"), 34);
	cr_expect_str_empty(capture.run.err);
}

Test(sampling, without_fences_the_swap_is_the_moment) {
	for (const char *const *driver =
			LIST("NULL_GL=no-fences", "NULL_GL=bad-fences");
		*driver; driver++) {
		struct capture capture = play((struct play){"g52-vinstr",
			.env = LIST(*driver), .game = NULL_GAME("15", "20"),
			.free_running = true});
		expect_all_but_the_first(picture(&capture.log, "Tiles",
			golden("g52-vinstr", "MaliFragTile")));
	}
}

Test(sampling, fences_that_never_pass_are_left_before_the_display_goes) {
	struct capture capture = play(
		(struct play){"g52-vinstr", .env = LIST("NULL_GL=stuck-fences"),
			.game = NULL_GAME("200", "1", "0", "restart"),
			.free_running = true});
	cr_expect_eq(capture.log.rows, 200);
	cr_expect_eq(table_filled(&capture.log, "Tiles"), 0);
}

static void await_lines(size_t count) {
	int64_t deadline = gp_now_ns() + 30 * GP_NS_PER_S;
	while (!file_exists("log.csv") ||
		occurrences(read_file("log.csv"), "\n") < count) {
		cr_assert_lt(gp_now_ns(), deadline);
		gp_sleep_ns(20 * GP_NS_PER_MS);
	}
}

Test(sampling, the_frames_of_a_pause_in_logging_are_in_no_row) {
	struct run game = run_start((struct launch){
		.argv = NULL_GAME("10000", "10", "1"),
		.env = LIST("MALISIM=g610-kinstr", "GPUPROF_COUNTERS=Tiles",
			"GPUPROF_SYNC=1"),
		.preload = SHIM ":" MALISIM,
	});
	const char *pid = format("%d", game.pid);
	await_lines(4);
	cr_assert_eq(
		run((struct launch){LIST(GPUPROF, "stop", "-p", pid)}).status,
		0);
	gp_sleep_ns(500 * GP_NS_PER_MS);
	size_t lines = occurrences(read_file("log.csv"), "\n");
	cr_assert_eq(
		run((struct launch){LIST(GPUPROF, "start", "-p", pid)}).status,
		0);
	await_lines(lines + 4);
	run_kill(&game);

	struct capture capture = {game, table_read("log.csv")};
	cr_assert_gt(table_number(&capture.log, capture.log.rows - 1, "frame"),
		capture.log.rows);
	char *rows = work_picture(&capture, "g610-kinstr", 0);
	/* Only the first row of each stretch has no dump to start from. */
	cr_expect(
		!strchr(rows, '?') && occurrences(rows, ".") <= 2, "%s", rows);
}

Test(sampling, two_windows_share_the_counters) {
	expect_exact((struct play){"g52-panfrost",
			     .game = NULL_GAME("8", "0", "1", "windows")},
		"..######");
}

Test(sampling, counting_goes_on_after_the_game_restarts_egl) {
	expect_exact((struct play){"g52-panfrost",
			     .game = NULL_GAME("8", "0", "1", "restart")},
		".###.###");
}

Test(sampling, the_last_frame_of_a_released_context_is_waited_for) {
	struct capture capture = play((struct play){"g52-vinstr",
		.game = NULL_GAME("4", "50", "20", "restart"),
		.free_running = true});
	cr_expect_eq(work_picture(&capture, "g52-vinstr", 0)[1], '#');
}

Test(sampling, counting_goes_on_after_the_game_closes_our_descriptors) {
	for (const char *const *profile =
			LIST("g52-vinstr", "g610-kinstr", "g52-panfrost");
		*profile; profile++) {
		expect_exact((struct play){*profile,
				     .game = NULL_GAME("8", "0", "1", "close")},
			".###.###");
	}
}

Test(sampling, a_forked_child_counts_for_itself) {
	if (getenv("TEST_ARCH") || UNDER_TSAN) {
		cr_skip_test("qemu-user and TSan abort when a forked child "
			     "starts a thread");
	}
	expect_exact((struct play){"g610-kinstr",
			     .game = NULL_GAME("8", "0", "1", "fork")},
		".#######");
	struct capture child = {.log = table_read("child.csv")};
	cr_expect_str_eq(work_picture(&child, "g610-kinstr", 0), ".###");
}

Test(mesa, a_real_gl_driver_gets_its_rows) {
	double tiles = golden("g610-kinstr", "MaliFragTile");
	for (const char *const *api = LIST("gles2", "egl", "glx"); *api;
		api++) {
		struct capture capture = play((struct play){"g610-kinstr",
			"default",
			.game = LIST(GAME("triangles"), *api, "21", "20"),
			.free_running = true});
		/* On the real clock, a stall may cost rows but spoils none. */
		char *rows = picture(&capture.log, "Tiles", tiles);
		cr_expect(!strchr(rows, '?') && occurrences(rows, "#") > 10,
			"%s", rows);
	}
	struct capture capture = play((struct play){"g52-panfrost",
		.env = LIST("GPUPROF_DEVICE=renderD128"),
		.game = LIST(GAME("triangles"), "gles3", "6")});
	cr_expect_str_eq(picture(&capture.log, "Tiles",
				 golden("g52-vinstr", "MaliFragTile")),
		".#####");
}
