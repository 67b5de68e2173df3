#ifndef TESTS_GAMES_WINDOW_H
#define TESTS_GAMES_WINDOW_H

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <epoxy/glx.h>
#include <stdbool.h>

/* An X11 window with a GL context, for test games. Failure ends the game. */
struct window {
	Display *display;
	Window id;
	GLXContext glx_context;
	EGLDisplay egl_display; /* EGL_NO_DISPLAY under GLX */
	EGLSurface egl_surface;
	EGLContext egl_context;
};

/*
 * `api` is glx, glx-core, egl, egl-core, gles1, gles2 or gles3, to which
 * any may add +msaa, and EGL +srgb. The context is left current.
 */
struct window window_open(const char *api, int width, int height);
void window_make_current(const struct window *window);
void window_release(const struct window *window);
void window_swap(const struct window *window);

/* Releases the context, then destroys it, the window and the connection. */
void window_close(struct window *window);

/* Ends the game with status 1 and a message unless `condition` holds. */
void require(bool condition, const char *what);

#endif
