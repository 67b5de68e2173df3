#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/games/window.h"

void require(bool condition, const char *what) {
	if (!condition) {
		fprintf(stderr, "game: failed: %s\n", what);
		exit(1);
	}
}

static void create_x_window(
	struct window *window, VisualID visual_id, int width, int height) {
	Display *display = window->display;
	int count = 0;
	XVisualInfo *visual = XGetVisualInfo(display, VisualIDMask,
		&(XVisualInfo){.visualid = visual_id}, &count);
	require(visual, "a visual");
	Window root = DefaultRootWindow(display);
	XSetWindowAttributes attributes = {
		.colormap = XCreateColormap(
			display, root, visual->visual, AllocNone),
	};
	window->id = XCreateWindow(display, root, 0, 0, width, height, 0,
		visual->depth, InputOutput, visual->visual,
		CWColormap | CWBorderPixel, &attributes);
	XFree(visual);
	XMapWindow(display, window->id);
	XSync(display, False);
}

static void open_glx(
	struct window *window, const char *api, int width, int height) {
	bool core = strstr(api, "-core") != NULL;
	const int wanted[] = {GLX_DOUBLEBUFFER, True, GLX_RED_SIZE, 8,
		GLX_DEPTH_SIZE, 24, GLX_SAMPLES, strstr(api, "+msaa") ? 4 : 0,
		None};
	static const int core_profile[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3,
		GLX_CONTEXT_MINOR_VERSION_ARB, 3, None};
	Display *display = window->display;
	int count = 0, visual_id = 0;
	GLXFBConfig *configs = glXChooseFBConfig(
		display, DefaultScreen(display), wanted, &count);
	require(count > 0, "a GLX config");
	glXGetFBConfigAttrib(display, configs[0], GLX_VISUAL_ID, &visual_id);
	create_x_window(window, visual_id, width, height);
	window->glx_context = core
		? glXCreateContextAttribsARB(
			  display, configs[0], NULL, True, core_profile)
		: glXCreateNewContext(
			  display, configs[0], GLX_RGBA_TYPE, NULL, True);
	require(window->glx_context, "a GLX context");
	XFree(configs);
}

static void open_egl(
	struct window *window, const char *api, int width, int height) {
	int es = strncmp(api, "gles", 4) == 0 ? api[4] - '0' : 0;
	bool core = strstr(api, "-core") != NULL;
	const EGLint srgb[] = {
		EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB, EGL_NONE};
	EGLint es_bit = es == 1 ? EGL_OPENGL_ES_BIT : EGL_OPENGL_ES2_BIT;
	const EGLint wanted[] = {EGL_RENDERABLE_TYPE,
		es ? es_bit : EGL_OPENGL_BIT, EGL_RED_SIZE, 8, EGL_DEPTH_SIZE,
		24, EGL_SAMPLES, strstr(api, "+msaa") ? 4 : 0, EGL_NONE};
	const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, core ? 3 : es,
		EGL_CONTEXT_MINOR_VERSION, core ? 3 : 0, EGL_NONE};

	EGLDisplay display = eglGetDisplay(window->display);
	EGLConfig config = NULL;
	EGLint count = 0, visual_id = 0;
	require(eglInitialize(display, NULL, NULL), "an EGL display");
	eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
	eglChooseConfig(display, wanted, &config, 1, &count);
	require(count > 0, "an EGL config");
	eglGetConfigAttrib(display, config, EGL_NATIVE_VISUAL_ID, &visual_id);
	create_x_window(window, visual_id, width, height);
	window->egl_display = display;
	window->egl_surface = eglCreateWindowSurface(display, config,
		window->id, strstr(api, "+srgb") ? srgb : NULL);
	window->egl_context = eglCreateContext(
		display, config, EGL_NO_CONTEXT, es || core ? version : NULL);
	require(window->egl_surface && window->egl_context, "an EGL context");
}

struct window window_open(const char *api, int width, int height) {
	struct window window = {.display = XOpenDisplay(NULL)};
	require(window.display, "an X display");
	if (strncmp(api, "glx", 3) == 0) {
		open_glx(&window, api, width, height);
	} else {
		open_egl(&window, api, width, height);
	}
	window_make_current(&window);
	return window;
}

void window_make_current(const struct window *window) {
	require(window->egl_display
			? eglMakeCurrent(window->egl_display,
				  window->egl_surface, window->egl_surface,
				  window->egl_context)
			: glXMakeCurrent(window->display, window->id,
				  window->glx_context) != False,
		"making the context current");
}

void window_release(const struct window *window) {
	if (window->egl_display) {
		eglMakeCurrent(window->egl_display, EGL_NO_SURFACE,
			EGL_NO_SURFACE, EGL_NO_CONTEXT);
	} else {
		glXMakeCurrent(window->display, None, NULL);
	}
}

void window_swap(const struct window *window) {
	if (window->egl_display) {
		require(eglSwapBuffers(
				window->egl_display, window->egl_surface),
			"the swap");
	} else {
		glXSwapBuffers(window->display, window->id);
	}
}

void window_close(struct window *window) {
	window_release(window);
	if (window->egl_display) {
		eglDestroySurface(window->egl_display, window->egl_surface);
		eglDestroyContext(window->egl_display, window->egl_context);
		eglTerminate(window->egl_display);
	} else {
		glXDestroyContext(window->display, window->glx_context);
	}
	XDestroyWindow(window->display, window->id);
	XCloseDisplay(window->display);
}
