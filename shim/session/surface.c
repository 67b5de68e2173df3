#include <pthread.h>
#include <stdlib.h>

#include "counters/util/table.h"
#include "shim/keys/keys.h"
#include "shim/record/threads.h"
#include "shim/record/unended.h"
#include "shim/session/surface.h"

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
	struct surface *surfaces;
	uint32_t surfaces_seen;
	_Atomic int64_t latest_swap_ns; /* of any surface */
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

__attribute__((noinline)) static struct surface *look_up(
	struct surface_key key) {
	struct surface *surface = NULL;
	HASH_FIND(hh, registry.surfaces, &key, sizeof(key), surface);
	return surface;
}

/* Most games have one, and it needs no hash. */
static inline struct surface *find_surface(struct surface_key key) {
	struct surface *surface = registry.surfaces;
	bool is_first = surface && surface->key.handle == key.handle &&
		surface->key.display == key.display;
	return is_first ? surface : look_up(key);
}

struct gp_swap_return gp_surface_count_swap(uintptr_t display, uintptr_t handle,
	struct gp_swap_return now, struct gp_frame *frame) {
	struct surface_key key = {display, handle};
	struct gp_swap_return previous = {0};

	pthread_mutex_lock(&registry.lock);
	if (now.ns > registry.latest_swap_ns) {
		registry.latest_swap_ns = now.ns;
	}
	struct surface *surface = find_surface(key);
	struct surface *made = surface ? NULL : calloc(1, sizeof(*made));
	if (made) {
		surface = made;
		surface->key = key;
		surface->number = ++registry.surfaces_seen;
		HASH_ADD(hh, registry.surfaces, key, sizeof(key), surface);
	}
	if (surface) {
		frame->surface = surface->number;
		frame->number = ++surface->frames;
		previous = surface->last_swap;
		surface->last_swap = now;
		if (previous.thread != now.thread) {
			gp_threads_note_presenter(surface->number);
		}
		gp_unended_begin(surface->number, surface->frames + 1, now.ns);
	}
	pthread_mutex_unlock(&registry.lock);
	return previous;
}

bool gp_surface_swapped_since(uintptr_t display, uintptr_t handle, int64_t ns) {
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

uint32_t gp_surface_number(uintptr_t display, uintptr_t handle) {
	pthread_mutex_lock(&registry.lock);
	const struct surface *surface =
		find_surface((struct surface_key){display, handle});
	uint32_t number = surface ? surface->number : 0;
	pthread_mutex_unlock(&registry.lock);
	return number;
}

/* Handle 0 stands for all of the display's. */
static void forget(uintptr_t display, uintptr_t handle) {
	gp_keys_forget(display, handle);
	pthread_mutex_lock(&registry.lock);
	struct surface *surface, *next;
	HASH_ITER (hh, registry.surfaces, surface, next) {
		if (surface->key.display == display &&
			(handle == 0 || surface->key.handle == handle)) {
			gp_unended_forget(surface->number);
			HASH_DEL(registry.surfaces, surface);
			free(surface);
		}
	}
	pthread_mutex_unlock(&registry.lock);
}

void gp_surface_destroyed(uintptr_t display, uintptr_t handle) {
	if (handle != 0) {
		forget(display, handle);
	}
}

void gp_surfaces_forget_display(uintptr_t display) {
	forget(display, 0);
}

void gp_surfaces_abandon(void) {
	gp_keys_abandon();
	gp_threads_abandon();
	registry = (struct registry){.lock = PTHREAD_MUTEX_INITIALIZER};
	gp_unended_begin(0, 0, 0);
}
