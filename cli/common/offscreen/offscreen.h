#ifndef GP_CLI_COMMON_OFFSCREEN_OFFSCREEN_H
#define GP_CLI_COMMON_OFFSCREEN_OFFSCREEN_H

#include "cli/common/offscreen/platforms.h"

/* The command's own GL context. It shows no window and needs no display. */

struct gp_offscreen {
	struct gp_offscreen_route route;
	struct gp_gl gl;
	/* One of these is set. */
	struct gp_egl *egl;
	struct gp_glx *glx;
};

const char *gp_platform_name(enum gp_platform platform);

/* Returns how many there are. Call it while no context is current. */
size_t gp_offscreen_routes_find(
	struct gp_offscreen_route routes[GP_ROUTES_MAX]);

/* Leaves the context current. Only one can be open at a time. */
bool gp_offscreen_open(struct gp_offscreen *context,
	const struct gp_offscreen_route *route, struct gp_status *why);

/*
 * By the first route that reaches a GPU, or else the first that works.
 * `node`, unless NULL, is the DRM node of the only GPU to consider.
 */
bool gp_offscreen_open_best(
	struct gp_offscreen *context, const char *node, struct gp_status *why);

bool gp_offscreen_swap(struct gp_offscreen *context);
void gp_offscreen_close(struct gp_offscreen *context);

#endif
