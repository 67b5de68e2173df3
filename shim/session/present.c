#include "shim/session/present.h"
#include "counters/util/clock.h"
#include "shim/keys/keys.h"
#include "shim/record/process.h"
#include "shim/session/lifecycle.h"
#include "shim/session/surface.h"

static const struct gp_render_thread *relayed_thread(
	const struct gp_present *present) {
	const struct gp_stream *stream = present->stream;
	return stream && stream->queue->relayed_thread.id != 0
		? &stream->queue->relayed_thread
		: NULL;
}

void gp_present_start(struct gp_present *present) {
	present->called_ns = gp_now_ns();
	present->cpu_ns = gp_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static void end_samplers(struct gp_present *present) {
	struct gp_stream *stream = present->stream;
	/* Another stream may have had the surface in between. */
	stream->overran |= stream->measuring &&
		(present->refuses_commands ||
			gp_surface_swapped_since(present->display,
				present->surface, stream->swapped_ns));
	if (!present->refuses_commands) {
		gp_stream_end(stream, present->frame);
		present->samplers_ended = present->frame != NULL;
	}
}

void gp_present_end_frame(struct gp_present *present) {
	struct gp_stream *stream = present->stream;
	present->early = !stream && gp_session_can_wait();
	present->session = present->early ? NULL : gp_session_join(stream);
	gp_lifecycle_watch_process();
	if (present->session) {
		present->frame =
			gp_writer_claim_frame(present->session->writer);
	}
	if (present->frame) {
		present->frame->swap_called_ns = present->called_ns;
		present->frame->called_cpu_ns = present->cpu_ns;
	}
	if (stream && (present->frame || stream->measuring)) {
		end_samplers(present);
	}
	/* On llvmpipe the overlay takes over the swap's wait for the frame. */
	present->entered_ns = gp_now_ns();
}

void gp_present_ready(struct gp_present *present) {
	if (present->samplers_ended) {
		present->frame->presenting_ns = present->session->panel
			? gp_now_ns()
			: present->entered_ns;
		gp_stream_presenting(present->stream, present->frame);
	}
}

static void time_frame(struct gp_present *present) {
	/* A frame with no row still takes its number. */
	struct gp_frame unlogged, *frame = present->frame;
	if (!frame) {
		unlogged =
			(struct gp_frame){.swap_called_ns = present->called_ns};
		frame = &unlogged;
	}
	struct gp_stream *stream = present->stream;
	int64_t left_ns = gp_now_ns();
	const struct gp_render_thread *relayed = relayed_thread(present);
	struct gp_swap_return now = {.ns = left_ns,
		.thread = relayed ? relayed->serial : gp_thread_serial()};
	if (stream && present->frame && present->session->settings.sync) {
		stream->queue->impl->wait_idle(stream->queue);
		now.ns = gp_now_ns();
	}
	now.cpu_ns = gp_thread_cpu_ns(relayed ? relayed->id : 0);
	if (relayed) {
		present->cpu_ns = now.cpu_ns; /* it runs on during the swap */
	}

	struct gp_swap_return previous = gp_surface_count_swap(
		present->display, present->surface, now, frame);
	if (stream) {
		stream->swapped_ns = now.ns;
	}
	present->number = frame->number;
	frame->started_ns = previous.ns;
	frame->swap_returned_ns = now.ns;
	frame->thread = now.thread;
	frame->thread_cpu_ns = now.cpu_ns;
	frame->swap_ns = left_ns - present->entered_ns;
	frame->cpu_ns = previous.thread == now.thread && previous.cpu_ns >= 0 &&
			present->cpu_ns >= 0
		? present->cpu_ns - previous.cpu_ns
		: -1;
	if (present->early) {
		gp_session_keep_early(frame);
	}
}

static void begin_frame(const struct gp_present *present) {
	struct gp_stream *stream = present->stream;
	if (present->samplers_ended) {
		gp_stream_swapped(stream, present->frame);
	}
	gp_stream_collect(stream);
	if (!stream->measuring && !present->refuses_commands &&
		gp_writer_wants_frames(present->session->writer)) {
		gp_stream_begin(stream, present->number + 1);
	}
}

void gp_present_finish(struct gp_present *present, bool succeeded) {
	if (succeeded && (present->session || present->early)) {
		time_frame(present);
	}
	if (succeeded && present->session && present->session->settings.keys) {
		gp_keys_poll(present->display, present->surface);
	}
	/* After a failure, one more EGL call would hide the game's error. */
	if (succeeded && present->session && present->stream) {
		begin_frame(present);
	}
	if (present->frame) {
		gp_writer_submit(present->session->writer, present->frame);
	}
}
