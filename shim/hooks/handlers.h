#ifndef GP_SHIM_HOOKS_HANDLERS_H
#define GP_SHIM_HOOKS_HANDLERS_H

/*
 * What the rows of table.h do around `call`, the statement that calls the real
 * function. They also see `route`, and `result` after the call if there is one.
 */

#include "shim/hooks/call_handlers.h"
#include "shim/hooks/lookup.h"
#include "shim/lifecycle.h"
#include "shim/overlay/overlay.h"
#include "shim/swap.h"
#include "shim/thread.h"
#include "shim/watch.h"

/* Runs the statements unless this is a wrapper passing a hooked call on. */
#define OUTERMOST(call, ...) \
	if (gp_hook_enter()) { \
		__VA_ARGS__; \
		gp_hook_leave(); \
	} else { \
		call; \
	}

#define GET_PROC_ADDRESS(call, ...) \
	OUTERMOST(call, call; result = gp_lookup_proc_address( \
				      (const char *)a1, result, route))

#define SWAP(call, window_system, succeeded) \
	struct gp_swap swap = { \
		window_system, route->origin, (uintptr_t)a1, (uintptr_t)a2}; \
	OUTERMOST(call, gp_swap_before(&swap); call; \
		  gp_swap_after(&swap, succeeded))

#define ADD_DAMAGE() gp_overlay_add_damage(&damage, (uintptr_t)a2, &a3, &a4)

#define SWAP_WITH_DAMAGE(call, ...) \
	struct gp_damage damage; \
	struct gp_swap swap = { \
		GP_API_EGL, route->origin, (uintptr_t)a1, (uintptr_t)a2}; \
	OUTERMOST(call, gp_swap_before(&swap); ADD_DAMAGE(); call; \
		  gp_swap_after(&swap, result))

#define SET_DAMAGE(call, ...) \
	struct gp_damage damage; \
	OUTERMOST(call, ADD_DAMAGE(); call)

#define MAKE_CURRENT(call, window_system, display, context) \
	struct gp_switch change = {window_system, route->origin, \
		(uintptr_t)(display), (uintptr_t)(context)}; \
	OUTERMOST(call, gp_switch_before(&change); call; \
		  gp_switch_after(&change, result))

/* Nested or not: a wrapper's own contexts end too. */
#define BEFORE(call, action) \
	bool outermost = gp_hook_enter(); \
	action; \
	call; \
	if (outermost) { \
		gp_hook_leave(); \
	}

#define WATCH(call, action) OUTERMOST(call, action; call)

#define AMEND(call, action) OUTERMOST(call, call; action)

#define QUERY_RESULT(call, ...) \
	OUTERMOST(call, gp_watch_names(1, &a1); WAITING(call))

#define GET_STATE(call, type) \
	if (a1 == GL_GPU_DISJOINT_EXT) { \
		AMEND( \
			call, \
			if (gp_watch_disjoint(*a2 != 0)) { *a2 = (type)1; }) \
	} else { \
		call; \
	}

#endif
