#ifndef GP_SHIM_THREAD_H
#define GP_SHIM_THREAD_H

#include <stdbool.h>
#include <stdint.h>

/* What the shim knows of one of the game's threads. */
struct gp_game_thread {
	/*
	 * Calls made inside a hook are ours, a wrapper's or another tool's.
	 * 0 or UINTPTR_MAX, so that a draw tests it and `plain_draws` at once.
	 */
	uintptr_t in_hook;
	uint32_t serial; /* 0 until it swaps; never reused, unlike its id */
	uint32_t usually_blocked; /* signals, when it first took a context */
	int display_locks; /* how many of Xlib's it holds */
	struct gp_context *context; /* the current one, if any */
	/* Its tally while draws need only counting; NULL with a new context. */
	struct gp_tally *plain_draws;
};

extern __attribute__((visibility(
	"hidden"))) _Thread_local struct gp_game_thread gp_this_thread;

/* False if the thread is inside a hook already. */
static inline bool gp_hook_enter(void) {
	if (gp_this_thread.in_hook) {
		return false;
	}
	gp_this_thread.in_hook = UINTPTR_MAX;
	return true;
}

static inline void gp_hook_leave(void) {
	gp_this_thread.in_hook = 0;
}

#endif
