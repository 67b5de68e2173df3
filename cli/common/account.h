#ifndef GP_CLI_COMMON_ACCOUNT_H
#define GP_CLI_COMMON_ACCOUNT_H

#include "cli/common/capture/hitches.h"
#include "cli/common/episodes/stalls.h"

/* What the budgets and hitches of a span add up to. */
struct gp_account {
	/* Begins as gp_span_find_episodes gives them, and all else as zero. */
	struct gp_episodes episodes;
	struct gp_stall_scan stalls;
	size_t rows;

	size_t frames; /* that have a frame_ms */
	size_t all_limited[GP_LIMIT_COUNT];
	size_t loading_hitch_count;
	size_t throttle_readings;
	double throttled; /* their sum */

	/* The rest leave out loading. */
	struct gp_budget_sum play;
	size_t limited[GP_LIMIT_COUNT];
	size_t doubts[GP_DOUBT_COUNT];
	struct gp_budget_sum capped; /* frames that kept to a limiter's pace */
	size_t hitch_count;
	size_t caused[GP_CAUSE_COUNT];
	double lost_ms; /* what the hitches took beyond the usual */
	double excess_ms[GP_PART_COUNT]; /* the same, in parts */
	double crowded_ms; /* of those that a wait for a core caused */
};

/*
 * Adds the span, or its next part. Returns that one's hitches, with `index`
 * counted from the first row of all; free them.
 */
struct gp_verdicts gp_account_add(
	struct gp_account *account, const struct gp_span *part);

/* After the last part. This completes the episodes. */
void gp_account_end(struct gp_account *account, const struct gp_span *span,
	double median_ms);

double gp_account_limit_percent(
	const struct gp_account *account, enum gp_limit limit);

/* NaN if no frame was capped. */
double gp_account_cap_fps(const struct gp_account *account);
double gp_account_headroom_percent(const struct gp_account *account);

/* Such as "GPU 90%, game's code 10%". Free it. */
char *gp_account_describe_limits(const struct gp_account *account);

struct gp_part_order {
	enum gp_part parts[GP_PART_COUNT]; /* the largest first */
};

struct gp_part_order gp_order_parts(const double ms[GP_PART_COUNT]);

/* The main one or two, as "12 ms uploading and 9 ms ...". Free it. */
char *gp_describe_parts(const double ms[GP_PART_COUNT]);

#endif
