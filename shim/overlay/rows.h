#ifndef GP_SHIM_OVERLAY_ROWS_H
#define GP_SHIM_OVERLAY_ROWS_H

#include "counters/plan.h"
#include "shim/overlay/figures.h"

/* The log's columns that the panel lists. */
struct gp_overlay_rows {
	const struct gp_column *columns[GP_OVERLAY_ROWS];
	size_t count;
	size_t left_out; /* of those that the user asked for */
};

void gp_overlay_rows_choose(
	struct gp_overlay_rows *rows, const struct gp_plan *plan);

#endif
