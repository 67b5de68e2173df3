#ifndef GP_CLI_COMMON_OFFSCREEN_OFFSCREEN_H
#define GP_CLI_COMMON_OFFSCREEN_OFFSCREEN_H

#include "counters/gl/gl.h"
#include "counters/source.h"

/* The command's own GL context. It shows no window and needs no display. */

#define GP_ROUTES_MAX 48
#define GP_NODE_MAX 64
#define GP_SURFACE_SIDE 64

/* In order of preference: the first three work over SSH. */
enum gp_platform {
	GP_PLATFORM_GBM,
	GP_PLATFORM_DEVICE,
	GP_PLATFORM_SURFACELESS,
	GP_PLATFORM_NATIVE, /* EGL's default display: X11, Wayland or fbdev */
	GP_PLATFORM_GLX,
};

/* One way to get a context, which may or may not work. */
struct gp_offscreen_route {
	size_t index; /* the same in every process of this machine */
	enum gp_platform platform;
	char node[GP_NODE_MAX]; /* the DRM node, or empty if it is not known */
	EGLDeviceEXT egl_device;
};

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
