#ifndef GP_SHIM_PANEL_ROWS_H
#define GP_SHIM_PANEL_ROWS_H

#include "counters/plan.h"
#include "shim/panel/figures.h"

/* The log's columns that the panel lists. */
struct gp_panel_rows {
	const struct gp_column *columns[GP_PANEL_ROWS];
	size_t count;
	size_t left_out; /* of those that the user asked for */
};

void gp_panel_rows_choose(
	struct gp_panel_rows *rows, const struct gp_plan *plan);

#endif
