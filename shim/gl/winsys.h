#ifndef GP_SHIM_GL_WINSYS_H
#define GP_SHIM_GL_WINSYS_H

#include "counters/gl/gl.h"

enum gp_api {
	GP_API_EGL,
	GP_API_GLX,
};

/* EGL or GLX, from the library that the game called, on one display. */
struct gp_winsys {
	enum gp_api api;
	uintptr_t origin;
	uintptr_t display;
	gp_get_proc_address get_proc_address;
	gp_function get_current_context;
	gp_function make_current;
};

/* False if the library at `origin` lacks a function. */
bool gp_winsys_init(struct gp_winsys *winsys, enum gp_api api, uintptr_t origin,
	uintptr_t display);

/* 0 if there is none. Like any EGL call, this resets eglGetError. */
uintptr_t gp_winsys_current_context(const struct gp_winsys *winsys);

/* Whether the context can be made current with no surface and no X error. */
bool gp_winsys_can_bind_alone(
	const struct gp_winsys *winsys, const struct gp_gl *gl);

bool gp_winsys_bind(const struct gp_winsys *winsys, uintptr_t draw,
	uintptr_t read, uintptr_t context);

/* Makes the context current with no surface; 0 releases it. */
bool gp_winsys_bind_alone(const struct gp_winsys *winsys, uintptr_t context);

/* What is current on this thread under GLX. */
struct gp_glx_binding {
	uintptr_t display, draw, read, context;
};

struct gp_glx_binding gp_winsys_save_glx(const struct gp_winsys *winsys);
void gp_winsys_restore_glx(
	const struct gp_winsys *winsys, struct gp_glx_binding binding);

#endif
