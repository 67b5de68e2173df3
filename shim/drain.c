#include <signal.h>
#include <stdlib.h>

#include "shim/drain.h"
#include "shim/gl/overlay.h"
#include "shim/registry.h"
#include "shim/thread.h"
#include "util/array.h"
#include "util/clock.h"
#include "util/thread.h"

#define DRAIN_NS GP_NS_PER_S
/* For a helper thread to let go of a context whose results never came. */
#define RELEASE_NS (GP_NS_PER_S / 4)

int64_t gp_drain_deadline(void) {
	return gp_now_ns() + DRAIN_NS;
}

static void wait_for_gl_fence(const struct gp_gl *gl, uint64_t timeout_ns) {
	PFNGLFENCESYNCPROC create = GP_GL_FUNCTION(gl, glFenceSync);
	GLsync fence = create ? create(GL_SYNC_GPU_COMMANDS_COMPLETE, 0) : NULL;
	if (fence) {
		GP_GL_FUNCTION(gl, glClientWaitSync)
		(fence, GL_SYNC_FLUSH_COMMANDS_BIT, timeout_ns);
		GP_GL_FUNCTION(gl, glDeleteSync)(fence);
	}
}

static void wait_for_egl_fence(const struct gp_gl *gl, uint64_t timeout_ns) {
	PFNEGLCREATESYNCKHRPROC create = GP_GL_FUNCTION(gl, eglCreateSyncKHR);
	EGLSyncKHR fence = create
		? create(gl->egl_display, EGL_SYNC_FENCE_KHR, NULL)
		: NULL;
	if (fence) {
		GP_GL_FUNCTION(gl, eglClientWaitSyncKHR)
		(gl->egl_display, fence, EGL_SYNC_FLUSH_COMMANDS_BIT_KHR,
			timeout_ns);
		GP_GL_FUNCTION(gl, eglDestroySyncKHR)(gl->egl_display, fence);
	}
}

/* Never glFinish, which has no timeout: with no fence, the caller polls. */
static void wait_for_gpu(const struct gp_gl *gl, int64_t deadline_ns) {
	int64_t left_ns = deadline_ns - gp_now_ns();
	uint64_t timeout_ns = left_ns > 0 ? (uint64_t)left_ns : 0;
	PFNGLFLUSHPROC flush = GP_GL_FUNCTION(gl, glFlush);
	if (gp_gl_has_version(gl, 32, 30) ||
		gp_gl_has_extension(gl, "GL_ARB_sync")) {
		wait_for_gl_fence(gl, timeout_ns);
	} else if (gl->egl_display &&
		gp_gl_has_extension(gl, "GL_OES_EGL_sync")) {
		wait_for_egl_fence(gl, timeout_ns);
	} else if (flush) {
		flush();
	}
}

/* The context is current. */
static void drain(struct gp_context *context, int64_t deadline_ns) {
	bool was_measuring = context->measuring;
	if (was_measuring) {
		gp_context_end(context, NULL);
	}
	if (context->holds_frames) {
		gp_context_collect(context);
	}
	/* Ending a query is work too, and llvmpipe can hang if its display
	 * closes with work queued. */
	if (was_measuring || context->holds_frames) {
		wait_for_gpu(&context->gl, deadline_ns);
		gp_context_collect(context);
	}
	while (context->holds_frames && gp_now_ns() < deadline_ns) {
		gp_sleep_ns(GP_NS_PER_MS);
		gp_context_collect(context);
	}
	gp_overlay_release(context);
	/* What has not come by now is not waited for a second time. */
	context->holds_frames = false;
}

void gp_drain_current(int64_t deadline_ns) {
	struct gp_context *current = gp_this_thread.context;
	if (current && gp_context_has_work_left(current) &&
		gp_context_is_current(current)) {
		drain(current, deadline_ns);
	}
}

static void bind_and_drain(struct gp_context *context, int64_t deadline_ns) {
	if (gp_winsys_bind_alone(&context->winsys, context->handle)) {
		drain(context, deadline_ns);
		gp_winsys_bind_alone(&context->winsys, 0);
	}
}

struct borrower {
	struct gp_thread thread;
	struct gp_context *context;
	int64_t deadline_ns;
};

static void run_borrower(struct gp_thread *thread) {
	const struct borrower *borrower =
		GP_CONTAINER_OF(thread, struct borrower, thread);
	gp_hook_enter(GP_STACK);
	bind_and_drain(borrower->context, borrower->deadline_ns);
}

