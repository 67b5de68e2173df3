/* A context's life: found, made current, left, drained and freed. */
#include <errno.h>
#include <stdlib.h>

#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "counters/util/thread.h"
#include "shim/gl/context.h"
#include "shim/gl/objects.h"
#include "shim/gl/overlay/renderer.h"
#include "shim/hooks/thread.h"
#include "shim/session/lifecycle.h"
#include "shim/session/surface.h"

/* For the draining thread to let go of a context whose results never came. */
#define RELEASE_NS (GP_NS_PER_S / 4)

/* The lock is never held across a real swap, and no thread of ours takes it. */
static struct registry {
	pthread_mutex_t lock;
	struct gp_context *contexts;
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct gp_context *use_known(uintptr_t handle, bool binding) {
	struct gp_context *context = NULL;
	HASH_FIND(hh, registry.contexts, &handle, sizeof(handle), context);
	if (context) {
		context->users++;
		context->bindings_known &= binding;
	}
	return context;
}

/*
 * Finds or makes the context, and counts the caller as a user of it. `binding`
 * is false if it turns out to be current without our having seen that happen.
 */
static struct gp_context *acquire(uintptr_t handle, enum gp_api api,
	uintptr_t origin, uintptr_t display, bool binding) {
	pthread_mutex_lock(&registry.lock);
	struct gp_context *context = use_known(handle, binding);
	pthread_mutex_unlock(&registry.lock);

	/* Unlocked, since this takes the loader's lock. */
	struct gp_winsys winsys;
	if (context || !gp_winsys_init(&winsys, api, origin, display)) {
		return context;
	}

	pthread_mutex_lock(&registry.lock);
	context = use_known(handle, binding);
	struct gp_context *made = context ? NULL : calloc(1, sizeof(*made));
	if (made) {
		context = made;
		context->handle = handle;
		context->winsys = winsys;
		context->users = 1;
		context->bindings_known = binding;
		HASH_ADD(
			hh, registry.contexts, handle, sizeof(handle), context);
	}
	pthread_mutex_unlock(&registry.lock);
	return context;
}

static void destroy(struct gp_context *context) {
	gp_stream_close(&context->stream);
	gp_programs_finish(&context->programs);
	gp_targets_finish(&context->targets);
	free(context->overlay);
	gp_gl_finish(&context->gl);
	free(context);
}

/* Frees the context if it has been destroyed and this was its last user. */
static void release(struct gp_context *context) {
	if (!context) {
		return;
	}
	pthread_mutex_lock(&registry.lock);
	bool last = --context->users == 0 && context->destroyed;
	pthread_mutex_unlock(&registry.lock);
	if (last) {
		destroy(context);
	}
}

void gp_context_created(uintptr_t handle, uintptr_t share, enum gp_api api,
	uintptr_t origin, uintptr_t display) {
	static _Atomic uint32_t groups;
	if (handle == 0) {
		return;
	}
	int game_errno = errno;
	struct gp_context *context =
		acquire(handle, api, origin, display, true);
	struct gp_context *other =
		share != 0 ? acquire(share, api, origin, display, true) : NULL;
	if (context) {
		context->programs.share_group =
			other ? other->programs.share_group : ++groups;
	}
	if (context && other) {
		gp_targets_share(&context->targets, &other->targets);
	}
	release(other);
	release(context);
	errno = game_errno;
}

/* Asks the window system, so it may reset eglGetError. */
static bool is_current(const struct gp_context *context) {
	return gp_winsys_current_context(&context->winsys) == context->handle;
}

static bool has_work_left(const struct gp_context *context) {
	return context->stream.measuring || context->stream.holds_frames;
}

bool gp_context_describe(struct gp_context *context) {
	const struct gp_winsys *winsys = &context->winsys;
	if (context->described) {
		return true;
	}
	if (!gp_gl_init(&context->gl, winsys->get_proc_address,
		    winsys->api == GP_API_EGL ? (EGLDisplay)winsys->display
					      : EGL_NO_DISPLAY)) {
		return false;
	}
	context->can_bind_alone =
		gp_winsys_can_bind_alone(winsys, &context->gl);
	context->get_integer = GP_GL_FUNCTION(&context->gl, glGetIntegerv);
	context->gl.game = &context->game;
	context->passes.stream = &context->stream;
	context->passes.targets = &context->targets;
	context->stream.queue = &context->gl.queue;
	context->described = true;
	return true;
}

bool gp_context_is_compiling(struct gp_context *context) {
	if (context->game.display_list_open && context->described) {
		/* The game's glNewList may have failed. */
		GLint list = 0;
		if (context->gl.compatibility) {
			context->get_integer(GL_LIST_INDEX, &list);
		}
		context->game.display_list_open = list != 0;
	}
	return context->game.display_list_open;
}

void gp_context_await_work(struct gp_context *context) {
	context->awaits_work = true;
	gp_this_thread.plain_draws = NULL;
}

/* Our calls would be compiled into an open display list, and not run. */
static void stop_measuring(struct gp_context *context) {
	if (context->stream.measuring && !gp_context_is_compiling(context)) {
		gp_stream_end(&context->stream, NULL);
	}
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
	bool was_measuring = context->stream.measuring;
	stop_measuring(context);
	gp_stream_collect(&context->stream);
	/*
	 * Ending a query is work too, and llvmpipe can hang if its display
	 * closes with work queued.
	 */
	if (was_measuring || context->stream.holds_frames) {
		wait_for_gpu(&context->gl, deadline_ns);
	}
	gp_stream_drain(&context->stream, deadline_ns);
	if (context->overlay) {
		context->release_overlay(context);
	}
}

static void drain_current(int64_t deadline_ns) {
	struct gp_context *current = gp_this_thread.context;
	if (current && has_work_left(current) && is_current(current)) {
		drain(current, deadline_ns);
	}
}

static void bind_and_drain(struct gp_context *context, int64_t deadline_ns) {
	if (gp_winsys_bind_alone(&context->winsys, context->handle)) {
		drain(context, deadline_ns);
		gp_winsys_bind_alone(&context->winsys, 0);
	}
}

struct drain_job {
	struct gp_thread thread;
	struct gp_context *context;
	int64_t deadline_ns;
};

static void run_drain_job(struct gp_thread *thread) {
	const struct drain_job *drain_job =
		GP_CONTAINER_OF(thread, struct drain_job, thread);
	gp_hook_enter(GP_STACK);
	bind_and_drain(drain_job->context, drain_job->deadline_ns);
}

/* False if that thread is stuck, and still has the context. */
static bool drain_on_another_thread(
	struct gp_context *context, int64_t deadline_ns) {
	struct drain_job *drain_job = malloc(sizeof(*drain_job));
	if (!drain_job) {
		return true;
	}
	*drain_job = (struct drain_job){
		.context = context, .deadline_ns = deadline_ns};
	if (gp_thread_start(
		    &drain_job->thread, "gpuprof-drain", run_drain_job) &&
		!gp_thread_join(&drain_job->thread, deadline_ns + RELEASE_NS)) {
		return false;
	}
	free(drain_job);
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
	return has_work_left(context) && context->can_bind_alone;
}

/* It is current nowhere. False if it may still be in use: do not free it. */
static bool drain_idle(struct gp_context *context, int64_t deadline_ns) {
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
	/*
	 * The game's binding cannot always be put back: its window or context
	 * may live on only because it is current.
	 */
	return drain_on_another_thread(context, deadline_ns);
}

/* The game is not asking for its display, which another thread may keep. */
static bool drain_left_over(struct gp_context *context, int64_t deadline_ns) {
	if (gp_this_thread.display_locks > 0) {
		return drain_idle(context, deadline_ns);
	}
	return !can_be_drained(context) ||
		drain_on_another_thread(context, deadline_ns);
}

static void set_current(struct gp_context *context) {
	if (gp_this_thread.context &&
		gp_this_thread.context->stream.breaks_frame) {
		gp_passes_pause(&gp_this_thread.context->passes);
	}
	release(gp_this_thread.context);
	gp_this_thread.context = context;
	gp_this_thread.targets = context ? &context->targets : NULL;
	gp_this_thread.programs = context ? &context->programs : NULL;
	gp_this_thread.plain_draws = NULL;
}

/* Lets go of the thread's context, which the driver may still have bound. */
static void lose_current(void) {
	if (gp_this_thread.context) {
		pthread_mutex_lock(&registry.lock);
		gp_this_thread.context->bindings_known = false;
		pthread_mutex_unlock(&registry.lock);
	}
	set_current(NULL);
}

/* Games switch contexts all the time, so only a dying one is waited for. */
static void leave(struct gp_context *context) {
	if (context->destroyed) {
		drain_current(gp_now_ns() + GP_DRAIN_NS);
		return;
	}
	if (!has_work_left(context) || !is_current(context)) {
		return;
	}
	/*
	 * There may be no other chance, and Mesa crashes when it destroys a
	 * context with a monitor running.
	 */
	if (!context->can_bind_alone) {
		stop_measuring(context);
	}
	gp_stream_collect(&context->stream);
}

void gp_switch_before(struct gp_switch *change) {
	struct gp_context *current = gp_this_thread.context;
	if (change->handle == 0) {
		change->changes = current && current->winsys.api == change->api;
	} else {
		change->changes = !current || current->handle != change->handle;
	}
	if (!change->changes) {
		return;
	}
	int saved_errno = errno;
	if (current) {
		leave(current);
	}
	if (change->handle != 0) {
		change->next = acquire(change->handle, change->api,
			change->origin, change->display, true);
	}
	errno = saved_errno;
}

void gp_switch_after(struct gp_switch *change, bool succeeded) {
	int saved_errno = errno;
	if (change->changes && succeeded) {
		set_current(change->next);
		if (change->next) {
			gp_lifecycle_watch_thread();
		}
		/* Any later, its EGL calls could clear the game's error. */
		if (change->next && change->api == GP_API_EGL) {
			gp_context_describe(change->next);
		}
	} else {
		release(change->next);
	}
	errno = saved_errno;
}

struct gp_context *gp_current_context(
	enum gp_api api, uintptr_t origin, uintptr_t display) {
	struct gp_context *known = gp_this_thread.context;
	if (known && known->winsys.api == api && is_current(known)) {
		return known;
	}
	/* Made current behind our back, or inside a wrapper. */
	struct gp_winsys winsys;
	uintptr_t handle = gp_winsys_init(&winsys, api, origin, display)
		? gp_winsys_current_context(&winsys)
		: 0;
	if (handle == 0) {
		return NULL;
	}
	lose_current();
	set_current(acquire(handle, api, origin, display, false));
	return gp_this_thread.context;
}

static bool is_idle(const struct gp_context *context) {
	return context->users == 0 && context->bindings_known;
}

typedef bool (*context_filter)(const struct gp_context *context, uintptr_t key);

/*
 * Takes out one context that `matches`, marks it destroyed, and counts the
 * caller as a user. `idle` says that it is sure to be current on no thread.
 */
static struct gp_context *take_out(
	context_filter matches, uintptr_t key, bool *idle) {
	pthread_mutex_lock(&registry.lock);
	struct gp_context *context = registry.contexts;
	while (context && !matches(context, key)) {
		context = context->hh.next;
	}
	if (context) {
		HASH_DEL(registry.contexts, context);
		*idle = is_idle(context);
		context->destroyed = true;
		context->users++;
	}
	pthread_mutex_unlock(&registry.lock);
	return context;
}

/*
 * A context that is current lives on until it is released, and drains then.
 * With a deadline of 0 none is drained.
 */
static void end_contexts(
	context_filter matches, uintptr_t key, int64_t deadline_ns) {
	bool idle = false;
	struct gp_context *context = take_out(matches, key, &idle);
	for (; context; context = take_out(matches, key, &idle)) {
		bool in_use = idle && deadline_ns != 0 &&
			!drain_idle(context, deadline_ns);
		if (!in_use) {
			release(context);
		}
	}
}

static bool has_handle(const struct gp_context *context, uintptr_t handle) {
	return context->handle == handle;
}

void gp_context_destroyed(uintptr_t handle) {
	int saved_errno = errno;
	end_contexts(has_handle, handle, gp_now_ns() + GP_DRAIN_NS);
	errno = saved_errno;
}

static bool is_on_display(const struct gp_context *context, uintptr_t display) {
	return context->winsys.display == display;
}

void gp_display_closed(uintptr_t display) {
	int saved_errno = errno;
	int64_t deadline_ns = gp_now_ns() + GP_DRAIN_NS;
	if (gp_this_thread.context &&
		is_on_display(gp_this_thread.context, display)) {
		drain_current(deadline_ns);
		lose_current();
	}
	end_contexts(is_on_display, display, deadline_ns);
	gp_surfaces_forget_display(display);
	errno = saved_errno;
}

static bool is_unloaded(const struct gp_context *context, uintptr_t unused) {
	return gp_elf_place_of(
		       (uintptr_t)context->winsys.get_current_context) ==
		GP_ELF_UNLOADED ||
		gp_elf_place_of((uintptr_t)context->winsys.get_proc_address) ==
		GP_ELF_UNLOADED;
}

static void forget_unloaded(void) {
	/* Drivers unload their own parts while we are using the registry. */
	if (gp_this_thread.in_hook) {
		return;
	}
	if (gp_this_thread.context && is_unloaded(gp_this_thread.context, 0)) {
		lose_current();
	}
	end_contexts(is_unloaded, 0, 0);
}

static void drain_all_idle(int64_t deadline_ns) {
	/* Nobody can make one current meanwhile. */
	pthread_mutex_lock(&registry.lock);
	for (struct gp_context *context = registry.contexts; context;
		context = context->hh.next) {
		if (is_idle(context) &&
			!drain_left_over(context, deadline_ns)) {
			context->users++;
		}
	}
	pthread_mutex_unlock(&registry.lock);
}

static void drain_at_end(bool of_process) {
	const struct gp_context *current = gp_this_thread.context;
	/*
	 * A thread that is cancelled in a hook may hold the driver's locks, and
	 * another may have closed the display under a destroyed context.
	 */
	if (gp_this_thread.in_hook ||
		(!of_process && (!current || current->destroyed))) {
		return;
	}
	gp_hook_enter(GP_STACK);
	int64_t deadline_ns = gp_now_ns() + GP_DRAIN_NS;
	drain_current(deadline_ns);
	if (of_process) {
		drain_all_idle(deadline_ns);
	}
	gp_hook_leave();
}

static void abandon_contexts(void) {
	registry = (struct registry){.lock = PTHREAD_MUTEX_INITIALIZER};
	gp_objects_abandon();
	gp_renderers_abandon();
	gp_this_thread.context = NULL;
	set_current(NULL);
}

const struct gp_front_end gp_gl_front_end = {
	.drain = drain_at_end,
	.end_thread = lose_current,
	.forget_unloaded = forget_unloaded,
	.abandon = abandon_contexts,
};
