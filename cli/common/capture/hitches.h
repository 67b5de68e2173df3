#ifndef GP_CLI_COMMON_CAPTURE_HITCHES_H
#define GP_CLI_COMMON_CAPTURE_HITCHES_H

#include "cli/common/capture/span.h"
#include "counters/hitch/hitch.h"

/* What the rule in counters/hitch/hitch.h says about a span. */
struct gp_verdicts {
	struct gp_hitch *hitches; /* in order; `index` is the row in the span */
	size_t hitch_count;
	size_t caused[GP_CAUSE_COUNT]; /* hitches */
	double lost_ms; /* what they took beyond the usual */
	size_t limited[GP_LIMIT_COUNT]; /* frames that have a frame_ms */
};

/*
 * Free `hitches`. Frames beside the span count as its frames' neighbours.
 * Samples have no neighbours, and so no hitches.
 */
struct gp_verdicts gp_span_judge(const struct gp_span *span);

#endif