/* False if that thread is stuck, and still has the context. */
static bool drain_on_another_thread(
	struct gp_context *context, int64_t deadline_ns) {
	struct borrower *borrower = malloc(sizeof(*borrower));
	if (!borrower) {
		return true;
	}
	*borrower = (struct borrower){
		.context = context, .deadline_ns = deadline_ns};
	if (gp_thread_start(&borrower->thread, "gpuprof-drain", run_borrower) &&
		!gp_thread_join(&borrower->thread, deadline_ns + RELEASE_NS)) {
		return false;
	}
	free(borrower);
	return true;
}

static bool has_no_binding(const struct gp_winsys *winsys) {
	return !gp_this_thread.context &&
		gp_winsys_current_context(winsys) == 0;
}

static void drain_between_bindings(
	struct gp_context *context, int64_t deadline_ns) {
	const struct gp_context *current = gp_this_thread.context;
	if (current && current->winsys.api == GP_API_GLX &&
		!current->destroyed) {
		struct gp_glx_binding binding =
			gp_winsys_save_glx(&context->winsys);
		bind_and_drain(context, deadline_ns);
		gp_winsys_restore_glx(&context->winsys, binding);
	}
}

static bool can_be_drained(const struct gp_context *context) {
	return gp_context_has_work_left(context) && context->can_bind_alone;
}

bool gp_drain_idle(struct gp_context *context, int64_t deadline_ns) {
	if (!can_be_drained(context)) {
		return true;
	}
	if (has_no_binding(&context->winsys)) {
		bind_and_drain(context, deadline_ns);
		return true;
	}
	/* Another thread would wait for the display while we waited for it. */
	if (gp_this_thread.display_locks > 0 &&
		context->winsys.api == GP_API_GLX) {
		drain_between_bindings(context, deadline_ns);
		return true;
	}
	/* The game's binding cannot always be put back: its window or context
	 * may live on only because it is current. */
	return drain_on_another_thread(context, deadline_ns);
}

/* The game is not asking for its display, which another thread may keep. */
static bool drain_left_over(struct gp_context *context, int64_t deadline_ns) {
	if (gp_this_thread.display_locks > 0) {
		return gp_drain_idle(context, deadline_ns);
	}
	return !can_be_drained(context) ||
		drain_on_another_thread(context, deadline_ns);
}

static uint32_t blocked_signals(void) {
	sigset_t blocked;
	pthread_sigmask(SIG_BLOCK, NULL, &blocked);
	uint32_t bits = 0;
	for (int number = 1; number <= SIGSYS; number++) {
		bits |= (uint32_t)(sigismember(&blocked, number) == 1)
			<< number;
	}
	return bits;
}

/* A handler runs with its signal blocked, and may have cut into the driver. */
static bool may_be_in_signal_handler(void) {
	uint32_t suspects = blocked_signals() & ~gp_this_thread.usually_blocked;
	for (int number = 1; number <= SIGSYS; number++) {
		struct sigaction action;
		if (suspects >> number & 1 &&
			sigaction(number, NULL, &action) == 0 &&
			action.sa_handler != SIG_DFL &&
			action.sa_handler != SIG_IGN) {
			return true;
		}
	}
	return false;
}

/* A thread that is cancelled in a hook ends with the driver's locks held. */
static bool may_call_driver(void) {
	return !gp_this_thread.in_hook && !may_be_in_signal_handler();
}

/* Runs before the keys' destructors, in which libglvnd forgets the context. */
static void drain_ending_thread(void *unused) {
	const struct gp_context *context = gp_this_thread.context;
	/* Another thread may have closed the display under a destroyed one. */
	if (context && !context->destroyed && may_call_driver()) {
		gp_hook_enter(GP_STACK);
		gp_drain_current(gp_drain_deadline());
		gp_hook_leave();
	}
}

/* What C++ uses for thread_local objects; NULL before glibc 2.18. */
typedef int (*thread_atexit)(
	void (*run)(void *), void *argument, void *library);
static thread_atexit at_thread_exit;

static void find_thread_atexit(void) {
	at_thread_exit = (thread_atexit)gp_elf_find(
		"__cxa_thread_atexit_impl", (uintptr_t)find_thread_atexit);
}

void gp_drain_when_thread_ends(void) {
	static pthread_once_t found = PTHREAD_ONCE_INIT;
	pthread_once(&found, find_thread_atexit);
	gp_this_thread.usually_blocked = blocked_signals();
	if (at_thread_exit) {
		at_thread_exit(drain_ending_thread, NULL, &at_thread_exit);
	}
}

void gp_drain_at_exit(void) {
	if (may_call_driver()) {
		gp_hook_enter(GP_STACK);
		int64_t deadline_ns = gp_drain_deadline();
		gp_drain_current(deadline_ns);
		gp_registry_visit_idle(drain_left_over, deadline_ns);
		gp_hook_leave();
	}
}
