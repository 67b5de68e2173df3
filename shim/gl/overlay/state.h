#ifndef GP_SHIM_GL_OVERLAY_STATE_H
#define GP_SHIM_GL_OVERLAY_STATE_H

#include "shim/gl/overlay/api.h"
#include "shim/panel/image.h"

/* The part of a context's state that drawing the panel changes or minds. */
struct gp_gl_state {
	GLfloat viewport[4];
	GLint program, framebuffer;
	GLboolean colour_mask[4];
	uint32_t switches_on; /* a bit for each of the API's */
	bool upside_down;
	/* In the way, and it could not be changed and put back. */
	bool fragile;
};

/* Only asks, so that a threaded driver is waited for once. */
void gp_gl_state_read(
	struct gp_gl_state *state, const struct gp_overlay_api *api);

/*
 * Aims at `area` of the window, counted from its bottom left. False, with
 * nothing changed, if the context's drawing goes to another of its buffers.
 */
bool gp_gl_state_override(const struct gp_gl_state *state,
	const struct gp_overlay_api *api, struct gp_rect area);

void gp_gl_state_restore(
	const struct gp_gl_state *state, const struct gp_overlay_api *api);

#endif
