#include <epoxy/glx.h>
#include <string.h>

#include "shim/overlay/surface.h"

static bool has_colour_spaces(const struct gp_winsys *winsys) {
	PFNEGLQUERYSTRINGPROC query =
		GP_WINSYS_FUNCTION(winsys, eglQueryString);
	const char *extensions = query
		? query((EGLDisplay)winsys->display, EGL_EXTENSIONS)
		: NULL;
	return extensions && strstr(extensions, "EGL_KHR_gl_colorspace");
}

bool gp_surface_api_init(
	struct gp_surface_api *api, const struct gp_winsys *winsys) {
	bool egl = winsys->api == GP_API_EGL;
	*api = (struct gp_surface_api){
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

uintptr_t gp_surface_current(const struct gp_surface_api *api) {
	return api->winsys->api == GP_API_EGL
		? (uintptr_t)((PFNEGLGETCURRENTSURFACEPROC)api->get_current)(
			  EGL_DRAW)
		: ((PFNGLXGETCURRENTDRAWABLEPROC)api->get_current)();
}

static int ask(const struct gp_surface_api *api, uintptr_t surface, int name) {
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

struct gp_surface_shape gp_surface_measure(
	const struct gp_surface_api *api, uintptr_t surface) {
	bool egl = api->winsys->api == GP_API_EGL;
	return (struct gp_surface_shape){
		.width = ask(api, surface, egl ? EGL_WIDTH : GLX_WIDTH),
		.height = ask(api, surface, egl ? EGL_HEIGHT : GLX_HEIGHT),
		.srgb = api->has_colour_spaces &&
			ask(api, surface, EGL_GL_COLORSPACE) ==
				EGL_GL_COLORSPACE_SRGB,
	};
}
