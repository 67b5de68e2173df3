#include "shim/hooks/thread.h"
#include "counters/calls/tally.h"

_Thread_local struct gp_game_thread gp_this_thread;

void gp_hook_abandon(void) {
	bool missed_calls =
		gp_this_thread.nested_in == gp_this_thread.hook_stack;
	gp_tally_abandon_call(missed_calls);
	gp_this_thread.nested_in = 0;
	gp_this_thread.plain_draws = NULL;
	gp_hook_leave();
}

static inline bool enter(uintptr_t stack) {
	gp_this_thread.nested_in = 0;
	gp_this_thread.in_hook = UINTPTR_MAX;
	gp_this_thread.hook_stack = stack;
	struct gp_tally *tally = gp_thread_tally;
	if (gp_this_thread.work_ticks != 0 && tally) {
		tally->work_ticks += gp_this_thread.work_ticks;
		tally->ledger.totals.draw_ticks += gp_this_thread.work_ticks;
		gp_this_thread.work_ticks = 0;
	}
	return true;
}

__attribute__((noinline)) static bool enter_again(uintptr_t stack) {
	gp_hook_abandon();
	return enter(stack);
}

bool gp_hook_enter(uintptr_t stack) {
	if (!gp_this_thread.in_hook) {
		return enter(stack);
	}
	if (stack >= gp_this_thread.hook_stack) {
		return enter_again(stack);
	}
	gp_this_thread.nested_in = gp_this_thread.hook_stack;
	return false;
}
