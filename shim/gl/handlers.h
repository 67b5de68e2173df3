#ifndef GP_SHIM_GL_HANDLERS_H
#define GP_SHIM_GL_HANDLERS_H

/* All that the handlers of families.txt may use. */

#include <epoxy/glx.h>

#include "counters/util/ticks.h"
#include "shim/gl/native.h"
#include "shim/gl/overlay/overlay.h"
#include "shim/gl/programs.h"
#include "shim/gl/slow.h"
#include "shim/gl/swap.h"
#include "shim/gl/uploads.h"
#include "shim/gl/watch.h"
#include "shim/hooks/lookup.h"
#include "shim/hooks/thread.h"
#include "shim/session/surface.h"

/* The loader complains if a program copies a variable from a larger symbol. */
#if __SIZEOF_POINTER__ == 8
#define GP_SIZE_AS_POINTER(symbol) __asm__(".size " symbol ", 8")
#else
#define GP_SIZE_AS_POINTER(symbol) __asm__(".size " symbol ", 4")
#endif

/* Part of each entry point of a draw, so that nothing moves its arguments. */
static inline bool gp_plain_draw(uintptr_t stack) {
	struct gp_tally *tally = gp_this_thread.plain_draws;
	if (__builtin_expect((uintptr_t)tally <= gp_this_thread.in_hook, 0)) {
		return false;
	}
	gp_this_thread.in_hook = UINTPTR_MAX;
	gp_this_thread.hook_stack = stack;
	gp_tally_draw(tally);
	gp_ticks_store(&gp_this_thread.work_started);
	return true;
}

__attribute__((cold)) void gp_hook_slow_work(
	const char *name, uint64_t ticks, enum gp_event_kind kind);

static inline void gp_hook_after_work(
	const char *name, enum gp_event_kind kind) {
	uint64_t ticks = gp_ticks() - gp_this_thread.work_started;
	gp_this_thread.work_ticks += ticks;
	if (ticks > gp_this_thread.slow_ticks) {
		gp_hook_slow_work(name, ticks, kind);
	}
}

static inline void gp_plain_draw_done(const char *name) {
	gp_hook_after_work(name, GP_EVENT_DRAW);
	gp_hook_leave();
}

void gp_hook_before_work(enum gp_work_kind kind, GLuint framebuffer);
/* For work that is also timed as an upload. */
void gp_hook_after_upload_work(void);
void gp_hook_before_draw(enum gp_use use);
void gp_hook_after_draw(const char *name);
void gp_hook_before_flush(void);
void gp_hook_framebuffer_bound(GLenum target, GLuint framebuffer);
void gp_hook_framebuffer_changed(void);

/* Returns the total that the call's time belongs to. */
enum gp_total gp_hook_before_map(bool reads);

static inline enum gp_event_kind gp_map_kind(enum gp_total total) {
	return total == GP_TOTAL_SYNC_TIME ? GP_EVENT_READ_BACK
					   : GP_EVENT_UPLOAD;
}

#endif
