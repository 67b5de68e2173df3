#include <criterion/criterion.h>

#include "counters/calls/tally.h"
#include "counters/util/clock.h"

static int64_t take(enum gp_total total, int64_t now_ns) {
	struct gp_totals work = {0};
	gp_tally_take_background(now_ns, &work);
	return work.totals[total];
}

Test(tally, a_long_call_is_divided_among_the_frames_that_it_spans) {
	const enum gp_total total = GP_TOTAL_SHADER_TIME;
	int64_t before_ns = gp_now_ns();
	gp_tally_start(total);
	int64_t swap_ns = gp_now_ns();
	cr_expect_eq(take(total, before_ns - 1), 0);
	cr_expect_leq(take(total, swap_ns), swap_ns - before_ns);
	cr_expect_eq(take(total, swap_ns + 700), 700);
	gp_sleep_ns(GP_NS_PER_MS);
	gp_tally_stop(total);
	int64_t after_ns = gp_now_ns();
	int64_t rest_ns = take(total, after_ns + GP_NS_PER_S);
	cr_expect_geq(rest_ns, GP_NS_PER_MS - 700);
	cr_expect_leq(rest_ns, after_ns - swap_ns - 700);
	cr_expect_eq(take(total, after_ns + 2 * GP_NS_PER_S), 0);
}

Test(tally, draws_are_right_when_their_count_wraps) {
	struct gp_tally *tally = gp_tally_get();
	tally->draws = UINT32_MAX;
	take(GP_TOTAL_DRAWS, 0);
	gp_tally_draw(tally);
	gp_tally_draw(tally);
	cr_expect_eq(take(GP_TOTAL_DRAWS, 0), 2);
}

Test(tally, a_swapping_thread_keeps_its_work_until_its_context_moves) {
	gp_tally_move_context(NULL, gp_tally_get());
	gp_tally_add(GP_TOTAL_DISPATCHES, 3);
	cr_expect_eq(take(GP_TOTAL_DISPATCHES, 0), 0);
	gp_tally_move_context(gp_tally_get(), NULL);
	cr_expect_eq(take(GP_TOTAL_DISPATCHES, 0), 3);
}
