/* A GL context as a queue. Only EGL's fences can be awaited with no context. */
#include <string.h>

#include "counters/gl/gl.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

#define RENDERER_DEVICE_ID_MESA 0x8184

#define POLL_NS (GP_NS_PER_MS / 4)

/* gl4es gives a game GLX, but draws through an EGL context of its own. */
static struct gp_gl find_egl_below(struct gp_gl *gl) {
	gp_function get_display = gp_elf_find(
		"eglGetCurrentDisplay", (uintptr_t)gl->get_proc_address);
	if (!get_display) {
		return (struct gp_gl){0};
	}
	/* It hides the driver's version. */
	gl->driver.fence_wait_blocks_swap = true;
	return (struct gp_gl){
		.get_proc_address = (gp_get_proc_address)gp_elf_find(
			"eglGetProcAddress", (uintptr_t)get_display),
		.egl_display = ((PFNEGLGETCURRENTDISPLAYPROC)get_display)(),
	};
}

static void find_fences(struct gp_gl *gl) {
	gl->fences.looked_for = true;
	struct gp_gl egl =
		gl->egl_display != EGL_NO_DISPLAY ? *gl : find_egl_below(gl);
	if (egl.egl_display == EGL_NO_DISPLAY || !egl.get_proc_address) {
		return;
	}
	PFNEGLQUERYSTRINGPROC query = GP_GL_FUNCTION(&egl, eglQueryString);
	const char *extensions =
		query ? query(egl.egl_display, EGL_EXTENSIONS) : NULL;
	if (!extensions || !strstr(extensions, "EGL_KHR_fence_sync")) {
		return;
	}
	struct gp_egl_fences found = {
		.looked_for = true,
		.display = egl.egl_display,
		.create = GP_GL_FUNCTION(&egl, eglCreateSyncKHR),
		.wait = GP_GL_FUNCTION(&egl, eglClientWaitSyncKHR),
		.destroy = GP_GL_FUNCTION(&egl, eglDestroySyncKHR),
		.get_error = GP_GL_FUNCTION(&egl, eglGetError),
	};
	if (found.create && found.wait && found.destroy && found.get_error) {
		gl->fences = found;
	}
}

static uint64_t place_fence(struct gp_queue *queue) {
	struct gp_gl *gl = GP_CONTAINER_OF(queue, struct gp_gl, queue);
	struct gp_egl_fences *egl = &gl->fences;
	if (!egl->looked_for) {
		find_fences(gl);
	}
	if (!egl->create) {
		return 0;
	}
	EGLSyncKHR sync = egl->create(egl->display, EGL_SYNC_FENCE_KHR, NULL);
	if (sync == EGL_NO_SYNC_KHR) {
		/* The swap left EGL_SUCCESS, and so does reading the error. */
		egl->get_error();
		egl->create = NULL;
		return 0;
	}
	/* Only this thread can flush the fence on to the GPU. */
	EGLint result = egl->wait(
		egl->display, sync, EGL_SYNC_FLUSH_COMMANDS_BIT_KHR, 0);
	if (result == EGL_TIMEOUT_EXPIRED_KHR) {
		return (uintptr_t)sync;
	}
	egl->destroy(egl->display, sync);
	return 0;
}

static enum gp_fence_result wait_fence(
	struct gp_queue *queue, uint64_t fence, int64_t timeout_ns) {
	const struct gp_gl *gl = gp_gl_from_queue(queue);
	if (timeout_ns > 0 && gl->driver.fence_wait_blocks_swap) {
		gp_sleep_ns(timeout_ns < POLL_NS ? timeout_ns : POLL_NS);
		timeout_ns = 0;
	}
	EGLint result = gl->fences.wait(gl->fences.display,
		(EGLSyncKHR)(uintptr_t)fence, 0, (EGLTimeKHR)timeout_ns);
	if (result == EGL_TIMEOUT_EXPIRED_KHR) {
		return GP_FENCE_PENDING;
	}
	return result == EGL_CONDITION_SATISFIED_KHR ? GP_FENCE_PASSED
						     : GP_FENCE_LOST;
}

