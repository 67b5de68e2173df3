#ifndef GP_SHIM_HOOKS_ROUTES_H
#define GP_SHIM_HOOKS_ROUTES_H

#include <stdatomic.h>
#include <stddef.h>

#include "counters/util/elf.h"

/*
 * One name can stand for several real functions at once: libGL's, libGLESv2's,
 * a wrapper's. So each hook has several entry points, each bound to one of
 * them. The first is the exported symbol; look-ups hand out the others.
 */
#define GP_ROUTE_COUNT 6

struct gp_route {
	_Atomic(gp_function) real;
	_Atomic uintptr_t
		origin; /* an address in the library that it came from */
};

#define GP_HOOK_NAME_SIZE 64

/* Generated from families.txt. A hook is its place among the sorted names. */
#pragma GCC visibility push(hidden)
extern const size_t gp_hook_count;
extern const char gp_hook_names[][GP_HOOK_NAME_SIZE];
extern struct gp_route gp_routes[][GP_ROUTE_COUNT];
gp_function gp_hook_entry(size_t hook, unsigned index);
#pragma GCC visibility pop

/* The argument that comes `index` places after the index. */
gp_function gp_hook_pick(unsigned index, gp_function e0, gp_function e1,
	gp_function e2, gp_function e3, gp_function e4, gp_function e5);

/* The capital tells glBegin from glob, which sanitizers look up. */
static inline bool gp_may_be_hooked(const char *name) {
	const char *rest = name + (name[0] == 'e');
	bool has_prefix = (rest[0] == 'g' && rest[1] == 'l') ||
		(rest[0] == 'v' && rest[1] == 'k');
	return name[0] == 'X' ||
		(has_prefix && rest[2] >= 'A' && rest[2] <= 'Z');
}

/* gp_hook_count if the function is not hooked. */
size_t gp_hook_by_name(const char *name);

static inline gp_function gp_route_real(const struct gp_route *route) {
	return atomic_load_explicit(&route->real, memory_order_acquire);
}

/* Binds the exported symbol for its first caller. False if nothing has it. */
bool gp_route_link(size_t hook, uintptr_t caller);

/* An entry point that leads to `real`; `real` itself if none is left. */
gp_function gp_route_bind(size_t hook, gp_function real, uintptr_t origin);

void gp_routes_forget_unloaded(void);

#endif
