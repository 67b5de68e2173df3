#include <epoxy/glx.h>
#include <string.h>

#include "shim/gl/overlay/window.h"

/* A typed pointer to a function of the window system's own library. */
#define WINSYS_FUNCTION(winsys, name) \
	((__typeof__(epoxy_##name))gp_elf_find(#name, (winsys)->origin))

static bool has_colour_spaces(const struct gp_winsys *winsys) {
	PFNEGLQUERYSTRINGPROC query = WINSYS_FUNCTION(winsys, eglQueryString);
	const char *extensions = query
		? query((EGLDisplay)winsys->display, EGL_EXTENSIONS)
		: NULL;
	return extensions && strstr(extensions, "EGL_KHR_gl_colorspace");
}

bool gp_window_api_init(
	struct gp_window_api *api, const struct gp_winsys *winsys) {
	bool egl = winsys->api == GP_API_EGL;
	*api = (struct gp_window_api){
		.winsys = winsys,
		.get_current = gp_elf_find(
			egl ? "eglGetCurrentSurface" : "glXGetCurrentDrawable",
			winsys->origin),
		.query = gp_elf_find(
			egl ? "eglQuerySurface" : "glXQueryDrawable",
			winsys->origin),
		.has_colour_spaces = egl && has_colour_spaces(winsys),
	};
	return api->get_current && api->query;
}

uintptr_t gp_window_current(const struct gp_window_api *api, bool read) {
	if (api->winsys->api == GP_API_EGL) {
		return (uintptr_t)((
			PFNEGLGETCURRENTSURFACEPROC)api->get_current)(
			read ? EGL_READ : EGL_DRAW);
	}
	/* gl4es has no separate drawable for reading. */
	PFNGLXGETCURRENTDRAWABLEPROC get = read
		? WINSYS_FUNCTION(api->winsys, glXGetCurrentReadDrawable)
		: NULL;
	return get ? get() : ((PFNGLXGETCURRENTDRAWABLEPROC)api->get_current)();
}

static int ask(const struct gp_window_api *api, uintptr_t surface, int name) {
	uintptr_t display = api->winsys->display;
	if (api->winsys->api == GP_API_EGL) {
		EGLint value = 0;
		((PFNEGLQUERYSURFACEPROC)api->query)(
			(EGLDisplay)display, (EGLSurface)surface, name, &value);
		return value;
	}
	unsigned value = 0;
	((PFNGLXQUERYDRAWABLEPROC)api->query)(
		(Display *)display, surface, name, &value);
	return (int)value;
}

struct gp_window_shape gp_window_measure(
	const struct gp_window_api *api, uintptr_t surface) {
	bool egl = api->winsys->api == GP_API_EGL;
	return (struct gp_window_shape){
		.width = ask(api, surface, egl ? EGL_WIDTH : GLX_WIDTH),
		.height = ask(api, surface, egl ? EGL_HEIGHT : GLX_HEIGHT),
		.srgb = api->has_colour_spaces &&
			ask(api, surface, EGL_GL_COLORSPACE) ==
				EGL_GL_COLORSPACE_SRGB,
		.preserved = egl &&
			ask(api, surface, EGL_SWAP_BEHAVIOR) ==
				EGL_BUFFER_PRESERVED,
	};
}

static EGLContext create_egl(
	const struct gp_context *game, EGLSurface surface) {
	const struct gp_winsys *winsys = &game->winsys;
	EGLDisplay display = (EGLDisplay)winsys->display;
	PFNEGLQUERYSURFACEPROC query = WINSYS_FUNCTION(winsys, eglQuerySurface);
	PFNEGLCHOOSECONFIGPROC choose =
		WINSYS_FUNCTION(winsys, eglChooseConfig);
	PFNEGLCREATECONTEXTPROC create =
		WINSYS_FUNCTION(winsys, eglCreateContext);
	EGLint wanted[] = {EGL_CONFIG_ID, 0, EGL_NONE}, count = 0;
	EGLConfig config = NULL;
	if (!query || !choose || !create ||
		!query(display, surface, EGL_CONFIG_ID, &wanted[1]) ||
		!choose(display, wanted, &config, 1, &count) || count == 0) {
		return EGL_NO_CONTEXT;
	}
	const EGLint es2[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
	return create(
		display, config, EGL_NO_CONTEXT, game->gl.es ? es2 : NULL);
}

static GLXContext create_glx(const struct gp_context *game) {
	const struct gp_winsys *winsys = &game->winsys;
	Display *display = (Display *)winsys->display;
	PFNGLXQUERYCONTEXTPROC query = WINSYS_FUNCTION(winsys, glXQueryContext);
	PFNGLXCHOOSEFBCONFIGPROC choose =
		WINSYS_FUNCTION(winsys, glXChooseFBConfig);
	PFNGLXCREATENEWCONTEXTPROC create =
		WINSYS_FUNCTION(winsys, glXCreateNewContext);
	if (!query || !choose || !create) {
		return NULL;
	}
	int wanted[] = {GLX_FBCONFIG_ID, 0, None}, screen = 0, count = 0;
	query(display, (GLXContext)game->handle, GLX_FBCONFIG_ID, &wanted[1]);
	query(display, (GLXContext)game->handle, GLX_SCREEN, &screen);
	/* Any other config would be an X error, which ends most games. */
	GLXFBConfig *configs =
		wanted[1] > 0 ? choose(display, screen, wanted, &count) : NULL;
	GLXContext context = configs && count > 0
		? create(display, configs[0], GLX_RGBA_TYPE, NULL, True)
		: NULL;
	free(configs); /* which is all that XFree does */
	return context;
}

uintptr_t gp_window_create_context(
	const struct gp_context *game, uintptr_t surface) {
	if (!game->winsys.make_current) {
		return 0;
	}
	return game->winsys.api == GP_API_EGL
		? (uintptr_t)create_egl(game, (EGLSurface)surface)
		: (uintptr_t)create_glx(game);
}

void gp_window_destroy_context(
	const struct gp_winsys *winsys, uintptr_t handle) {
	if (winsys->api == GP_API_EGL) {
		WINSYS_FUNCTION(winsys, eglDestroyContext)
		((EGLDisplay)winsys->display, (EGLContext)handle);
	} else {
		WINSYS_FUNCTION(winsys, glXDestroyContext)
		((Display *)winsys->display, (GLXContext)handle);
	}
}
