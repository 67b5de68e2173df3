#ifndef GP_SHIM_HOOKS_ROUTES_H
#define GP_SHIM_HOOKS_ROUTES_H

#include <stdatomic.h>

#include "util/elf.h"

enum gp_hook {
#define GP_PROC(name, ...) GP_HOOK_##name,
#define GP_FUNC(result, name, ...) GP_HOOK_##name,
#include "shim/hooks/table.h"
#undef GP_PROC
#undef GP_FUNC
	GP_HOOK_COUNT,
};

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

extern __attribute__((visibility(
	"hidden"))) struct gp_route gp_routes[GP_HOOK_COUNT][GP_ROUTE_COUNT];

/* GP_HOOK_COUNT if the function is not hooked. */
enum gp_hook gp_hook_by_name(const char *name);

/* In stubs.c. */
gp_function gp_hook_entry(enum gp_hook hook, unsigned route);

/* Binds the exported symbol for its first caller. False if nothing has it. */
bool gp_route_link(enum gp_hook hook, uintptr_t caller);

/* An entry point that leads to `real`; `real` itself if none is left. */
gp_function gp_route_bind(
	enum gp_hook hook, gp_function real, uintptr_t origin);

void gp_routes_forget_unloaded(void);

#endif
