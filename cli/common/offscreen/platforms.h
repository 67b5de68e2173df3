#ifndef GP_CLI_COMMON_OFFSCREEN_PLATFORMS_H
#define GP_CLI_COMMON_OFFSCREEN_PLATFORMS_H

#include <dlfcn.h>

#include "counters/gl/gl.h"
#include "counters/source.h"

/*
 * What offscreen.c is built on. Libraries are loaded here at run time, since
 * the command must start without them, and before libepoxy is let near them,
 * since it aborts when one is missing.
 */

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

/* Sets `table.name` from a dlopen handle, and tells whether it is there. */
#define GP_LOAD(table, library, name) \
	(((table).name = (__typeof__((table).name))dlsym(library, #name)) != \
		NULL)

/* A GBM window: unlike a pbuffer, it has a real swap with no display. */
struct gp_gbm;

struct gp_gbm *gp_gbm_create(const char *node, struct gp_status *why);
struct gbm_device *gp_gbm_device(const struct gp_gbm *gbm);
struct gbm_surface *gp_gbm_surface(const struct gp_gbm *gbm);
EGLint gp_gbm_format(void);
/* Gives back the buffer that a swap has just queued for display. */
void gp_gbm_recycle(struct gp_gbm *gbm);
void gp_gbm_destroy(struct gp_gbm *gbm);

/* Fills in a route for each of EGL's devices, and returns their number. */
size_t gp_egl_find_devices(struct gp_offscreen_route *routes, size_t room);

/* These leave a context current and describe it in `gl`, or return NULL. */
struct gp_egl *gp_egl_create(const struct gp_offscreen_route *route,
	struct gp_gl *gl, struct gp_status *why);
struct gp_glx *gp_glx_create(struct gp_gl *gl, struct gp_status *why);

bool gp_egl_swap(struct gp_egl *egl);
bool gp_glx_swap(struct gp_glx *glx);
void gp_egl_destroy(struct gp_egl *egl);
void gp_glx_destroy(struct gp_glx *glx);

#endif
