#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "shim/lifecycle.h"
#include "shim/registry.h"
#include "shim/thread.h"
#include "util/array.h"
#include "util/clock.h"
#include "util/thread.h"

__attribute__((tls_model(
	"initial-exec"))) _Thread_local struct gp_game_thread gp_this_thread;

static pthread_once_t key_made = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;

/* What C++ uses for thread_local objects; NULL before glibc 2.18. */
typedef int (*thread_atexit)(
	void (*run)(void *), void *argument, void *library);
static thread_atexit at_thread_exit;

/* Lets go of the thread's context, which the driver may still have bound. */
static void lose_current(void) {
	struct gp_context *context = gp_this_thread.context;
	gp_this_thread.context = NULL;
	gp_this_thread.plain_draws = NULL;
	if (context) {
		gp_registry_lose_track(context);
		gp_registry_release(context);
	}
}

static bool has_work_left(const struct gp_context *context) {
	return context->measuring || context->holds_frames;
}

static void drain_current(void) {
	struct gp_context *current = gp_this_thread.context;
	if (current && has_work_left(current) &&
		gp_context_is_current(current)) {
		gp_context_drain(current);
	}
}

static uintptr_t blocked_signals(void) {
	sigset_t blocked;
	pthread_sigmask(SIG_BLOCK, NULL, &blocked);
	uintptr_t bits = 0;
	for (int number = 1; number <= SIGSYS; number++) {
		bits |= (uintptr_t)(sigismember(&blocked, number) == 1)
			<< number;
	}
	return bits;
}

/*
 * Runs before the keys' destructors, in which libglvnd forgets the context. It
 * also runs in exit, perhaps from a signal handler that cut into the driver.
 */
static void drain_before_thread_exits(void *usually_blocked) {
	const struct gp_context *context = gp_this_thread.context;
	/* Another thread may have closed the display under a destroyed one. */
	if (context && !context->destroyed &&
		(blocked_signals() & ~(uintptr_t)usually_blocked) == 0 &&
		gp_hook_enter()) {
		drain_current();
		gp_hook_leave();
	}
}

static void thread_exits(void *thread) {
	lose_current();
}

static void make_key(void) {
	pthread_key_create(&exit_key, thread_exits);
	at_thread_exit = (thread_atexit)gp_elf_find(
		"__cxa_thread_atexit_impl", (uintptr_t)make_key);
}

static void set_current(struct gp_context *context) {
	gp_registry_release(gp_this_thread.context);
	gp_this_thread.context = context;
	gp_this_thread.plain_draws = NULL;
	pthread_once(&key_made, make_key);
	if (!pthread_getspecific(exit_key)) {
		pthread_setspecific(exit_key, &gp_this_thread);
		if (at_thread_exit) {
			at_thread_exit(drain_before_thread_exits,
				(void *)blocked_signals(), &exit_key);
		}
	}
}

/* Games switch contexts all the time, so only a dying one is waited for. */
static void leave(struct gp_context *context) {
	if (!has_work_left(context) || !gp_context_is_current(context)) {
		return;
	}
	if (context->destroyed) {
		gp_context_drain(context);
		return;
	}
	/* There may be no other chance, and Mesa crashes when it destroys a
	 * context with a monitor running. */
	if (context->measuring && !context->can_bind_alone) {
		gp_context_end(context, NULL);
	}
	if (context->holds_frames) {
		gp_context_collect(context);
	}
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
		change->next = gp_registry_acquire(change->handle, change->api,
			change->origin, change->display, true);
	}
	errno = saved_errno;
}

void gp_switch_after(struct gp_switch *change, bool succeeded) {
	int saved_errno = errno;
	if (change->changes && succeeded) {
		set_current(change->next);
	} else {
		gp_registry_release(change->next);
	}
	errno = saved_errno;
}

