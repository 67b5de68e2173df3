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
	if (gp_this_thread.tick_rate.ns == 0) {
		gp_tick_rate_init(&gp_this_thread.tick_rate);
	}
	gp_this_thread.work_started = gp_ticks();
}

/* All work comes here until the thread knows how fast the ticks run. */
void gp_hook_slow_work(
	const char *name, uint64_t ticks, enum gp_event_kind kind) {
	const struct gp_tick_rate *rate = &gp_this_thread.tick_rate;
	int64_t now_ns = gp_now_ns();
	if (now_ns - rate->ns < GP_SLOW_CALL_NS) {
		return;
	}
	gp_this_thread.slow_ticks = (uint64_t)((double)GP_SLOW_CALL_NS / 2 *
		(double)(gp_ticks() - rate->ticks) /
		(double)(now_ns - rate->ns));
	struct gp_gl_call call = {
		.name = name, .ns = gp_ticks_to_ns(rate, now_ns, ticks)};
	if (call.ns >= GP_SLOW_CALL_NS) {
		gp_slow_work(call, kind);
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
