#ifndef GP_CLI_COMPARE_RUN_H
#define GP_CLI_COMPARE_RUN_H

#include "cli/common/episodes/episodes.h"
#include "cli/common/statistics.h"
#include "cli/compare/change.h"
#include "cli/compare/run_passes.h"
#include "counters/hitch/hitch.h"

/* What the verdict rests on. All leave out the loading frames. */
enum gp_judged {
	GP_JUDGED_P50,
	GP_JUDGED_MEAN,
	GP_JUDGED_P99,
	GP_JUDGED_HITCHES,
	GP_JUDGED_COUNT,
};

/* What should be the same in all runs. */
enum gp_condition {
	GP_CONDITION_PROGRAM,
	GP_CONDITION_GPU,
	GP_CONDITION_DRIVER,
	GP_CONDITION_API,
	GP_CONDITION_CPU,
	GP_CONDITION_SYSTEM,
	GP_CONDITION_KERNEL,
	GP_CONDITION_WINDOW,
	GP_CONDITION_TOOL,
	GP_CONDITION_COUNTERS,
	GP_CONDITION_SYNC,
	GP_CONDITION_OVERLAY,
	GP_CONDITION_MONITORS,
	GP_CONDITION_COUNT,
};

struct gp_run_column {
	char *name, *meaning, *unit;
	struct gp_estimate mean; /* without the loading frames */
};

#define GP_OUTLINE_POINTS 600

/* The slowest frame of a stretch. */
struct gp_outline_point {
	double time_s; /* since the first frame */
	double frame_ms;
};

/* All that is kept of a log, so that only one is in memory at a time. */
struct gp_run {
	char *path;
	char *conditions[GP_CONDITION_COUNT]; /* NULL where not known */
	uint64_t surface, dropped_rows;
	bool sampled, unfinished;
	char *cut_short;

	size_t frames;
	double duration_s;
	struct gp_frame_times times;
	struct gp_estimate frame_ms; /* the mean of all frames */
	size_t hitch_count;
	/* How far the run got: from the log's start to the end of the range. */
	size_t reached_frames;
	double reached_s;

	double unended_s; /* how long a frame had lasted that never ended */
	size_t loading_frames;
	double loading_s;
	/* Without those: */
	struct gp_estimate judged[GP_JUDGED_COUNT];
	size_t causes[GP_CAUSE_COUNT];
	double longest_ms;
	struct gp_budget_sum budget;
	struct gp_run_column *columns; /* the counters */
	size_t column_count;

	struct gp_run_passes passes;

	struct gp_outline_point outline[GP_OUTLINE_POINTS];
	size_t outline_count;
};

void gp_run_init(struct gp_run *run, const struct gp_span *span);
void gp_run_finish(struct gp_run *run);

/* NULL unless the run has values of it. */
const struct gp_run_column *gp_run_find(
	const struct gp_run *run, const char *meaning);

#endif
