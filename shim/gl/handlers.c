#include "shim/gl/handlers.h"

static bool is_measured(void) {
	return gp_this_thread.context &&
		gp_this_thread.context->stream.measuring;
}

void gp_hook_before_work(enum gp_work_kind kind, GLuint framebuffer) {
	if (is_measured()) {
		gp_watch_work((struct gp_work){
			.kind = kind, .framebuffer = framebuffer});
	}
	struct gp_tally *tally = gp_tally_get();
	if (tally && tally->ledger.lap_ns != 0) {
		gp_ledger_begin_call(&tally->ledger, gp_now_ns());
	}
	gp_this_thread.work_started = gp_ticks();
}

/* A thread's first work comes here too, and learns how fast the ticks run. */
void gp_hook_slow_work(
	const char *name, uint64_t ticks, enum gp_event_kind kind) {
	struct gp_tally *tally = gp_thread_tally;
	if (!tally) {
		return;
	}
	int64_t now_ns = gp_now_ns();
	struct gp_gl_call call = {
		.name = name, .ns = gp_work_ticks_to_ns(now_ns, ticks)};
	gp_this_thread.slow_ticks = (uint64_t)((double)ticks * GP_LAP_CALL_NS /
		(double)(call.ns + 1));
	if (call.ns >= GP_LAP_CALL_NS) {
		gp_ledger_lap_now(
			&tally->ledger, now_ns, GP_PLACE_DRAW, call.ns);
	}
	if (call.ns >= GP_SLOW_CALL_NS) {
		gp_slow_work(call, kind);
	}
}

void gp_hook_after_upload_work(void) {
	if (gp_thread_tally) {
		gp_thread_tally->work_ticks +=
			gp_ticks() - gp_this_thread.work_started;
	}
}

void gp_hook_before_draw(enum gp_use use) {
	gp_programs_use(use);
	gp_hook_before_work(
		use == GP_USE_DISPATCH ? GP_WORK_DISPATCH : GP_WORK_DRAW, 0);
}

void gp_hook_after_draw(const char *name) {
	bool is_first = gp_tally_stop(GP_TOTAL_FIRST_DRAW_TIME) > 0;
	gp_hook_after_work(
		name, is_first ? GP_EVENT_FIRST_DRAW : GP_EVENT_DRAW);
}

void gp_hook_before_flush(void) {
	if (is_measured()) {
		gp_watch_flush();
	}
}

void gp_hook_framebuffer_changed(void) {
	if (is_measured()) {
		gp_watch_target();
	}
}

void gp_hook_framebuffer_bound(GLenum target, GLuint framebuffer) {
	gp_tally_add(GP_TOTAL_FRAMEBUFFER_SWITCHES, 1);
	struct gp_context *context = gp_this_thread.context;
	if (context && target != GL_DRAW_FRAMEBUFFER) {
		context->targets.read = framebuffer;
	}
	if (context && target != GL_READ_FRAMEBUFFER) {
		context->targets.draw = framebuffer;
		gp_hook_framebuffer_changed();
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
