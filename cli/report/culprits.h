#ifndef GP_CLI_REPORT_CULPRITS_H
#define GP_CLI_REPORT_CULPRITS_H

#include "cli/common/capture/breakdown.h"
#include "cli/common/capture/events.h"
#include "cli/common/capture/hitches.h"
#include "cli/common/episodes/episodes.h"
#include "cli/stacks/blame.h"
#include "cli/stacks/profile.h"

/* What the slow calls and the call stacks say about a span's hitches. */

/* The hitches that have one culprit in common. */
struct gp_culprit_group {
	const char *text;
	enum gp_part part;
	double ms;
	size_t hitch_count;
	const struct gp_hitch *worst;
};

struct gp_culprits {
	struct gp_stacks *stacks; /* NULL if there are none */
	struct gp_events events;
	const struct gp_hitch *hitches;
	struct gp_culprit_list *lists; /* one for each, the largest first */
	size_t hitch_count;
	struct gp_culprit_group *groups; /* of play, the costliest first */
	size_t group_count;
	struct gp_profile profile; /* of the other frames */
};

/*
 * The hitches must outlast it, but not the span. `passes` and `symbols` may be
 * NULL.
 */
struct gp_culprits *gp_culprits_find(const struct gp_span *span,
	const struct gp_episodes *episodes, const struct gp_passes *passes,
	const struct gp_hitch *hitches, size_t count, const char *symbols);

/* Both take NULL, which has no culprits. */
void gp_culprits_destroy(struct gp_culprits *culprits);
struct gp_culprit_list gp_culprits_of(
	const struct gp_culprits *culprits, const struct gp_hitch *hitch);

#endif
