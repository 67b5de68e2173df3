#ifndef GP_CLI_COMMON_CAPTURE_HITCHES_H
#define GP_CLI_COMMON_CAPTURE_HITCHES_H

#include "cli/common/capture/span.h"
#include "counters/hitch/hitch.h"

/* The hitches that the rule in counters/hitch/hitch.h finds in a span. */
struct gp_verdicts {
	struct gp_hitch *hitches; /* in order; `index` is the row in the span */
	size_t hitch_count;
};

/*
 * Takes a span through that rule. Frames beside the span count as its frames'
 * neighbours. Samples have no neighbours, and so no hitches.
 */
struct gp_judge;

struct gp_judge *gp_judge_create(const struct gp_span *span);

/* The budget of the span's next row, which lasts until the next call. */
const struct gp_budget *gp_judge_next(struct gp_judge *judge);

/* Destroys the judge. Free `hitches`. */
struct gp_verdicts gp_judge_end(struct gp_judge *judge);

#endif
