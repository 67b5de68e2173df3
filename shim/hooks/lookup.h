#ifndef GP_SHIM_HOOKS_LOOKUP_H
#define GP_SHIM_HOOKS_LOOKUP_H

#include "shim/hooks/routes.h"

/* What the game gets when it looks a function up at run time. */

typedef void *(*gp_dlsym)(void *handle, const char *name);

/* `real` is what the GetProcAddress behind `getter` answered. */
gp_function gp_lookup_proc_address(
	const char *name, gp_function real, const struct gp_route *getter);

struct gp_symbol_query {
	void *handle;
	const char *name;
	uintptr_t caller;
	bool deep; /* the caller was opened with RTLD_DEEPBIND */
	gp_dlsym libc_dlsym;
	gp_dlsym next_dlsym; /* another tool's hook, or glibc's */
};

/* False if the next dlsym must answer, with the caller as its own. */
bool gp_lookup_symbol(const struct gp_symbol_query *query, void **answer);

/*
 * The loader binds a library's variable that is named like a hook to the hook.
 * This binds it back. Call it wherever the game may be about to fill one.
 */
void gp_lookup_restore_variables(void);

/* After dlclose. */
void gp_lookup_forget_unloaded(void);

#endif
