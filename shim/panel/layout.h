#ifndef GP_SHIM_PANEL_LAYOUT_H
#define GP_SHIM_PANEL_LAYOUT_H

#include "counters/dearest_passes.h"
#include "shim/panel/image.h"
#include "shim/panel/rows.h"
#include "shim/record/logger.h"

#define GP_SHAPE_TEXT_MAX 60

/* A line of text as tall as `rect`, or with no text a filled rectangle. */
struct gp_shape {
	struct gp_rect rect;
	uint32_t colour;
	char text[GP_SHAPE_TEXT_MAX];
};

/* Shapes from back to front. The first is the background, and sets the size. */
struct gp_layout {
	struct gp_rect graph; /* no text overlaps it; all 0 if there is none */
	int line_width;
	size_t count;
	struct gp_shape
		shapes[48 + 3 * (GP_PANEL_ROWS + GP_DEAREST_PASSES) + 1];
};

/* All that a layout depends on. */
struct gp_content {
	const struct gp_readings *readings;
	const struct gp_panel_rows *rows;
	struct gp_dearest_passes passes;
	bool has_passes; /* several, now or earlier */
	enum gp_log_state log;
	size_t new_mark; /* the number of one that was just set, or 0 */
	bool stalled; /* the readings have stopped coming */
	bool one_line;
	int text_height;
	int room; /* rows are left out that would make it taller than this */
};

/* Its size does not depend on the readings. */
void gp_layout_init(struct gp_layout *layout, const struct gp_content *content);

#endif
