#include <string.h>

#include "mali/fence.h"
#include "util/clock.h"

/* Short, so that a late wake-up cannot pass for a late GPU. */
#define WAIT_NS (2 * GP_NS_PER_MS)
#define POLL_NS (GP_NS_PER_MS / 4)
#define ABANDON_NS (500 * GP_NS_PER_MS)

enum state {
	STATE_PASSED,
	STATE_PENDING,
	STATE_IN_EGL,
	STATE_ABANDONED_IN_EGL,
	STATE_LOST,
};

/* Older Mesa holds the display's lock while it waits, and a swap needs it. */
static bool waiting_blocks_game(const struct gp_gl *gl) {
	return gl->mesa != 0 && gl->mesa < 2300;
}

void gp_fence_maker_init(struct gp_fence_maker *maker, const struct gp_gl *gl) {
	*maker = (struct gp_fence_maker){0};
	if (gl->egl_display == EGL_NO_DISPLAY) {
		return;
	}
	PFNEGLQUERYSTRINGPROC query = GP_GL_FUNCTION(gl, eglQueryString);
	const char *extensions =
		query ? query(gl->egl_display, EGL_EXTENSIONS) : NULL;
	if (!extensions || !strstr(extensions, "EGL_KHR_fence_sync")) {
		return;
	}
	struct gp_fence_maker found = {
		.display = gl->egl_display,
		.create = GP_GL_FUNCTION(gl, eglCreateSyncKHR),
		.wait = GP_GL_FUNCTION(gl, eglClientWaitSyncKHR),
		.destroy = GP_GL_FUNCTION(gl, eglDestroySyncKHR),
		.get_error = GP_GL_FUNCTION(gl, eglGetError),
		.waiting_blocks_game = waiting_blocks_game(gl),
	};
	if (found.create && found.wait && found.destroy && found.get_error) {
		*maker = found;
	}
}

static bool place_pending(
	struct gp_fence *fence, struct gp_fence_maker *maker) {
	fence->maker = *maker;
	fence->sync = maker->create(maker->display, EGL_SYNC_FENCE_KHR, NULL);
	if (fence->sync == EGL_NO_SYNC_KHR) {
		/* The swap left EGL_SUCCESS, and so does reading the error. */
		maker->get_error();
		*maker = (struct gp_fence_maker){0};
		return false;
	}
	/* Only this thread can flush the fence on to the GPU. */
	if (maker->wait(maker->display, fence->sync,
		    EGL_SYNC_FLUSH_COMMANDS_BIT_KHR,
		    0) == EGL_TIMEOUT_EXPIRED_KHR) {
		return true;
	}
	maker->destroy(maker->display, fence->sync);
	return false;
}

void gp_fence_place(
	struct gp_fence *fence, struct gp_fence_maker *maker, int64_t now_ns) {
	fence->passed_ns = now_ns;
	bool pending = maker->create && place_pending(fence, maker);
	fence->state = pending ? STATE_PENDING : STATE_PASSED;
}

static bool change(struct gp_fence *fence, uint32_t from, enum state to) {
	return atomic_compare_exchange_strong(&fence->state, &from, to);
}

static void leave_egl(struct gp_fence *fence, enum state next) {
	if (next != STATE_PENDING) {
		fence->maker.destroy(fence->maker.display, fence->sync);
	}
	if (!change(fence, STATE_IN_EGL, next)) {
		fence->state = STATE_LOST;
	}
}

static enum state wait_in_egl(struct gp_fence *fence, int64_t timeout_ns) {
	int64_t timeout_at = gp_now_ns() + timeout_ns;
	EGLint result = fence->maker.wait(
		fence->maker.display, fence->sync, 0, (EGLTimeKHR)timeout_ns);
	bool pending = result == EGL_TIMEOUT_EXPIRED_KHR;
	if (pending || timeout_ns > 0) {
		int64_t now = gp_now_ns();
		fence->passed_ns = now < timeout_at ? now : timeout_at;
	}
	if (pending) {
		return STATE_PENDING;
	}
	return result == EGL_CONDITION_SATISFIED_KHR ? STATE_PASSED
						     : STATE_LOST;
}

enum gp_fence_result gp_fence_check(struct gp_fence *fence, bool wait) {
	if (change(fence, STATE_PENDING, STATE_IN_EGL)) {
		/* Look first: a wait that ends at once tells no time. */
		enum state state = wait_in_egl(fence, 0);
		bool polls = fence->maker.waiting_blocks_game;
		if (state == STATE_PENDING && wait && !polls) {
			state = wait_in_egl(fence, WAIT_NS);
		}
		leave_egl(fence, state);
		if (state == STATE_PENDING && wait && polls) {
			gp_sleep_ns(POLL_NS);
		}
	}
	uint32_t state = fence->state;
	if (state == STATE_PENDING) {
		return GP_FENCE_PENDING;
	}
	return state == STATE_PASSED ? GP_FENCE_PASSED : GP_FENCE_LOST;
}

void gp_fence_discard(struct gp_fence *fence) {
	if (change(fence, STATE_PENDING, STATE_IN_EGL)) {
		leave_egl(fence, STATE_LOST);
	}
}

/* The sync object itself goes with the display. */
void gp_fence_abandon(struct gp_fence *fence) {
	int64_t deadline = gp_now_ns() + ABANDON_NS;
	while (!change(fence, STATE_PENDING, STATE_LOST)) {
		change(fence, STATE_IN_EGL, STATE_ABANDONED_IN_EGL);
		uint32_t state = fence->state;
		if (state == STATE_PASSED || state == STATE_LOST ||
			gp_now_ns() > deadline) {
			return;
		}
		gp_sleep_ns(POLL_NS);
	}
}
