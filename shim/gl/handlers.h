#ifndef GP_SHIM_GL_HANDLERS_H
#define GP_SHIM_GL_HANDLERS_H

/* All that the handlers of families.txt may use. */

#include <epoxy/glx.h>

#include "counters/util/ticks.h"
#include "shim/gl/overlay/overlay.h"
#include "shim/gl/programs.h"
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
	gp_this_thread.work_started = gp_ticks();
	return true;
}

static inline void gp_hook_after_work(void) {
	gp_this_thread.work_ticks += gp_ticks() - gp_this_thread.work_started;
}

static inline void gp_plain_draw_done(void) {
	gp_hook_after_work();
	gp_hook_leave();
}

void gp_hook_before_work(enum gp_work_kind kind, GLuint framebuffer);
void gp_hook_before_draw(enum gp_use use);
void gp_hook_after_draw(void);
void gp_hook_before_flush(void);
void gp_hook_framebuffer_bound(GLenum target, GLuint framebuffer);
void gp_hook_framebuffer_changed(void);

/* Returns the total that the call's time belongs to. */
enum gp_total gp_hook_before_map(bool reads);

#endif
