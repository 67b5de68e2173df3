#ifndef GP_SHIM_PANEL_ROWS_H
#define GP_SHIM_PANEL_ROWS_H

#include "counters/plan.h"
#include "counters/util/number.h"
#include "shim/panel/tracker.h"

/* The log's columns that the panel lists. */
struct gp_panel_rows {
	const struct gp_column *columns[GP_PANEL_ROWS];
	size_t count;
	size_t left_out; /* of those that the user asked for */
};

void gp_panel_rows_choose(
	struct gp_panel_rows *rows, const struct gp_plan *plan);

/* A number of about three digits, such as "1.25" and "MiB". */
struct gp_amount {
	char number[GP_NUMBER_MAX + 2];
	const char *unit;
};

/* "-" for NaN. */
struct gp_amount gp_amount_plain(double value);

/* The unit is empty where the counter's name says it. */
struct gp_amount gp_amount_of(const struct gp_counter *counter, double value);

#endif
