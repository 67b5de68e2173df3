#include <errno.h>
#include <string.h>

#include "counters/util/array.h"
#include "shim/gl/native.h"
#include "shim/gl/overlay/overlay.h"
#include "shim/gl/overlay/window.h"
#include "shim/gl/swap.h"
#include "shim/hooks/thread.h"
#include "shim/session/lifecycle.h"
#include "shim/session/present.h"

/* By now a window that is to fill the screen has grown. */
#define SETTLED_FRAME 100

/* Not on the stack, so that a swap that the game jumps out of can be ended. */
static _Thread_local struct {
	const struct gp_route *route; /* NULL between swaps */
	const struct gp_route *inner_route; /* the first that it passed on to */
	struct gp_context *context; /* NULL unless its frame is followed */
	bool is_glx;
	struct gp_present present;
} swap;

/*
 * However deep it is, a swap is only let by if another swap passes it on, and
 * one swap does not go through the same function twice.
 */
bool gp_swap_enter(const struct gp_route *route, uintptr_t stack) {
	bool passed_on =
		swap.route && route != swap.route && route != swap.inner_route;
	if (gp_this_thread.in_hook && !passed_on) {
		gp_hook_abandon();
	}
	swap.inner_route = swap.inner_route ? swap.inner_route : route;
	return gp_hook_enter(stack);
}

static struct gp_window_size *find_window(
	struct gp_context *context, uintptr_t surface) {
	for (size_t i = 0; i < GP_LENGTH(context->windows); i++) {
		if (context->windows[i].surface == surface) {
			return &context->windows[i];
		}
	}
	return &context->windows[context->next_window++ %
		GP_LENGTH(context->windows)];
}

/* Under X, to measure is to ask the server. A resize changes the viewport. */
static void size_window(struct gp_context *context, uintptr_t surface) {
	struct gp_window_size *size = find_window(context, surface);
	struct gp_window_size now = {.surface = surface};
	context->get_integer(GL_VIEWPORT, now.viewport);
	if (size->surface != surface ||
		memcmp(size->viewport, now.viewport, sizeof(now.viewport)) !=
			0) {
		struct gp_window_api api;
		if (!gp_window_api_init(&api, &context->winsys) ||
			gp_window_current(&api, false) != surface) {
			return;
		}
		struct gp_window_shape shape = gp_window_measure(&api, surface);
		now.width = (uint32_t)shape.width;
		now.height = (uint32_t)shape.height;
		*size = now;
	}
	gp_stream_size_window(&context->stream, size->width, size->height);
}

static void end_frame(enum gp_api api, struct gp_present *present) {
	gp_present_start(present);
	struct gp_context *context =
		gp_current_context(api, swap.route->origin, present->display);
	if (!context && api == GP_API_EGL) {
		return; /* the swap is about to fail */
	}
	if (context) {
		gp_lifecycle_watch_thread();
	}
	if (context && gp_context_describe(context)) {
		present->stream = &context->stream;
		present->refuses_commands = gp_context_is_compiling(context);
	}
	if (present->stream && present->stream->breaks_frame) {
		gp_passes_end_frame(&context->passes);
		size_window(context, present->surface);
	}
	gp_present_end_frame(present);
	swap.context = present->stream && present->session ? context : NULL;
	if (swap.context && present->session->panel) {
		gp_overlay_draw(present->session, context, present->surface);
	}
	gp_present_ready(present);
}

void gp_swap_before(enum gp_api api, const struct gp_route *route,
	uintptr_t display, uintptr_t surface) {
	if (swap.route) {
		gp_swap_after(false);
	}
	swap.route = route;
	swap.inner_route = NULL;
	swap.context = NULL;
	swap.is_glx = api == GP_API_GLX;
	swap.present =
		(struct gp_present){.display = display, .surface = surface};
	int saved_errno = errno;
	if (gp_session_is_wanted()) {
		end_frame(api, &swap.present);
	}
	errno = saved_errno;
}

/* Under X this asks the server, so it is done only twice for a window. */
static void measure_window(const struct gp_present *present) {
	struct gp_window_api api;
	if ((present->number != 1 && present->number != SETTLED_FRAME) ||
		!gp_window_api_init(&api, &swap.context->winsys) ||
		gp_window_current(&api, false) != present->surface) {
		return;
	}
	struct gp_window_shape shape =
		gp_window_measure(&api, present->surface);
	gp_log_origin_note_window(&present->session->origin,
		(uint32_t)shape.width, (uint32_t)shape.height);
}

void gp_swap_after(bool succeeded) {
	if (!swap.route) {
		return;
	}
	swap.route = NULL;
	int saved_errno = errno;
	if (succeeded && swap.context) {
		gp_overlay_after_swap(swap.context, swap.present.surface);
		gp_context_await_work(swap.context);
	}
	gp_present_finish(&swap.present, succeeded);
	if (succeeded && swap.context) {
		measure_window(&swap.present);
	}
	/* A drawable that glXCreateWindow did not make is an X window. */
	if (swap.present.number == 1 && swap.is_glx) {
		gp_native_glx_drawable(swap.present.display,
			swap.present.surface, swap.present.surface);
	}
	errno = saved_errno;
}
