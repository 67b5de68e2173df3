#ifndef GP_SHIM_HOOKS_DEEP_BIND_H
#define GP_SHIM_HOOKS_DEEP_BIND_H

#include "counters/util/elf.h"

/*
 * A library opened with RTLD_DEEPBIND binds to its own dependencies before it
 * looks at preloads, so its imports are pointed at the hooks afterwards.
 */

/* Set while this thread's latest dlopen is such a one, and is not seen to. */
extern __attribute__((visibility("hidden"),
	tls_model("initial-exec"))) _Thread_local bool gp_deep_bind_pending;

/* Before the dlopen. */
void gp_deep_bind_expect(const char *file);

/* Does nothing unless the library has been loaded since. */
void gp_deep_bind_redirect(void);

/* In loader.c: the hook for one of the loader's functions, or NULL. */
gp_function gp_deep_bind_loader_hook(const char *name);

#endif
