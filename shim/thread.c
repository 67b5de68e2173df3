#include "shim/thread.h"
#include "counters/calls/tally.h"

_Thread_local struct gp_game_thread gp_this_thread;

bool gp_hook_enter(uintptr_t stack) {
	if (gp_this_thread.in_hook) {
		return false;
	}
	gp_this_thread.in_hook = UINTPTR_MAX;
	gp_this_thread.hook_stack = stack;
	if (gp_this_thread.work_ticks != 0) {
		gp_tally_add_work(gp_this_thread.work_ticks);
		gp_this_thread.work_ticks = 0;
	}
	return true;
}