struct gp_context *gp_current_context(
	enum gp_api api, uintptr_t origin, uintptr_t display) {
	struct gp_context *known = gp_this_thread.context;
	if (known && known->winsys.api == api && gp_context_is_current(known)) {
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
	set_current(gp_registry_acquire(handle, api, origin, display, false));
	return gp_this_thread.context;
}

static void bind_and_drain(struct gp_context *context) {
	if (gp_winsys_bind_alone(&context->winsys, context->handle)) {
		gp_context_drain(context);
		gp_winsys_bind_alone(&context->winsys, 0);
	}
}

struct borrower {
	struct gp_thread thread;
	struct gp_context *context;
};

static void run_borrower(struct gp_thread *thread) {
	gp_hook_enter();
	bind_and_drain(
		GP_CONTAINER_OF(thread, struct borrower, thread)->context);
}

static void drain_between_bindings(struct gp_context *context) {
	const struct gp_context *current = gp_this_thread.context;
	if (current && current->winsys.api == GP_API_GLX &&
		!current->destroyed) {
		struct gp_glx_binding binding =
			gp_winsys_save_glx(&context->winsys);
		bind_and_drain(context);
		gp_winsys_restore_glx(&context->winsys, binding);
	}
}

/* False if the context may still be in use, and so must not be freed. */
static bool drain_idle(struct gp_context *context) {
	if (!has_work_left(context) || !context->can_bind_alone) {
		return true;
	}
	if (!gp_this_thread.context &&
		gp_winsys_current_context(&context->winsys) == 0) {
		bind_and_drain(context);
		return true;
	}
	/* Another thread would wait for the display while we waited for it. */
	if (gp_this_thread.display_locks > 0 &&
		context->winsys.api == GP_API_GLX) {
		drain_between_bindings(context);
		return true;
	}
	/* The game's binding cannot always be put back: its window or context
	 * may live on only because it is current. So another thread does it. */
	struct borrower *borrower = malloc(sizeof(*borrower));
	if (!borrower) {
		return true;
	}
	borrower->context = context;
	if (gp_thread_start(&borrower->thread, "gpuprof-drain", run_borrower) &&
		!gp_thread_join(
			&borrower->thread, gp_now_ns() + 3 * GP_DRAIN_NS)) {
		return false;
	}
	free(borrower);
	return true;
}

/* A context that is current lives on until it is released, and drains then. */
static void end_contexts(gp_context_filter matches, uintptr_t key) {
	bool idle = false;
	for (struct gp_context *context;
		(context = gp_registry_remove(matches, key, &idle));) {
		if (!idle || drain_idle(context)) {
			gp_registry_release(context);
		}
	}
}

static bool has_handle(const struct gp_context *context, uintptr_t handle) {
	return context->handle == handle;
}

void gp_context_destroyed(uintptr_t handle) {
	int saved_errno = errno;
	end_contexts(has_handle, handle);
	errno = saved_errno;
}

void gp_surface_destroyed(uintptr_t display, uintptr_t surface) {
	if (surface != 0) {
		gp_registry_forget_surface(display, surface);
	}
}

static bool is_on_display(const struct gp_context *context, uintptr_t display) {
	return context->winsys.display == display;
}

void gp_display_closed(uintptr_t display) {
	int saved_errno = errno;
	if (gp_this_thread.context &&
		is_on_display(gp_this_thread.context, display)) {
		drain_current();
		lose_current();
	}
	end_contexts(is_on_display, display);
	gp_registry_forget_surface(display, 0);
	errno = saved_errno;
}

static bool is_unloaded(const struct gp_context *context, uintptr_t unused) {
	return gp_elf_place_of(
		       (uintptr_t)context->winsys.get_current_context) ==
		GP_ELF_UNLOADED ||
		gp_elf_place_of((uintptr_t)context->winsys.get_proc_address) ==
		GP_ELF_UNLOADED;
}

void gp_libraries_unloaded(void) {
	/* Drivers unload their own parts while we are using the registry. */
	if (gp_this_thread.in_hook) {
		return;
	}
	if (gp_this_thread.context && is_unloaded(gp_this_thread.context, 0)) {
		lose_current();
	}
	bool idle = false;
	for (struct gp_context *context;
		(context = gp_registry_remove(is_unloaded, 0, &idle));) {
		gp_registry_release(context);
	}
}

static void drain_at_exit(struct gp_context *context) {
	drain_idle(context);
}

void gp_contexts_drain(void) {
	drain_current();
	gp_registry_visit_idle(drain_at_exit);
}
