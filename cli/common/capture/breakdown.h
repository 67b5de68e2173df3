#ifndef GP_CLI_COMMON_CAPTURE_BREAKDOWN_H
#define GP_CLI_COMMON_CAPTURE_BREAKDOWN_H

#include "cli/common/capture/passes.h"
#include "counters/hitch/hitch.h"
#include "counters/pass_group.h"

/* A pass, a folded group of them, or all the rare ones. NaN is unknown. */
struct gp_breakdown_line {
	char *title; /* with its guessed role and its overdraw */
	size_t pass_count;
	double presence; /* the share of the frames that have it */
	double cost, draw_calls; /* in such a frame */
	double percent; /* of the cost of all frames */
	size_t rank; /* the dearest has 0 */
};

/* Where the usual frame's GPU time goes, in the frame's order. */
struct gp_breakdown {
	struct gp_breakdown_line *lines;
	size_t count;
	size_t *line_of_item; /* SIZE_MAX for a rare pass that has no line */
	size_t frames; /* that the costs are medians of */
};

struct gp_breakdown gp_breakdown_of(const struct gp_passes *passes);
void gp_breakdown_finish(struct gp_breakdown *breakdown);

/* The pass behind a GPU hitch. */
struct gp_pass_blame {
	char *name, *text; /* NULL if there is none; free them */
	double excess_ms;
};

/* `passes` may be NULL, and otherwise is of the hitch's span. */
struct gp_pass_blame gp_passes_blame(
	const struct gp_passes *passes, const struct gp_hitch *hitch);

/* Fragments for each pixel of its target. NaN if unknown. */
double gp_pass_overdraw(
	const struct gp_passes *passes, const struct gp_pass_summary *item);

#endif
