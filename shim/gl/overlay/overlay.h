#ifndef GP_SHIM_GL_OVERLAY_OVERLAY_H
#define GP_SHIM_GL_OVERLAY_OVERLAY_H

#include "shim/gl/context.h"

/* Draws the panel into the game's windows. All of it runs inside a hook. */

struct gp_session;

/* Between the samplers' end and the real swap, with the context current. */
void gp_overlay_draw(const struct gp_session *session,
	struct gp_context *context, uintptr_t surface);

/*
 * After the real swap has succeeded. Puts back what the panel covered, if the
 * game's next frame starts from this one.
 */
void gp_overlay_after_swap(struct gp_context *context, uintptr_t surface);

/*
 * The age to tell the game of its back buffer. It is 0, so that the game draws
 * everything, if the buffer may show a panel that the next one will not cover.
 */
unsigned gp_overlay_limit_age(uintptr_t surface, unsigned age);

/* Room for an EGL list of rectangles that is longer than the game's. */
struct gp_damage {
	EGLint rects[4 * 64];
};

/* Adds the panel to the game's list, if the current context draws one there. */
void gp_overlay_add_damage(struct gp_damage *room, uintptr_t surface,
	EGLint **rects, EGLint *count);

#endif
