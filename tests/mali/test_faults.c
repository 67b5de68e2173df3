/* Each fault costs one message and the fewest cells, and the game plays on. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/mali/play.h"

#define FOR_EACH_INTERFACE(profile) \
	for (const char *const *profile = LIST("t860-legacy", "g52-vinstr", \
		     "g610-kinstr", "g52-panfrost"); \
		*profile; profile++)

static struct capture expect_refusal(
	struct play how, const char *const *parts) {
	struct capture capture = play(how);
	expect_message(&capture.run, parts);
	cr_expect_eq(table_filled(&capture.log, "frame_ms"), 5);
	cr_expect(!table_has(&capture.log, "Tiles") ||
		table_filled(&capture.log, "Tiles") == 0);
	return capture;
}

static void expect_rows(
	struct play how, const char *rows, const char *message) {
	struct capture capture = play(how);
	char *seen = picture(
		&capture.log, "Tiles", golden(how.profile, "MaliFragTile"));
	cr_expect_str_eq(
		seen, rows, "%s, %s: %s", how.profile, how.fault, seen);
	cr_expect_eq(table_filled(&capture.log, "frame_ms"), strlen(rows) - 1);
	if (message) {
		expect_message(&capture.run, LIST(message));
	} else {
		cr_expect_str_empty(capture.run.err);
	}
}

Test(faults, no_device_is_mentioned_only_to_those_who_ask) {
	expect_refusal((struct play){"g52-vinstr", .fault = "open"},
		LIST("Tiles", "no /dev/mali0", "kbase or panfrost"));
	struct capture capture =
		play((struct play){"g52-vinstr", "default", "open"});
	cr_expect_str_empty(capture.run.err);
	cr_expect_eq(table_filled(&capture.log, "frame_ms"), 5);
}

Test(faults, no_permission) {
	expect_refusal((struct play){"g52-vinstr", "default", "denied"},
		LIST("/dev/mali0", "Permission denied", "usermod"));
	expect_refusal(
		(struct play){"g52-vinstr", "Tiles,GpuCycles,Pixels", "denied"},
		LIST("'Tiles', 'GpuCycles', 'Pixels'", "/dev/mali0",
			"Permission denied", "usermod"));
	expect_refusal((struct play){"g52-panfrost", "default", "denied"},
		LIST("/dev/dri/renderD128", "Permission denied", "usermod"));
}

Test(faults, an_unknown_gpu_gets_no_guessed_layout) {
	expect_refusal((struct play){"g78-vinstr", "default",
			       .env = LIST("MALISIM_GPU_ID=0x9fff")},
		LIST("unknown", "0x9fff0000", "docs/mali.md"));
}

Test(faults, a_layout_that_is_not_the_gpus) {
	expect_refusal((struct play){"t860-legacy", "default", "hwver=4"},
		LIST("layout v4", "update"));
	expect_refusal((struct play){"h6-legacy", "default", "hwver=5"},
		LIST("layout v5", "update"));
}

Test(faults, unknown_versions) {
	expect_refusal((struct play){"t860-legacy", "default",
			       .env = LIST("MALISIM_MINOR=1")},
		LIST("version 10.1", "update"));
	expect_refusal((struct play){"g610-kinstr", "default",
			       .env = LIST("MALISIM_MAJOR=2")},
		LIST("version 2.22", "update"));
	expect_refusal((struct play){"g52-panfrost", "default",
			       .env = LIST("MALISIM_MAJOR=2")},
		LIST("version 2.2", "update"));
	expect_refusal((struct play){"g52-vinstr", .fault = "api=2"},
		LIST("vinstr version 2"));
	expect_refusal((struct play){"g52-vinstr", .fault = "hwver=7"},
		LIST("layout v7"));
	expect_rows((struct play){"g52-vinstr", .fault = "hwver=6"}, ".#####",
		NULL);
}

Test(faults, a_counter_that_this_gpu_lacks) {
	struct capture capture =
		play((struct play){"g52-vinstr", "MaliRTURay,Tiles"});
	expect_message(&capture.run, LIST("MaliRTURay", "Mali-G52", "list"));
	cr_expect_eq(table_filled(&capture.log, "Tiles"), 5);
}

Test(faults, counters_beyond_vinstr_are_empty_not_zero) {
	struct capture capture = play((struct play){
		"g925-kinstr", "FragmentJobs,VertexJobs", "both,nomem"});
	expect_message(&capture.run, LIST("vinstr", "kinstr_prfcnt"));
	cr_expect_eq(table_filled(&capture.log, "FragmentJobs"), 5);
	cr_expect_eq(table_filled(&capture.log, "VertexJobs"), 0);
}

Test(faults, scarce_memory) {
	/* Two buffers of 8 blocks make a page, and a new driver maps any. */
	struct capture capture =
		play((struct play){"h6-legacy", .fault = "nomem"});
	cr_expect_eq(table_filled(&capture.log, "Tiles"), 5);
	expect_rows((struct play){"g78-vinstr", .fault = "nomem=1"}, ".#####",
		NULL);
	expect_refusal((struct play){"rk3399-vinstr", .fault = "nomem=8"},
		LIST("memory", "reboot"));
	expect_refusal((struct play){"g52-vinstr", .fault = "nomem=0"},
		LIST("memory", "reboot"));
	struct capture refused = expect_refusal(
		(struct play){"g610-kinstr", .fault = "nomem"}, LIST("memory"));
	cr_expect_null(strstr(refused.run.err, "contiguous"));
}

