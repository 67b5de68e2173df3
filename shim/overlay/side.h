#ifndef GP_SHIM_OVERLAY_SIDE_H
#define GP_SHIM_OVERLAY_SIDE_H

#include "shim/context.h"

/*
 * A context of our own beside the game's, sharing nothing with it. Switching
 * to it costs two flushes, so it serves only while the game's cannot.
 */
struct gp_side {
	uintptr_t handle;
	gp_function get_read_surface;
	uintptr_t draw_surface, read_surface; /* the game's, while entered */
};

/* The game's context is current on `surface`. */
bool gp_side_init(
	struct gp_side *side, const struct gp_context *game, uintptr_t surface);
void gp_side_finish(struct gp_side *side, const struct gp_context *game);

bool gp_side_enter(
	struct gp_side *side, const struct gp_context *game, uintptr_t surface);
void gp_side_leave(const struct gp_side *side, const struct gp_context *game);

#endif
