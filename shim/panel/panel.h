#ifndef GP_SHIM_PANEL_PANEL_H
#define GP_SHIM_PANEL_PANEL_H

#include "shim/panel/image.h"
#include "shim/panel/tracker.h"
#include "shim/record/logger.h"
#include "shim/record/slow_calls.h"

/*
 * What the overlay shows: an image for each window, which the writer thread
 * keeps up to date, and a front end puts on screen. Neither waits for the
 * other.
 */
struct gp_panel;

/* Adds what the hitch rule reads to the plan, which is not yet sealed. */
struct gp_panel *gp_panel_create(struct gp_plan *plan,
	const struct gp_settings *settings, bool software);

/* For the writer. The panel shows the state and the marks of `logger`. */
struct gp_sink *gp_panel_sink(struct gp_panel *panel,
	const struct gp_logger *logger, const struct gp_slow_rows *slow_rows);

struct gp_panel_window {
	uint32_t surface; /* its number in the log, or 0 if it has none yet */
	int width, height;
};

struct gp_panel_image {
	struct gp_image image;
	uint32_t version; /* new whenever a pixel may be */
	struct gp_rect area; /* where it goes, from the window's top left */
};

/*
 * Once a frame, on a render thread. NULL if the image is being drawn: show the
 * last copy again. Otherwise copy it if its version is new, and unlock at once.
 */
struct gp_panel_image *gp_panel_lock(
	struct gp_panel *panel, struct gp_panel_window window, int64_t now_ns);
void gp_panel_unlock(struct gp_panel_image *image);

#endif
