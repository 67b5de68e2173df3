#ifndef GP_SHIM_HOOKS_THREAD_H
#define GP_SHIM_HOOKS_THREAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What the shim knows of one of the game's threads. */
struct gp_game_thread {
	/*
	 * Calls made inside a hook are ours, a wrapper's or another tool's.
	 * 0 or UINTPTR_MAX, so that a draw tests it and `plain_draws` at once.
	 */
	uintptr_t in_hook;
	uintptr_t hook_stack; /* the GP_STACK of the outermost hook */
	uintptr_t nested_in; /* `hook_stack` at the last call that was let by */
	/* Draws and other work, in gp_ticks. The next hook tallies them. */
	uint64_t work_started;
	uint64_t work_ticks;
	uint64_t slow_ticks; /* longer work gets a closer look */
	int display_locks; /* how many of Xlib's it holds */
	/* NULL with none, or until its swap if it was made current unseen. */
	struct gp_context *context;
	struct gp_programs *programs; /* the context's */
	struct gp_targets *targets; /* the context's */
	/* Its tally while draws need only counting; NULL with a new context. */
	struct gp_tally *plain_draws;
};

extern __attribute__((visibility(
	"hidden"))) _Thread_local struct gp_game_thread gp_this_thread;

/* The caller's stack pointer, as it was when it called this function. */
#define GP_STACK ((uintptr_t)__builtin_dwarf_cfa())

/*
 * False if the thread is inside a hook already. An exception or a longjmp can
 * leave a hook without a word, so only a call from deeper in the stack is
 * taken to be inside it.
 */
bool gp_hook_enter(uintptr_t stack);

/* The game has jumped out of the hook that the thread seems to be in. */
void gp_hook_abandon(void);

static inline void gp_hook_leave(void) {
	gp_this_thread.in_hook = 0;
}

#endif
