#ifndef GP_SHIM_OVERLAY_ROWS_H
#define GP_SHIM_OVERLAY_ROWS_H

#include "counters/plan.h"
#include "shim/overlay/figures.h"
#include "util/number.h"

#define GP_AMOUNT_MAX (GP_NUMBER_MAX + 2)

/* The log's columns that the panel lists. */
struct gp_overlay_rows {
	const struct gp_column *columns[GP_OVERLAY_ROWS];
	size_t count;
	size_t left_out; /* of those that the user asked for */
};

/* `selection` is the list that made the plan's columns. */
void gp_overlay_rows_choose(struct gp_overlay_rows *rows,
	const struct gp_plan *plan, const char *selection);

/* A number of about three digits, such as "1.25" and "MiB". */
struct gp_amount {
	char number[GP_AMOUNT_MAX];
	const char *unit;
};

/* "-" for NaN. */
struct gp_amount gp_amount_plain(double value);

/* The unit is empty where the counter's name says it. */
struct gp_amount gp_amount_of(const struct gp_counter *counter, double value);

#endif
