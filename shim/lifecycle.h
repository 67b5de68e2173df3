#ifndef GP_SHIM_LIFECYCLE_H
#define GP_SHIM_LIFECYCLE_H

#include "shim/winsys.h"

/*
 * Follows contexts and surfaces from thread to thread and to their end.
 * All of it runs inside a hook.
 */

/* One call that makes a context current, or releases it if `handle` is 0. */
struct gp_switch {
	enum gp_api api;
	uintptr_t origin;
	uintptr_t display;
	uintptr_t handle;

	bool changes;
	struct gp_context *next;
};

void gp_switch_before(struct gp_switch *change);
void gp_switch_after(struct gp_switch *change, bool succeeded);

/* The context that is current in this window system; NULL if there is none. */
struct gp_context *gp_current_context(
	enum gp_api api, uintptr_t origin, uintptr_t display);

/* Each comes before the real call. */
void gp_context_destroyed(uintptr_t handle);
void gp_surface_destroyed(uintptr_t display, uintptr_t surface);
void gp_display_closed(uintptr_t display);

void gp_libraries_unloaded(void);

#endif
