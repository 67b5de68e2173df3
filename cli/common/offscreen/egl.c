#include <stdio.h>
#include <stdlib.h>

#include "cli/common/memory.h"
#include "cli/common/offscreen/platforms.h"
#include "counters/util/array.h"

/* EGL_EXT_device_drm_render_node is newer than libepoxy 1.5. */
#ifndef EGL_DRM_RENDER_NODE_FILE_EXT
#define EGL_DRM_RENDER_NODE_FILE_EXT 0x3377
#endif

/* libepoxy looks for client extensions on the current display, and aborts. */
#define CLIENT_FUNCTION(name) \
	((__typeof__(epoxy_##name))eglGetProcAddress(#name))

struct gp_egl {
	struct gp_gbm *gbm;
	EGLDisplay display;
	EGLSurface surface;
	EGLContext context;
};

struct api {
	EGLenum name;
	EGLint config_bit;
	EGLint attributes[3];
	const char *libraries[2]; /* libepoxy needs one of them */
};

/* Desktop GL comes first because it has more counters. */
static const struct api apis[] = {
	{EGL_OPENGL_API, EGL_OPENGL_BIT, {EGL_NONE},
		{"libGL.so.1", "libOpenGL.so.0"}},
	{EGL_OPENGL_ES_API, EGL_OPENGL_ES2_BIT,
		{EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE}, {"libGLESv2.so.2"}},
};

static void *api_library;

/* Before EGL 1.5, eglGetProcAddress need not know the core functions. */
static gp_function get_proc_address(const char *name) {
	gp_function function = eglGetProcAddress(name);
	return function ? function : (gp_function)dlsym(api_library, name);
}

static bool has_client_extension(const char *name) {
	return epoxy_has_egl_extension(EGL_NO_DISPLAY, name);
}

static const char *device_node(EGLDeviceEXT device) {
	PFNEGLQUERYDEVICESTRINGEXTPROC query =
		CLIENT_FUNCTION(eglQueryDeviceStringEXT);
	const char *node = query(device, EGL_DRM_RENDER_NODE_FILE_EXT);
	node = node ? node : query(device, EGL_DRM_DEVICE_FILE_EXT);
	return node ? node : "";
}

size_t gp_egl_find_devices(struct gp_offscreen_route *routes, size_t room) {
	EGLDeviceEXT devices[GP_ROUTES_MAX];
	EGLint count = 0;
	if (!epoxy_has_egl() ||
		!has_client_extension("EGL_EXT_platform_device") ||
		!CLIENT_FUNCTION(eglQueryDevicesEXT)(
			(EGLint)room, devices, &count)) {
		return 0;
	}
	for (EGLint i = 0; i < count; i++) {
		routes[i] = (struct gp_offscreen_route){
			.platform = GP_PLATFORM_DEVICE,
			.egl_device = devices[i],
		};
		snprintf(routes[i].node, sizeof(routes[i].node), "%s",
			device_node(devices[i]));
	}
	return (size_t)count;
}

static EGLDisplay get_display(
	const struct gp_egl *egl, const struct gp_offscreen_route *route) {
	PFNEGLGETPLATFORMDISPLAYEXTPROC get =
		has_client_extension("EGL_EXT_platform_base")
		? CLIENT_FUNCTION(eglGetPlatformDisplayEXT)
		: NULL;
	if (route->platform == GP_PLATFORM_NATIVE) {
		return eglGetDisplay(EGL_DEFAULT_DISPLAY);
	}
	if (route->platform == GP_PLATFORM_GBM) {
		struct gbm_device *device = gp_gbm_device(egl->gbm);
		return get ? get(EGL_PLATFORM_GBM_KHR, device, NULL)
			   : eglGetDisplay((EGLNativeDisplayType)device);
	}
	if (!get) {
		return EGL_NO_DISPLAY;
	}
	return route->platform == GP_PLATFORM_DEVICE
		? get(EGL_PLATFORM_DEVICE_EXT, route->egl_device, NULL)
		: get(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
}

static EGLConfig choose_config(
	const struct gp_egl *egl, const struct api *api) {
	const EGLint wanted[] = {EGL_RENDERABLE_TYPE, api->config_bit,
		EGL_SURFACE_TYPE, egl->gbm ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT,
		EGL_NONE};
	EGLConfig configs[256];
	EGLint count = 0;
	eglChooseConfig(
		egl->display, wanted, configs, GP_LENGTH(configs), &count);
	for (EGLint i = 0; i < count; i++) {
		EGLint format = 0;
		eglGetConfigAttrib(egl->display, configs[i],
			EGL_NATIVE_VISUAL_ID, &format);
		if (!egl->gbm || format == gp_gbm_format()) {
			return configs[i];
		}
	}
	return NULL;
}

static EGLSurface create_surface(const struct gp_egl *egl, EGLConfig config) {
	static const EGLint size[] = {EGL_WIDTH, GP_SURFACE_SIDE, EGL_HEIGHT,
		GP_SURFACE_SIDE, EGL_NONE};
	if (!egl->gbm) {
		return eglCreatePbufferSurface(egl->display, config, size);
	}
	return eglCreateWindowSurface(egl->display, config,
		(EGLNativeWindowType)gp_gbm_surface(egl->gbm), NULL);
}

static void drop_context(struct gp_egl *egl) {
	eglMakeCurrent(
		egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	if (egl->context) {
		eglDestroyContext(egl->display, egl->context);
	}
	if (egl->surface) {
		eglDestroySurface(egl->display, egl->surface);
	}
	egl->context = EGL_NO_CONTEXT;
	egl->surface = EGL_NO_SURFACE;
}

static bool load_api(const struct api *api) {
	api_library = dlopen(api->libraries[0], RTLD_LAZY);
	if (!api_library && api->libraries[1]) {
		api_library = dlopen(api->libraries[1], RTLD_LAZY);
	}
	return api_library != NULL;
}

static bool start_api(
	struct gp_egl *egl, const struct api *api, struct gp_gl *gl) {
	EGLConfig config = choose_config(egl, api);
	if (!config || !eglBindAPI(api->name) || !load_api(api)) {
		return false;
	}
	egl->surface = create_surface(egl, config);
	egl->context = eglCreateContext(
		egl->display, config, EGL_NO_CONTEXT, api->attributes);
	if (egl->surface && egl->context &&
		eglMakeCurrent(egl->display, egl->surface, egl->surface,
			egl->context) &&
		gp_gl_init(gl, get_proc_address, egl->display)) {
		eglSwapInterval(egl->display, 0);
		return true;
	}
	drop_context(egl);
	return false;
}

static bool start(struct gp_egl *egl, const struct gp_offscreen_route *route,
	struct gp_gl *gl, struct gp_status *why) {
	if (route->platform == GP_PLATFORM_GBM) {
		egl->gbm = gp_gbm_create(route->node, why);
		if (!egl->gbm) {
			return false;
		}
	}
	EGLDisplay display = get_display(egl, route);
	if (!display || !eglInitialize(display, NULL, NULL)) {
		gp_status_set(why, "EGL has no driver or display for it");
		return false;
	}
	egl->display = display;
	for (size_t i = 0; i < GP_LENGTH(apis); i++) {
		if (start_api(egl, &apis[i], gl)) {
			return true;
		}
	}
	gp_status_set(why,
		"EGL gives neither OpenGL nor OpenGL ES 2 "
		"(they need libGL.so.1 or libGLESv2.so.2)");
	return false;
}

struct gp_egl *gp_egl_create(const struct gp_offscreen_route *route,
	struct gp_gl *gl, struct gp_status *why) {
	if (!epoxy_has_egl()) {
		gp_status_set(why, "libEGL.so.1 is not installed");
		return NULL;
	}
	struct gp_egl *egl = gp_alloc(1, sizeof(*egl));
	if (!start(egl, route, gl, why)) {
		gp_egl_destroy(egl);
		return NULL;
	}
	return egl;
}

bool gp_egl_swap(struct gp_egl *egl) {
	if (!eglSwapBuffers(egl->display, egl->surface)) {
		return false;
	}
	if (egl->gbm) {
		gp_gbm_recycle(egl->gbm);
	} else {
		/* A pbuffer's swap does nothing, where a window's flushes. */
		glFlush();
	}
	return true;
}

void gp_egl_destroy(struct gp_egl *egl) {
	if (!egl) {
		return;
	}
	if (egl->display) {
		drop_context(egl);
		eglTerminate(egl->display);
	}
	gp_gbm_destroy(egl->gbm);
	free(egl);
}