static void destroy_fence(struct gp_queue *queue, uint64_t fence) {
	const struct gp_egl_fences *egl = &gp_gl_from_queue(queue)->fences;
	egl->destroy(egl->display, (EGLSyncKHR)(uintptr_t)fence);
}

static bool read_uuid(const struct gp_gl *gl, uint8_t uuid[GP_UUID_SIZE]) {
	/* Before ES 3.2 Mesa lists the extension, but its functions fail. */
	if (!gp_gl_has_version(gl, 10, 32) ||
		!gp_gl_has_extension(gl, "GL_EXT_memory_object")) {
		return false;
	}
	PFNGLGETUNSIGNEDBYTEI_VEXTPROC get =
		GP_GL_FUNCTION(gl, glGetUnsignedBytei_vEXT);
	GLint count = 0;
	GP_GL_FUNCTION(gl, glGetIntegerv)(GL_NUM_DEVICE_UUIDS_EXT, &count);
	if (!get || count != 1) {
		return false;
	}
	get(GL_DEVICE_UUID_EXT, 0, uuid);
	return true;
}

static bool lists(const char *extensions, const char *name) {
	return extensions && strstr(extensions, name);
}

/* These calls reset the EGL error, as the swap that follows them does. */
static const char *egl_device(const struct gp_gl *gl) {
	if (gl->egl_display == EGL_NO_DISPLAY) {
		return NULL;
	}
	PFNEGLQUERYSTRINGPROC query = GP_GL_FUNCTION(gl, eglQueryString);
	PFNEGLQUERYDISPLAYATTRIBEXTPROC query_display =
		GP_GL_FUNCTION(gl, eglQueryDisplayAttribEXT);
	PFNEGLQUERYDEVICESTRINGEXTPROC query_device =
		GP_GL_FUNCTION(gl, eglQueryDeviceStringEXT);
	union {
		EGLAttrib attribute;
		EGLDeviceEXT handle;
	} device = {0};
	if (!query || !query_display || !query_device ||
		!lists(query(EGL_NO_DISPLAY, EGL_EXTENSIONS),
			"EGL_EXT_device_query") ||
		!query_display(
			gl->egl_display, EGL_DEVICE_EXT, &device.attribute) ||
		!lists(query_device(device.handle, EGL_EXTENSIONS),
			"EGL_EXT_device_drm")) {
		return NULL;
	}
	return query_device(device.handle, EGL_DRM_DEVICE_FILE_EXT);
}

static unsigned glx_device_id(const struct gp_gl *gl) {
	if (gl->egl_display != EGL_NO_DISPLAY || gl->mesa == 0) {
		return 0;
	}
	int (*query)(int, unsigned *) =
		(int (*)(int, unsigned *))gl->get_proc_address(
			"glXQueryCurrentRendererIntegerMESA");
	unsigned id = 0;
	return query && query(RENDERER_DEVICE_ID_MESA, &id) ? id : 0;
}

static struct gp_gpu_info describe(const struct gp_queue *queue) {
	const struct gp_gl *gl = gp_gl_from_queue(queue);
	struct gp_gpu_info info = {
		.api = gl->es ? "gles" : "gl",
		.name = gl->renderer,
		.vendor = gl->vendor,
		.version = gl->version_text,
		.driver = gl->driver,
		.device = egl_device(gl),
		.device_id = glx_device_id(gl),
	};
	info.has_uuid = read_uuid(gl, info.uuid);
	return info;
}

static void wait_idle(struct gp_queue *queue) {
	GP_GL_FUNCTION(gp_gl_from_queue(queue), glFinish)();
}

const struct gp_queue_impl gp_gl_queue = {
	.describe = describe,
	.wait_idle = wait_idle,
	.place_fence = place_fence,
	.wait_fence = wait_fence,
	.destroy_fence = destroy_fence,
};

const struct gp_gl *gp_gl_from_queue(const struct gp_queue *queue) {
	/* The queue is its first member. */
	return queue && queue->impl == &gp_gl_queue
		? (const struct gp_gl *)queue
		: NULL;
}
