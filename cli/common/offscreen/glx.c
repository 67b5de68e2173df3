#include <epoxy/glx.h>
#include <stdlib.h>

#include "cli/common/memory.h"
#include "cli/common/offscreen/platforms.h"

struct gp_glx {
	__typeof__(XOpenDisplay) *XOpenDisplay;
	__typeof__(XCloseDisplay) *XCloseDisplay;
	__typeof__(XFree) *XFree;
	__typeof__(XSetErrorHandler) *XSetErrorHandler;

	Display *display;
	GLXPbuffer pbuffer;
	GLXContext context;
};

static gp_function get_proc_address(const char *name) {
	return glXGetProcAddressARB((const GLubyte *)name);
}

/* Xlib's own handler ends the process; the failed call tells us enough. */
static int ignore_error(Display *display, XErrorEvent *error) {
	return 0;
}

static bool connect_to_x(struct gp_glx *glx, struct gp_status *why) {
	void *x11 = dlopen("libX11.so.6", RTLD_LAZY);
	if (!x11 || !GP_LOAD(*glx, x11, XOpenDisplay) ||
		!GP_LOAD(*glx, x11, XCloseDisplay) ||
		!GP_LOAD(*glx, x11, XFree) ||
		!GP_LOAD(*glx, x11, XSetErrorHandler) ||
		!dlopen("libGL.so.1", RTLD_LAZY)) {
		gp_status_set(why, "%s", dlerror());
		return false;
	}
	glx->XSetErrorHandler(ignore_error);
	glx->display = glx->XOpenDisplay(NULL);
	if (!glx->display) {
		gp_status_set(why, "no X display");
		return false;
	}
	int major = 0, minor = 0;
	if (!epoxy_has_glx(glx->display) ||
		!glXQueryVersion(glx->display, &major, &minor) ||
		major * 10 + minor < 13) {
		gp_status_set(why, "the X display lacks GLX 1.3");
		return false;
	}
	return true;
}

static bool start_context(
	struct gp_glx *glx, struct gp_gl *gl, struct gp_status *why) {
	static const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None};
	static const int size[] = {GLX_PBUFFER_WIDTH, GP_SURFACE_SIDE,
		GLX_PBUFFER_HEIGHT, GP_SURFACE_SIDE, None};
	Display *display = glx->display;
	int count = 0;
	GLXFBConfig *configs = glXChooseFBConfig(
		display, DefaultScreen(display), wanted, &count);
	if (configs && count > 0) {
		glx->pbuffer = glXCreatePbuffer(display, configs[0], size);
		glx->context = glXCreateNewContext(
			display, configs[0], GLX_RGBA_TYPE, NULL, True);
		glx->XFree(configs);
	}
	if (glx->pbuffer && glx->context &&
		glXMakeContextCurrent(
			display, glx->pbuffer, glx->pbuffer, glx->context) &&
		gp_gl_init(gl, get_proc_address, EGL_NO_DISPLAY)) {
		return true;
	}
	gp_status_set(why, "GLX gives no context with a pbuffer");
	return false;
}

struct gp_glx *gp_glx_create(struct gp_gl *gl, struct gp_status *why) {
	struct gp_glx *glx = gp_alloc(1, sizeof(*glx));
	if (!(connect_to_x(glx, why) && start_context(glx, gl, why))) {
		gp_glx_destroy(glx);
		return NULL;
	}
	return glx;
}

bool gp_glx_swap(struct gp_glx *glx) {
	glXSwapBuffers(glx->display, glx->pbuffer);
	/* A single-buffered drawable's swap does nothing. */
	glFlush();
	return true;
}

void gp_glx_destroy(struct gp_glx *glx) {
	if (!glx) {
		return;
	}
	if (glx->context) {
		glXMakeContextCurrent(glx->display, None, None, NULL);
		glXDestroyContext(glx->display, glx->context);
	}
	if (glx->pbuffer) {
		glXDestroyPbuffer(glx->display, glx->pbuffer);
	}
	if (glx->display) {
		glx->XCloseDisplay(glx->display);
	}
	free(glx);
}
