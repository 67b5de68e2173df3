/* A GL context as a queue. Only EGL's fences can be awaited with no context. */
#include <string.h>

#include "counters/gl/gl.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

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
	struct gp_gl *gl = gp_gl_from_queue(queue);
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

const struct gp_queue_impl gp_gl_queue = {
	.place_fence = place_fence,
	.wait_fence = wait_fence,
	.destroy_fence = destroy_fence,
};

struct gp_gl *gp_gl_from_queue(struct gp_queue *queue) {
	return queue->impl == &gp_gl_queue
		? GP_CONTAINER_OF(queue, struct gp_gl, queue)
		: NULL;
}
