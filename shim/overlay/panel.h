#ifndef GP_SHIM_OVERLAY_PANEL_H
#define GP_SHIM_OVERLAY_PANEL_H

#include "shim/overlay/mesh.h"
#include "shim/overlay/rows.h"

/* All that the panel's mesh depends on. */
struct gp_panel {
	const struct gp_readings *readings;
	const struct gp_overlay_rows *rows;
	bool stalled; /* the readings have stopped coming */
	int text_height;
	int room; /* rows are left out that would make it taller than this */
};

/* Its size does not depend on the readings. */
void gp_panel_lay_out(const struct gp_panel *panel, struct gp_mesh *mesh);

#endif
