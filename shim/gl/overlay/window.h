#ifndef GP_SHIM_GL_OVERLAY_WINDOW_H
#define GP_SHIM_GL_OVERLAY_WINDOW_H

#include "shim/gl/context.h"

/* What the overlay asks of EGL or GLX about the game's windows. */
struct gp_window_api {
	const struct gp_winsys *winsys;
	gp_function get_current, query;
	bool has_colour_spaces;
};

struct gp_window_shape {
	int width, height; /* 0 if unknown */
	/* Only known under EGL. */
	bool srgb;
	bool preserved; /* the back buffer keeps its pixels over a swap */
};

bool gp_window_api_init(
	struct gp_window_api *api, const struct gp_winsys *winsys);

/* The surface that this thread's context reads from, or else draws to. */
uintptr_t gp_window_current(const struct gp_window_api *api, bool read);

/* Under X this waits for the server. */
struct gp_window_shape gp_window_measure(
	const struct gp_window_api *api, uintptr_t surface);

/* A context for `surface` that shares nothing with the game's, or 0. */
uintptr_t gp_window_create_context(
	const struct gp_context *game, uintptr_t surface);
void gp_window_destroy_context(
	const struct gp_winsys *winsys, uintptr_t handle);

#endif