Test(faults, panfrost_with_its_option_off) {
	expect_refusal((struct play){"g52-panfrost", "default", "locked"},
		LIST("echo 1 | sudo tee "
		     "/sys/module/panfrost/parameters/unstable_ioctls\n"));
}

Test(faults, panfrost_in_use) {
	expect_refusal((struct play){"g52-panfrost", .fault = "busy"},
		LIST("busy", "other profiler"));
}

Test(faults, drivers_without_counters_are_named) {
	expect_refusal((struct play){"g610-panthor"},
		LIST("panthor", "gpu_busy_ms", "/profiling"));
	expect_refusal((struct play){"m400-lima"}, LIST("lima", "frame times"));
}

Test(faults, a_failed_dump_empties_one_row) {
	FOR_EACH_INTERFACE(profile) {
		expect_rows((struct play){*profile, .fault = "error=3"},
			".#.###", "failed");
	}
}

Test(faults, an_overflow_empties_one_row) {
	FOR_EACH_INTERFACE(profile) {
		expect_rows((struct play){*profile, .fault = "overflow=3"},
			".#.###", "overflowed");
	}
}

Test(faults, a_saturated_counter_spares_the_others) {
	struct capture capture = play(
		(struct play){"g52-vinstr", "GpuCycles,MaliGPUCyPerPix,Tiles",
			.env = LIST("MALISIM_SCALE=500")});
	expect_message(&capture.run, LIST("overflowed"));
	cr_expect_eq(table_filled(&capture.log, "GpuCycles"), 0);
	cr_expect_eq(table_filled(&capture.log, "MaliGPUCyPerPix"), 0);
	cr_expect_str_eq(picture(&capture.log, "Tiles",
				 500 * golden("g52-vinstr", "MaliFragTile")),
		".#####");
}

Test(faults, a_silent_driver) {
	FOR_EACH_INTERFACE(profile) {
		expect_rows((struct play){*profile, .fault = "silent=4"},
			".##...", "does not answer");
	}
}

Test(faults, counters_come_back_after_a_gpu_reset) {
	FOR_EACH_INTERFACE(profile) {
		expect_rows((struct play){*profile, .fault = "dead=3"},
			".#..##", "failed");
		/* No frame waits for a silent driver, so give ours time. */
		struct capture capture = play((struct play){*profile,
			.fault = "lost=3", .game = NULL_GAME("20", "30")});
		char *rows = picture(&capture.log, "Tiles",
			golden(*profile, "MaliFragTile"));
		cr_expect(strncmp(rows, ".#..", 4) == 0 && !strchr(rows, '?') &&
				rows[19] == '#',
			"%s: %s", *profile, rows);
		expect_message(&capture.run, LIST("does not answer"));
	}
}

Test(faults, counters_come_when_another_profiler_lets_go) {
	struct capture capture = play((struct play){"g52-panfrost",
		.fault = "busy=2", .game = NULL_GAME("20", "30")});
	char *rows = picture(
		&capture.log, "Tiles", golden("g52-vinstr", "MaliFragTile"));
	cr_expect(rows[19] == '#', "%s", rows);
	expect_message(&capture.run, LIST("other profiler"));
}

Test(faults, a_refusal_is_not_tried_again_in_every_frame) {
	struct capture capture = play((struct play){"g52-vinstr",
		.fault = "api=2", .env = LIST("MALISIM_TRACE=1"),
		.game = NULL_GAME("500", "0")});
	size_t tries = occurrences(capture.run.out, "vinstr");
	cr_expect(tries >= 1 && tries < 15, "%zu", tries);
}

Test(faults, a_dump_that_never_returns) {
	struct capture capture = play((struct play){"g610-kinstr",
		.fault = "hang=3", .game = NULL_GAME("200", "0")});
	expect_message(&capture.run, LIST("does not answer"));
	cr_expect_eq(capture.log.rows, 200);
	/* Only one frame has waited for it. */
	cr_expect_lt(table_number(&capture.log, 199, "time_s"), 1);
	cr_expect_eq(table_filled(&capture.log, "Tiles"), 1);
}

Test(faults, a_dead_driver_holds_up_neither_frames_nor_the_exit) {
	for (const char *const *fault = LIST("hang=1", "silent=1"); *fault;
		fault++) {
		struct capture capture = play((struct play){"g52-vinstr",
			.fault = *fault, .game = NULL_GAME("300", "1"),
			.free_running = true});
		expect_message(&capture.run, LIST("does not answer"));
		cr_expect_eq(table_filled(&capture.log, "frame_ms"), 299);
		cr_expect_lt(table_number(&capture.log, 299, "time_s"), 0.31);
		cr_expect_eq(table_filled(&capture.log, "Tiles"), 0);
	}
}
