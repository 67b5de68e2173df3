#ifndef GP_CLI_COMPARE_PASSES_H
#define GP_CLI_COMPARE_PASSES_H

#include "cli/common/capture/span.h"
#include "cli/compare/change.h"
#include "counters/pass.h"

struct gp_comparison;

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

/* A pass or a folded group of them, with a cost of 0 where a run lacks it. */
struct gp_compared_pass {
	char *title;
	struct gp_change change;
	enum gp_pass_fate {
		GP_PASS_SAME,
		GP_PASS_GREW,
		GP_PASS_SHRANK,
		GP_PASS_APPEARED,
		GP_PASS_WENT,
	} fate;
};

struct gp_compared_passes {
	struct gp_compared_pass *items; /* in the frame's order */
	size_t count;
	const char *unit;
};

/* Compares the passes if every run has some, and adds what changed to `why`. */
void gp_comparison_add_passes(struct gp_comparison *comparison);
void gp_compared_passes_finish(struct gp_compared_passes *passes);

/* "same", "grew", "shrank", "appeared" or "went". */
const char *gp_pass_fate_name(enum gp_pass_fate fate);

#endif
