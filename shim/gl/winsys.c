#include <epoxy/glx.h>
#include <string.h>

#include "shim/gl/winsys.h"

bool gp_winsys_init(struct gp_winsys *winsys, enum gp_api api, uintptr_t origin,
	uintptr_t display) {
	bool egl = api == GP_API_EGL;
	*winsys = (struct gp_winsys){
		.api = api,
		.origin = origin,
		.display = display,
		.get_proc_address = (gp_get_proc_address)gp_elf_find(
			egl ? "eglGetProcAddress" : "glXGetProcAddressARB",
			origin),
		.get_current_context = gp_elf_find(
			egl ? "eglGetCurrentContext" : "glXGetCurrentContext",
			origin),
		.make_current = gp_elf_find(
			egl ? "eglMakeCurrent" : "glXMakeContextCurrent",
			origin),
	};
	if (!egl && !winsys->get_proc_address) {
		winsys->get_proc_address = (gp_get_proc_address)gp_elf_find(
			"glXGetProcAddress", origin);
	}
	return winsys->get_proc_address && winsys->get_current_context;
}

uintptr_t gp_winsys_current_context(const struct gp_winsys *winsys) {
	gp_function get = winsys->get_current_context;
	return winsys->api == GP_API_EGL
		? (uintptr_t)((PFNEGLGETCURRENTCONTEXTPROC)get)()
		: (uintptr_t)((PFNGLXGETCURRENTCONTEXTPROC)get)();
}

bool gp_winsys_can_bind_alone(
	const struct gp_winsys *winsys, const struct gp_gl *gl) {
	if (!winsys->make_current) {
		return false;
	}
	if (winsys->api == GP_API_GLX) {
		/* GLX_ARB_create_context allows it from GL 3.0, Mesa always. */
		return gl->version >= 30 || strstr(gl->version_text, " Mesa ");
	}
	PFNEGLQUERYSTRINGPROC query = GP_GL_FUNCTION(gl, eglQueryString);
	const char *extensions =
		query ? query(gl->egl_display, EGL_EXTENSIONS) : NULL;
	return extensions && strstr(extensions, "EGL_KHR_surfaceless_context");
}

bool gp_winsys_bind(const struct gp_winsys *winsys, uintptr_t draw,
	uintptr_t read, uintptr_t context) {
	if (winsys->api == GP_API_EGL) {
		return ((PFNEGLMAKECURRENTPROC)winsys->make_current)(
			(EGLDisplay)winsys->display, (EGLSurface)draw,
			(EGLSurface)read, (EGLContext)context);
	}
	return ((PFNGLXMAKECONTEXTCURRENTPROC)winsys->make_current)(
		(Display *)winsys->display, draw, read, (GLXContext)context);
}

bool gp_winsys_bind_alone(const struct gp_winsys *winsys, uintptr_t context) {
	return gp_winsys_bind(winsys, 0, 0, context);
}

#define GLX_CALL(winsys, name) \
	((__typeof__(epoxy_##name))(winsys)->get_proc_address(#name))()

struct gp_glx_binding gp_winsys_save_glx(const struct gp_winsys *winsys) {
	return (struct gp_glx_binding){
		(uintptr_t)GLX_CALL(winsys, glXGetCurrentDisplay),
		GLX_CALL(winsys, glXGetCurrentDrawable),
		GLX_CALL(winsys, glXGetCurrentReadDrawable),
		gp_winsys_current_context(winsys),
	};
}

void gp_winsys_restore_glx(
	const struct gp_winsys *winsys, struct gp_glx_binding binding) {
	((PFNGLXMAKECONTEXTCURRENTPROC)winsys->make_current)(
		(Display *)binding.display, binding.draw, binding.read,
		(GLXContext)binding.context);
}
