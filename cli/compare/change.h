#ifndef GP_CLI_COMPARE_CHANGE_H
#define GP_CLI_COMPARE_CHANGE_H

#include <stdbool.h>
#include <stddef.h>

/* A figure of one run, and the noise in it that the run itself shows. */
struct gp_estimate {
	double value;
	double variance; /* NaN with too few values */
	double freedom; /* degrees of freedom of that variance */
};

/* The values are in order of time; NaN is unknown. */
struct gp_estimate gp_estimate_mean(const double *values, size_t count);
struct gp_estimate gp_estimate_percentile(
	const double *values, size_t count, double percent);

/* A figure in each run of one side. */
struct gp_sample {
	const struct gp_estimate *runs;
	size_t count;
};

/* What it takes to call a change more than noise. */
struct gp_standard {
	double risk; /* that the interval misses the true change */
	double least_share; /* a smaller change is not worth a word */
	double run_noise; /* as a share; assumed where the runs are too few */
};

/* How a figure differs between the sides. */
struct gp_change {
	double before, after; /* the means of the runs */
	double low, high; /* the interval of after - before; NaN if unknown */
	bool significant;
};

/* Whether this many runs in all show the noise between runs. */
bool gp_runs_show_noise(size_t count);

struct gp_change gp_change_of(struct gp_sample before, struct gp_sample after,
	struct gp_standard standard);

/* For counts of rare events, of which only `value` is read. */
struct gp_change gp_change_of_counts(struct gp_sample before,
	struct gp_sample after, struct gp_standard standard);

/* `amount` as a share of the figure before. Not finite if that is 0. */
double gp_change_percent(const struct gp_change *change, double amount);

/* By how many percent the figure grew; infinite if it grew from 0. */
double gp_change_growth(const struct gp_change *change);

#endif
