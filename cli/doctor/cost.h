#ifndef GP_CLI_DOCTOR_COST_H
#define GP_CLI_DOCTOR_COST_H

#include "cli/doctor/child.h"
#include "cli/doctor/exam.h"

#define GP_COST_SETTINGS 3
#define GP_COST_ROUNDS 5
#define GP_COST_JOBS_MAX (GP_COST_SETTINGS * GP_COST_ROUNDS + 1)

/* The runs under one choice of counters. NaN if they all failed. */
struct gp_cost {
	const char *counters; /* "none" is the workload without the shim */
	double median_ms, lowest_ms, highest_ms;
	double added_ms; /* to the median of "none" */
	bool distinct; /* no run of it overlaps those of "none" */
	double lowest_overlap_percent, highest_overlap_percent;
};

/* "none" is first and "default" last. It has none if nothing was measured. */
struct gp_costs {
	struct gp_cost settings[GP_COST_SETTINGS];
	size_t count;
};

/* This also judges the API's checks for stalls. */
struct gp_costs gp_costs_measure(
	struct gp_runner *runner, enum gp_api api, struct gp_exam *exam);

/* Makes those checks unavailable. */
void gp_costs_excuse(
	struct gp_exam *exam, enum gp_api api, const char *absence);

#endif
