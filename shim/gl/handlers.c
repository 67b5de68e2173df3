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
	gp_this_thread.work_started = gp_ticks();
}

void gp_hook_before_draw(enum gp_use use) {
	gp_programs_use(use);
	gp_hook_before_work(
		use == GP_USE_DISPATCH ? GP_WORK_DISPATCH : GP_WORK_DRAW, 0);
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
