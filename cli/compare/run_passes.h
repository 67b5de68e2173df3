#ifndef GP_CLI_COMPARE_RUN_PASSES_H
#define GP_CLI_COMPARE_RUN_PASSES_H

#include "cli/common/capture/span.h"
#include "cli/compare/change.h"
#include "counters/pass.h"

struct gp_run_pass {
	char name[GP_PASS_NAME_SIZE];
	struct gp_pass pass;
	double presence; /* the share of the frames that have it */
	struct gp_estimate cost; /* its median */
};

/* A run's passes but the rare ones, in the frame's order. */
struct gp_run_passes {
	struct gp_run_pass *items;
	size_t count;
	char *column; /* that the costs are of; NULL if there are none */
	bool is_time; /* otherwise they are cycles */
};

struct gp_run_passes gp_run_passes_of(const struct gp_span *span);
void gp_run_passes_finish(struct gp_run_passes *passes);

#endif
