#include <errno.h>
#include <pthread.h>
#include <string.h>

#include "shim/hooks/routes.h"
#include "util/hash.h"
#include "util/log.h"

#define INDEX_SIZE 2048

struct gp_route gp_routes[GP_HOOK_COUNT][GP_ROUTE_COUNT];

/* One string, because an array of pointers would need relocating. */
static const char all_names[] =
#define GP_PROC(name, ...) #name "\0"
#define GP_FUNC(result, name, ...) #name "\0"
#include "shim/hooks/table.h"
	;

_Static_assert(GP_HOOK_COUNT < INDEX_SIZE / 2 && sizeof(all_names) < UINT16_MAX,
	"the hooks fit their index");

/* Loaders ask for thousands of names, so the hooks are hashed, once. */
static pthread_once_t indexed = PTHREAD_ONCE_INIT;
static uint16_t name_offsets[GP_HOOK_COUNT];
static uint16_t hooks_by_hash[INDEX_SIZE]; /* the hook + 1 */

static void build_index(void) {
	const char *name = all_names;
	for (size_t hook = 0; hook < GP_HOOK_COUNT; hook++) {
		uint32_t at = gp_hash_text(name);
		while (hooks_by_hash[at % INDEX_SIZE] != 0) {
			at++;
		}
		hooks_by_hash[at % INDEX_SIZE] = (uint16_t)(hook + 1);
		name_offsets[hook] = (uint16_t)(name - all_names);
		name += strlen(name) + 1;
	}
}

static const char *name_of(enum gp_hook hook) {
	pthread_once(&indexed, build_index);
	return all_names + name_offsets[hook];
}

enum gp_hook gp_hook_by_name(const char *name) {
	pthread_once(&indexed, build_index);
	for (uint32_t at = gp_hash_text(name);
		hooks_by_hash[at % INDEX_SIZE] != 0; at++) {
		enum gp_hook hook = hooks_by_hash[at % INDEX_SIZE] - 1U;
		if (strcmp(all_names + name_offsets[hook], name) == 0) {
			return hook;
		}
	}
	return GP_HOOK_COUNT;
}

bool gp_route_link(enum gp_hook hook, uintptr_t caller) {
	int saved_errno = errno;
	gp_function real = gp_elf_find_in_program(name_of(hook));
	if (!real) {
		/* GL came later. A caller before us may be a wrapper itself. */
		real = gp_elf_find_after_us(name_of(hook), caller);
	}
	gp_routes[hook][0].origin = (uintptr_t)real;
	gp_routes[hook][0].real = real;
	errno = saved_errno;
	return real != NULL;
}

gp_function gp_route_bind(
	enum gp_hook hook, gp_function real, uintptr_t origin) {
	struct gp_route *routes = gp_routes[hook];
	for (unsigned i = 0; i < GP_ROUTE_COUNT; i++) {
		gp_function entry = gp_hook_entry(hook, i);
		if (entry == real) {
			return entry;
		}
		if (routes[i].real == real) {
			uintptr_t unused = 0;
			atomic_compare_exchange_strong(
				&routes[i].origin, &unused, origin);
			return entry;
		}
	}
	for (unsigned i = 1; i < GP_ROUTE_COUNT; i++) {
		uintptr_t unused = 0;
		if (atomic_compare_exchange_strong(
			    &routes[i].origin, &unused, origin)) {
			routes[i].real = real;
			return gp_hook_entry(hook, i);
		}
	}
	gp_log("more than %d libraries offer %s, so some calls to it are missed "
	       "(take other tools out of LD_PRELOAD)",
		GP_ROUTE_COUNT - 1, name_of(hook));
	return real;
}

/*
 * An entry that was handed out goes on leading where it did, like the pointer
 * that it stands for: the function may outlive the library that named it.
 */
static void forget(struct gp_route *route, bool exported) {
	uintptr_t real = (uintptr_t)route->real;
	if (exported) {
		route->real = NULL;
	}
	route->origin = gp_elf_place_of(real) == GP_ELF_UNLOADED ? 0 : real;
}

void gp_routes_forget_unloaded(void) {
	uintptr_t known_loaded = 0;
	for (size_t hook = 0; hook < GP_HOOK_COUNT; hook++) {
		for (size_t i = 0; i < GP_ROUTE_COUNT; i++) {
			struct gp_route *route = &gp_routes[hook][i];
			uintptr_t origin = route->origin;
			if (origin == 0 || origin == known_loaded) {
				continue;
			}
			if (gp_elf_place_of(origin) == GP_ELF_UNLOADED) {
				forget(route, i == 0);
			} else {
				known_loaded = origin;
			}
		}
	}
}
