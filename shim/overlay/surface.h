#ifndef GP_SHIM_OVERLAY_SURFACE_H
#define GP_SHIM_OVERLAY_SURFACE_H

#include "shim/winsys.h"

/* Asks the window system about surfaces. */
struct gp_surface_api {
	const struct gp_winsys *winsys;
	gp_function get_current;
	gp_function query;
	bool has_colour_spaces;
};

struct gp_surface_shape {
	int width, height; /* 0 if unknown */
	bool srgb; /* only known under EGL */
};

/* A typed pointer to a function of the window system's own library. */
#define GP_WINSYS_FUNCTION(winsys, name) \
	((__typeof__(epoxy_##name))gp_elf_find(#name, (winsys)->origin))

bool gp_surface_api_init(
	struct gp_surface_api *api, const struct gp_winsys *winsys);

/* The one that this thread's context draws to. */
uintptr_t gp_surface_current(const struct gp_surface_api *api);

/* Under X this waits for the server. */
struct gp_surface_shape gp_surface_measure(
	const struct gp_surface_api *api, uintptr_t surface);

#endif
