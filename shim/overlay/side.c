#include <epoxy/glx.h>

#include "shim/overlay/side.h"
#include "shim/overlay/surface.h"

static EGLContext create_egl(
	const struct gp_context *game, EGLSurface surface) {
	const struct gp_winsys *winsys = &game->winsys;
	EGLDisplay display = (EGLDisplay)winsys->display;
	PFNEGLQUERYSURFACEPROC query =
		GP_WINSYS_FUNCTION(winsys, eglQuerySurface);
	PFNEGLCHOOSECONFIGPROC choose =
		GP_WINSYS_FUNCTION(winsys, eglChooseConfig);
	PFNEGLCREATECONTEXTPROC create =
		GP_WINSYS_FUNCTION(winsys, eglCreateContext);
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
	PFNGLXQUERYCONTEXTPROC query =
		GP_WINSYS_FUNCTION(winsys, glXQueryContext);
	PFNGLXCHOOSEFBCONFIGPROC choose =
		GP_WINSYS_FUNCTION(winsys, glXChooseFBConfig);
	PFNGLXCREATENEWCONTEXTPROC create =
		GP_WINSYS_FUNCTION(winsys, glXCreateNewContext);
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

bool gp_side_init(struct gp_side *side, const struct gp_context *game,
	uintptr_t surface) {
	bool egl = game->winsys.api == GP_API_EGL;
	side->get_read_surface = gp_elf_find(
		egl ? "eglGetCurrentSurface" : "glXGetCurrentReadDrawable",
		game->winsys.origin);
	if (side->get_read_surface && game->winsys.make_current) {
		side->handle = egl
			? (uintptr_t)create_egl(game, (EGLSurface)surface)
			: (uintptr_t)create_glx(game);
	}
	return side->handle != 0;
}

void gp_side_finish(struct gp_side *side, const struct gp_context *game) {
	const struct gp_winsys *winsys = &game->winsys;
	if (side->handle == 0) {
		return;
	}
	if (winsys->api == GP_API_EGL) {
		GP_WINSYS_FUNCTION(winsys, eglDestroyContext)
		((EGLDisplay)winsys->display, (EGLContext)side->handle);
	} else {
		GP_WINSYS_FUNCTION(winsys, glXDestroyContext)
		((Display *)winsys->display, (GLXContext)side->handle);
	}
}

bool gp_side_enter(struct gp_side *side, const struct gp_context *game,
	uintptr_t surface) {
	gp_function get = side->get_read_surface;
	side->draw_surface = surface;
	side->read_surface = game->winsys.api == GP_API_EGL
		? (uintptr_t)((PFNEGLGETCURRENTSURFACEPROC)get)(EGL_READ)
		: ((PFNGLXGETCURRENTREADDRAWABLEPROC)get)();
	return gp_winsys_bind(&game->winsys, surface, surface, side->handle);
}

void gp_side_leave(const struct gp_side *side, const struct gp_context *game) {
	gp_winsys_bind(&game->winsys, side->draw_surface, side->read_surface,
		game->handle);
}
