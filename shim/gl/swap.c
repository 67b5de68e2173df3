#include <errno.h>

#include "counters/util/clock.h"
#include "shim/gl/overlay/overlay.h"
#include "shim/gl/overlay/window.h"
#include "shim/gl/swap.h"
#include "shim/hooks/thread.h"
#include "shim/session/session.h"
#include "shim/session/surface.h"

/* By now a window that is to fill the screen has grown. */
#define SETTLED_FRAME 100

static uint32_t thread_serial(void) {
	static _Atomic uint32_t threads;
	if (gp_this_thread.serial == 0) {
		gp_this_thread.serial = ++threads;
	}
	return gp_this_thread.serial;
}

static void end_frame(struct gp_swap *swap) {
	int64_t called_ns = gp_now_ns();
	swap->cpu_ns = gp_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	struct gp_context *context =
		gp_current_context(swap->api, swap->origin, swap->display);
	if (!context && swap->api == GP_API_EGL) {
		return; /* the swap is about to fail */
	}
	swap->context =
		context && gp_context_describe(context) ? context : NULL;
	swap->early = !swap->context && gp_session_can_wait();
	if (swap->early) {
		swap->entered_ns = gp_now_ns();
		return;
	}
	swap->session = gp_session_join(swap->context);
	if (!swap->session) {
		return;
	}

	swap->frame = gp_writer_claim_frame(swap->session->writer);
	if (swap->frame) {
		swap->frame->swap_called_ns = called_ns;
	}
	if (swap->context && (swap->frame || context->measuring)) {
		/* Another context may have had the surface in between. */
		context->overran |= context->measuring &&
			gp_surface_swapped_since(swap->display, swap->surface,
				context->swapped_ns);
		swap->samplers_ended = gp_context_end(context, swap->frame);
	}
	/* On llvmpipe the overlay takes over the swap's wait for the frame. */
	swap->entered_ns = gp_now_ns();
	if (swap->context && swap->session->panel) {
		gp_overlay_draw(swap->session, context, swap->surface);
	}
	if (swap->frame && swap->samplers_ended) {
		gp_context_presenting(context, swap->frame);
	}
}

void gp_swap_before(struct gp_swap *swap) {
	int saved_errno = errno;
	if (gp_session_is_wanted()) {
		end_frame(swap);
	}
	errno = saved_errno;
}

static void time_frame(const struct gp_swap *swap) {
	int64_t left_ns = gp_now_ns();
	struct gp_swap_return now = {left_ns, .thread = thread_serial()};
	if (swap->context && swap->frame && swap->session->settings.sync) {
		GP_GL_FUNCTION(&swap->context->gl, glFinish)();
		now.ns = gp_now_ns();
	}
	now.cpu_ns = gp_clock_ns(CLOCK_THREAD_CPUTIME_ID);

	/* A frame with no row still takes its number. */
	struct gp_frame unlogged;
	struct gp_frame *frame = swap->frame ? swap->frame : &unlogged;
	struct gp_swap_return previous =
		gp_surface_count_swap(swap->display, swap->surface, now, frame);
	if (swap->context) {
		swap->context->swapped_ns = now.ns;
	}
	frame->started_ns = previous.ns;
	frame->swap_returned_ns = now.ns;
	frame->thread = now.thread;
	frame->thread_cpu_ns = now.cpu_ns;
	frame->swap_ns = left_ns - swap->entered_ns;
	frame->cpu_ns = previous.thread == now.thread && previous.cpu_ns >= 0 &&
			swap->cpu_ns >= 0
		? swap->cpu_ns - previous.cpu_ns
		: -1;
}

/* Under X this asks the server, so it is done only twice for a window. */
static void measure_window(const struct gp_swap *swap) {
	uint64_t number = swap->frame ? swap->frame->number : 0;
	struct gp_window_api api;
	if ((number != 1 && number != SETTLED_FRAME) ||
		!gp_window_api_init(&api, &swap->context->winsys) ||
		gp_window_current(&api, false) != swap->surface) {
		return;
	}
	struct gp_window_shape shape = gp_window_measure(&api, swap->surface);
	struct gp_log_origin *origin = &swap->session->origin;
	if ((int64_t)shape.width * shape.height >
		(int64_t)origin->width * origin->height) {
		origin->width = (uint32_t)shape.width;
		origin->height = (uint32_t)shape.height;
	}
}

static void begin_frame(const struct gp_swap *swap) {
	struct gp_context *context = swap->context;
	if (swap->frame && swap->samplers_ended) {
		gp_context_swapped(context, swap->frame);
	}
	if (context->holds_frames) {
		gp_context_collect(context);
	}
	if (!context->measuring &&
		gp_writer_wants_frames(swap->session->writer)) {
		gp_context_begin(context);
	}
}

static void keep_early(struct gp_swap swap) {
	int saved_errno = errno;
	struct gp_frame frame = {.swap_called_ns = swap.entered_ns};
	swap.frame = &frame;
	time_frame(&swap);
	gp_session_keep_early(&frame);
	errno = saved_errno;
}

void gp_swap_after(struct gp_swap *swap, bool succeeded) {
	if (swap->early && succeeded) {
		keep_early(*swap);
	}
	if (!swap->session) {
		return;
	}
	int saved_errno = errno;
	/* After a failure, one more EGL call would hide the game's error. */
	if (succeeded) {
		time_frame(swap);
		if (swap->context) {
			measure_window(swap);
			gp_overlay_after_swap(swap->context, swap->surface);
			begin_frame(swap);
		}
	}
	if (swap->frame) {
		gp_writer_submit(swap->session->writer, swap->frame);
	}
	errno = saved_errno;
}
