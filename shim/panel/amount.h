#ifndef GP_SHIM_PANEL_AMOUNT_H
#define GP_SHIM_PANEL_AMOUNT_H

#include "counters/counter.h"
#include "util/number.h"

#define GP_AMOUNT_MAX (GP_NUMBER_MAX + 2)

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
