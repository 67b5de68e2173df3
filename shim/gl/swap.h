#ifndef GP_SHIM_GL_SWAP_H
#define GP_SHIM_GL_SWAP_H

#include "shim/gl/winsys.h"
#include "shim/hooks/routes.h"

/* What the hooks of EGL's and GLX's swaps do. */

/* In place of gp_hook_enter. */
bool gp_swap_enter(const struct gp_route *route, uintptr_t stack);

void gp_swap_before(enum gp_api api, const struct gp_route *route,
	uintptr_t display, uintptr_t surface);
void gp_swap_after(bool succeeded);

#endif
