#ifndef GP_SHIM_PANEL_PICTURE_H
#define GP_SHIM_PANEL_PICTURE_H

#include "shim/panel/layout.h"

/* A column of the graph in pixels. The spans are its piece of each line. */
struct gp_bar {
	int16_t frame_low, frame_high, frame, gpu_low, gpu_high, gpu;
	uint32_t hitch_colour;
};

/* An image, with what is drawn in it, so that only changes are drawn again. */
struct gp_picture {
	struct gp_image image;
	struct gp_layout layout;
	struct gp_bar bars[GP_GRAPH_COLUMNS];
	uint64_t scrolled_columns;
};

/* The image has no pixels afterwards if memory ran out. */
void gp_picture_set_layout(
	struct gp_picture *picture, const struct gp_layout *layout);

/* False if the layout has no graph. */
bool gp_picture_set_graph(
	struct gp_picture *picture, const struct gp_figures *figures);

#endif
