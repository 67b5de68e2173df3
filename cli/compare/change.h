#ifndef GP_CLI_COMPARE_CHANGE_H
#define GP_CLI_COMPARE_CHANGE_H

#include <stdbool.h>
#include <stddef.h>

/* How the mean of a column differs between two captures. */
struct gp_change {
	double before, after;
	/* The 95% interval of after - before. NaN with too few values. */
	double low, high;
};

/* The values are in order of time; NaN is unknown. */
struct gp_change gp_change_of(const double *before, size_t before_count,
	const double *after, size_t after_count);

/* Whether the interval leaves out 0. */
bool gp_change_is_significant(const struct gp_change *change);

/* `amount` as a share of the mean before. Not finite if that is 0. */
double gp_change_percent(const struct gp_change *change, double amount);

#endif
