#ifndef GP_CLI_COMMON_EPISODES_STALLS_H
#define GP_CLI_COMMON_EPISODES_STALLS_H

#include "cli/common/episodes/episodes.h"

#define GP_RECENT_STALLS 16

/* A hitch, or several in a row. */
struct gp_stall {
	size_t first, end; /* its rows */
	uint64_t frame, last_frame;
	double from_s, until_s;
	double usual_ms, lost_ms;
	enum gp_cause cause;
};

/* Finds freezes, and hitches that recur, among hitches that come in order. */
struct gp_stall_scan {
	struct gp_episodes *episodes; /* all else starts as zero */
	struct gp_stall recent[GP_RECENT_STALLS];
	size_t count;

	/* The series under way, if `series.repeats` is not 0. */
	struct gp_episode series;
	struct gp_stall last_member;
	size_t causes[GP_CAUSE_COUNT];
	size_t outsiders, outsiders_since_member;
};

/* Its `index` is its row, as the episodes count them. */
void gp_stall_scan_add(
	struct gp_stall_scan *scan, const struct gp_hitch *hitch);

/* Also adds the frame that never ended, if the span reaches it. */
void gp_stall_scan_end(struct gp_stall_scan *scan, const struct gp_span *span,
	double usual_ms);

#endif
