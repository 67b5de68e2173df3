#include <pthread.h>
#include <stdlib.h>

/* Keys are one or two handles, and a surface is looked up at every swap. */
#define HASH_FUNCTION(key, length, hash) \
	((hash) = hash_handle(( \
		 (const uintptr_t *)(key))[(length) / sizeof(uintptr_t) - 1]))

#include "shim/registry.h"

struct surface_key {
	uintptr_t display;
	uintptr_t handle;
};

struct surface {
	struct surface_key key;
	uint32_t number;
	uint64_t frames;
	struct gp_swap_return last_swap;
	UT_hash_handle hh;
};

static struct registry {
	pthread_mutex_t lock;
	struct gp_context *contexts;
	struct surface *surfaces;
	uint32_t surfaces_seen;
	_Atomic int64_t latest_swap_ns; /* of any surface */
} registry = {PTHREAD_MUTEX_INITIALIZER};

static unsigned hash_handle(uintptr_t handle) {
	return (unsigned)(handle * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static struct gp_context *use_known(uintptr_t handle, bool binding) {
	struct gp_context *context = NULL;
	HASH_FIND(hh, registry.contexts, &handle, sizeof(handle), context);
	if (context) {
		context->users++;
		context->bindings_known &= binding;
	}
	return context;
}

struct gp_context *gp_registry_acquire(uintptr_t handle, enum gp_api api,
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
	if (!context && (context = gp_context_create(handle, &winsys))) {
		context->users = 1;
		context->bindings_known = binding;
		HASH_ADD(
			hh, registry.contexts, handle, sizeof(handle), context);
	}
	pthread_mutex_unlock(&registry.lock);
	return context;
}

void gp_registry_release(struct gp_context *context) {
	if (!context) {
		return;
	}
	pthread_mutex_lock(&registry.lock);
	bool last = --context->users == 0 && context->destroyed;
	pthread_mutex_unlock(&registry.lock);
	if (last) {
		gp_context_destroy(context);
	}
}

void gp_registry_lose_track(struct gp_context *context) {
	pthread_mutex_lock(&registry.lock);
	context->bindings_known = false;
	pthread_mutex_unlock(&registry.lock);
}

static bool is_idle(const struct gp_context *context) {
	return context->users == 0 && context->bindings_known;
}

struct gp_context *gp_registry_remove(
	gp_context_filter matches, uintptr_t key, bool *idle) {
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

void gp_registry_visit_idle(gp_context_visitor visit, int64_t deadline_ns) {
	pthread_mutex_lock(&registry.lock);
	struct gp_context *context, *next;
	HASH_ITER (hh, registry.contexts, context, next) {
		if (is_idle(context) && !visit(context, deadline_ns)) {
			context->users++;
		}
	}
	pthread_mutex_unlock(&registry.lock);
}

static struct surface *find_surface(struct surface_key key) {
	struct surface *surface = NULL;
	HASH_FIND(hh, registry.surfaces, &key, sizeof(key), surface);
	return surface;
}

struct gp_swap_return gp_registry_count_swap(uintptr_t display,
	uintptr_t handle, struct gp_swap_return now, struct gp_frame *frame) {
	struct surface_key key = {display, handle};
	struct gp_swap_return previous = {0};

	pthread_mutex_lock(&registry.lock);
	if (now.ns > registry.latest_swap_ns) {
		registry.latest_swap_ns = now.ns;
	}
	struct surface *surface = find_surface(key);
	if (!surface && (surface = calloc(1, sizeof(*surface)))) {
		surface->key = key;
		surface->number = ++registry.surfaces_seen;
		HASH_ADD(hh, registry.surfaces, key, sizeof(key), surface);
	}
	if (surface) {
		frame->surface = surface->number;
		frame->number = ++surface->frames;
		previous = surface->last_swap;
		surface->last_swap = now;
	}
	pthread_mutex_unlock(&registry.lock);
	return previous;
}

bool gp_registry_swapped_since(
	uintptr_t display, uintptr_t handle, int64_t ns) {
	if (registry.latest_swap_ns <= ns) {
		return false;
	}
	pthread_mutex_lock(&registry.lock);
	const struct surface *surface =
		find_surface((struct surface_key){display, handle});
	bool swapped = surface && surface->last_swap.ns > ns;
	pthread_mutex_unlock(&registry.lock);
	return swapped;
}

uint32_t gp_registry_surface_number(uintptr_t display, uintptr_t handle) {
	pthread_mutex_lock(&registry.lock);
	const struct surface *surface =
		find_surface((struct surface_key){display, handle});
	uint32_t number = surface ? surface->number : 0;
	pthread_mutex_unlock(&registry.lock);
	return number;
}

void gp_registry_forget_surface(uintptr_t display, uintptr_t handle) {
	pthread_mutex_lock(&registry.lock);
	struct surface *surface, *next;
	HASH_ITER (hh, registry.surfaces, surface, next) {
		if (surface->key.display == display &&
			(handle == 0 || surface->key.handle == handle)) {
			HASH_DEL(registry.surfaces, surface);
			free(surface);
		}
	}
	pthread_mutex_unlock(&registry.lock);
}

void gp_registry_abandon(void) {
	registry = (struct registry){PTHREAD_MUTEX_INITIALIZER};
}
