#include <errno.h>
#include <pthread.h>

#include "shim/drain.h"
#include "shim/lifecycle.h"
#include "shim/registry.h"
#include "shim/thread.h"

static pthread_once_t key_made = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;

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

static void thread_exits(void *thread) {
	lose_current();
}

static void make_key(void) {
	pthread_key_create(&exit_key, thread_exits);
}

static void set_current(struct gp_context *context) {
	gp_registry_release(gp_this_thread.context);
	gp_this_thread.context = context;
	gp_this_thread.plain_draws = NULL;
	pthread_once(&key_made, make_key);
	if (!pthread_getspecific(exit_key)) {
		pthread_setspecific(exit_key, &gp_this_thread);
		gp_drain_when_thread_ends();
	}
}

/* Games switch contexts all the time, so only a dying one is waited for. */
static void leave(struct gp_context *context) {
	if (context->destroyed) {
		gp_drain_current(gp_drain_deadline());
		return;
	}
	if (!gp_context_has_work_left(context) ||
		!gp_context_is_current(context)) {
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
		/* Any later, its EGL calls could clear the game's error. */
		if (change->next && change->api == GP_API_EGL) {
			gp_context_describe(change->next);
		}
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

/* A context that is current lives on until it is released, and drains then. */
static void end_contexts(
	gp_context_filter matches, uintptr_t key, int64_t deadline_ns) {
	bool idle = false;
	for (struct gp_context *context;
		(context = gp_registry_remove(matches, key, &idle));) {
		if (!idle || gp_drain_idle(context, deadline_ns)) {
			gp_registry_release(context);
		}
	}
}

static bool has_handle(const struct gp_context *context, uintptr_t handle) {
	return context->handle == handle;
}

void gp_context_destroyed(uintptr_t handle) {
	int saved_errno = errno;
	end_contexts(has_handle, handle, gp_drain_deadline());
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
	int64_t deadline_ns = gp_drain_deadline();
	if (gp_this_thread.context &&
		is_on_display(gp_this_thread.context, display)) {
		gp_drain_current(deadline_ns);
		lose_current();
	}
	end_contexts(is_on_display, display, deadline_ns);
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
