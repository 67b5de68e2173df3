#include <criterion/criterion.h>
#include <math.h>

#include "counters/hitch/hitch.h"
#include "counters/util/array.h"

enum {
	FRAMES = 200,
	AT = 100
};

static struct gp_facts capture[FRAMES];
static struct gp_hitch found[FRAMES];

#define FACT(index, name) capture[index].values[GP_FACT_##name]

/* 60 frames a second under vsync, on a driver with no busy time. */
static void steady_game(void) {
	for (size_t i = 0; i < FRAMES; i++) {
		capture[i] = (struct gp_facts){.frame = i + 1};
		FACT(i, FRAME_MS) = 16.7;
		FACT(i, CPU_MS) = 4;
		FACT(i, SWAP_MS) = FACT(i, BLOCKED_MS) = 12.7;
		FACT(i, GPU_MS) = 5;
		FACT(i, GPU_LATENCY_MS) = 2;
		FACT(i, GPU_BUSY_MS) = NAN;
	}
}

static size_t find(size_t frames) {
	struct gp_hitch_finder finder = {0};
	size_t count = 0;
	for (size_t i = 0; i <= frames; i++) {
		if (i < frames) {
			gp_hitch_finder_add(&finder, &capture[i]);
		} else {
			gp_hitch_finder_end(&finder);
		}
		while (gp_hitch_finder_next(&finder, &found[count])) {
			count++;
		}
	}
	return count;
}

TestSuite(rule, .init = steady_game);

Test(rule, finds_a_hitch_anywhere_in_a_capture_of_any_length) {
	for (size_t frames = 3; frames < 70; frames++) {
		for (size_t at = 0; at < frames; at++) {
			FACT(at, FRAME_MS) = 100;
			cr_assert_eq(find(frames), 1, "%zu of %zu", at, frames);
			cr_assert_eq(found[0].index, at);
			cr_assert_eq(found[0].frame, at + 1);
			cr_assert_eq(found[0].usual_ms, 16.7);
			FACT(at, FRAME_MS) = 16.7;
		}
	}
}

Test(rule, passes_over_frames_without_a_length) {
	cr_assert_eq(find(0), 0);
	FACT(0, FRAME_MS) = NAN;
	cr_assert_eq(find(1), 0);
	FACT(1, FRAME_MS) = 100;
	cr_assert_eq(find(FRAMES), 1);
	cr_assert_eq(found[0].frame, 2);
}

Test(rule, finds_hitches_back_to_back) {
	for (size_t i = 0; i < 8; i++) {
		FACT(AT + i, FRAME_MS) = i % 2 ? 300 : 60;
	}
	cr_assert_eq(find(FRAMES), 8);
}

Test(rule, needs_both_time_and_share) {
	static const double usual_slow_count[][3] = {{1, 8.9, 0}, {1, 9.1, 1},
		{16.7, 33.3, 1}, {100, 149, 0}, {100, 151, 1}};
	for (size_t c = 0; c < GP_LENGTH(usual_slow_count); c++) {
		for (size_t i = 0; i < FRAMES; i++) {
			FACT(i, FRAME_MS) = usual_slow_count[c][i == AT];
		}
		cr_expect_eq(find(FRAMES), usual_slow_count[c][2], "%zu", c);
	}
}

Test(rule, a_change_of_pace_is_no_hitch) {
	for (size_t i = 50; i < 150; i++) {
		FACT(i, FRAME_MS) = 50 + (double)(i % 3);
	}
	cr_assert_eq(find(FRAMES), 0);
}

Test(rule, an_uneven_pace_hides_only_its_own_swings) {
	for (size_t i = 0; i < FRAMES; i += 2) {
		FACT(i, FRAME_MS) = 33.3;
	}
	FACT(AT, FRAME_MS) = 200;
	cr_assert_eq(find(FRAMES), 1);
}
