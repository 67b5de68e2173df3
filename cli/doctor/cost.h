#ifndef GP_CLI_DOCTOR_COST_H
#define GP_CLI_DOCTOR_COST_H

#include "cli/common/progress.h"
#include "cli/doctor/child.h"

#define GP_COST_SETTINGS 3
#define GP_COST_ROUNDS 5

/* Frame time under one choice of counters. NaN if a run failed. */
struct gp_cost {
	const char *counters; /* "none" is the workload without the shim */
	double median_ms, lowest_ms, highest_ms;
	double added_ms; /* to the median of "none" */
	bool distinct; /* no run of it overlaps those of "none" */
};

/* "none" comes first. Each run is one step of `progress`, from `done` on. */
void gp_cost_measure(struct gp_cost costs[GP_COST_SETTINGS],
	const struct gp_runner *runner, struct gp_progress *progress,
	uint64_t done);

#endif
