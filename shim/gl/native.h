#ifndef GP_SHIM_GL_NATIVE_H
#define GP_SHIM_GL_NATIVE_H

#include "counters/gl/gl.h"

/* Learns which native window lies behind each surface, for the keys. */

/* `platform` is 0 if the game leaves it to EGL. */
void gp_native_egl_display(EGLDisplay display, EGLenum platform, void *native);

/* An X window is given by its id, or with `by_address` by that id's address. */
void gp_native_egl_surface(EGLDisplay display, EGLSurface surface,
	uintptr_t native, bool by_address);

void gp_native_glx_drawable(
	uintptr_t display, uintptr_t drawable, uintptr_t window);

#endif
