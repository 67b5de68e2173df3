#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/log.h"
#include "shim/hooks/routes.h"

gp_function gp_hook_pick(unsigned index, gp_function e0, gp_function e1,
	gp_function e2, gp_function e3, gp_function e4, gp_function e5) {
	const gp_function entries[GP_ROUTE_COUNT] = {e0, e1, e2, e3, e4, e5};
	return entries[index];
}

static int compare_names(const void *name, const void *other) {
	return strcmp(name, other);
}

size_t gp_hook_by_name(const char *name) {
	const char *found = bsearch(name, gp_hook_names, gp_hook_count,
		GP_HOOK_NAME_SIZE, compare_names);
	return found ? (size_t)(found - (const char *)gp_hook_names) /
			GP_HOOK_NAME_SIZE
		     : gp_hook_count;
}

bool gp_route_link(size_t hook, uintptr_t caller) {
	int saved_errno = errno;
	gp_function real = gp_elf_find_in_program(gp_hook_names[hook]);
	if (!real) {
		/* GL came later. A caller before us may be a wrapper itself. */
		real = gp_elf_find_after_us(gp_hook_names[hook], caller);
	}
	gp_routes[hook][0].origin = (uintptr_t)real;
	gp_routes[hook][0].real = real;
	errno = saved_errno;
	return real != NULL;
}

gp_function gp_route_bind(size_t hook, gp_function real, uintptr_t origin) {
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
		GP_ROUTE_COUNT - 1, gp_hook_names[hook]);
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
	for (size_t hook = 0; hook < gp_hook_count; hook++) {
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
