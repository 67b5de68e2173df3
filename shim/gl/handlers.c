#include "shim/gl/handlers.h"
#include "shim/gl/swap.h"

/* Not on the stack, so that a swap that the game jumps out of can be ended. */
static _Thread_local struct gp_swap swap;
static _Thread_local const struct gp_route *swap_route; /* NULL between swaps */

/* The first that it passed on to. */
static _Thread_local const struct gp_route *inner_route;

static bool is_measured(void) {
	return gp_this_thread.context && gp_this_thread.context->measuring;
}

void gp_hook_before_work(void) {
	if (is_measured()) {
		gp_watch_work();
	}
	gp_this_thread.work_started = gp_ticks();
}

void gp_hook_before_draw(enum gp_use use) {
	gp_programs_use(use);
	gp_hook_before_work();
}

void gp_hook_after_draw(void) {
	gp_hook_after_work();
	gp_tally_stop(GP_TOTAL_FIRST_DRAW_TIME);
}

void gp_hook_before_flush(void) {
	if (is_measured()) {
		gp_watch_flush();
	}
}

void gp_hook_framebuffer_bound(GLenum target) {
	gp_tally_add(GP_TOTAL_FRAMEBUFFER_SWITCHES, 1);
	if (target != GL_READ_FRAMEBUFFER && is_measured()) {
		gp_watch_target();
	}
}

/* Mapping a buffer to read it is a read-back. */
enum gp_total gp_hook_before_map(bool reads) {
	if (!reads) {
		return GP_TOTAL_UPLOAD_TIME;
	}
	gp_hook_before_flush();
	return GP_TOTAL_SYNC_TIME;
}

/*
 * However deep it is, a swap is only let by if another swap passes it on, and
 * one swap does not go through the same function twice.
 */
bool gp_hook_enter_swap(const struct gp_route *route, uintptr_t stack) {
	bool passed_on =
		swap_route && route != swap_route && route != inner_route;
	if (gp_this_thread.in_hook && !passed_on) {
		gp_hook_abandon();
	}
	inner_route = inner_route ? inner_route : route;
	return gp_hook_enter(stack);
}

void gp_hook_before_swap(enum gp_api api, const struct gp_route *route,
	uintptr_t display, uintptr_t surface) {
	gp_hook_after_swap(false);
	swap_route = route;
	inner_route = NULL;
	swap = (struct gp_swap){.api = api,
		.origin = route->origin,
		.display = display,
		.surface = surface};
	gp_swap_before(&swap);
	gp_lifecycle_watch_process();
}

void gp_hook_after_swap(bool succeeded) {
	if (swap_route) {
		swap_route = NULL;
		gp_swap_after(&swap, succeeded);
	}
}
