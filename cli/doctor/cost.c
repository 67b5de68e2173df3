#include <math.h>

#include "cli/common/statistics.h"
#include "cli/doctor/cost.h"

#define OVERLAP "overlap_percent"

/* Under Vulkan `light` makes the same queries as `default`. */
static const struct presets {
	size_t count;
	const char *names[GP_COST_SETTINGS];
} presets[GP_API_COUNT] = {
	[GP_API_GL] = {.count = 3, .names = {NULL, "light", "default"}},
	[GP_API_VULKAN] = {.count = 2, .names = {NULL, "default"}},
};

struct runs {
	double frame_ms[GP_COST_ROUNDS], overlap_percent[GP_COST_ROUNDS];
	size_t count;
};

static void add_run(
	struct runs *runs, struct gp_runner *runner, struct gp_job job) {
	struct gp_race race;
	bool ran = gp_runner_race(runner, job, &race);
	if (ran) {
		runs->frame_ms[runs->count] = race.frame_ms;
		runs->overlap_percent[runs->count++] = race.overlap_percent;
	}
}

static struct gp_cost sum_up(struct runs *runs, const char *preset) {
	struct gp_range ms = gp_range_of(runs->frame_ms, runs->count);
	struct gp_range overlap =
		gp_range_of(runs->overlap_percent, runs->count);
	return (struct gp_cost){
		.counters = preset ? preset : "none",
		.median_ms = gp_percentile(runs->frame_ms, runs->count, 50),
		.lowest_ms = ms.min,
		.highest_ms = ms.max,
		.lowest_overlap_percent = overlap.min,
		.highest_overlap_percent = overlap.max,
	};
}

void gp_costs_excuse(
	struct gp_exam *exam, enum gp_api api, const char *absence) {
	gp_exam_give(exam, api, GP_MODE_PLAIN, OVERLAP, NAN, absence);
	gp_exam_give(exam, api, GP_MODE_SYNCED, OVERLAP, NAN, absence);
}

/*
 * A busy machine lowers the overlap in some runs, and a stall in all of them.
 * One run that is told to stall shows that a stall would be seen here.
 */
static void judge_stalls(const struct gp_costs *costs, struct gp_runner *runner,
	enum gp_api api, struct gp_exam *exam) {
	if (costs->settings[0].lowest_overlap_percent < GP_OVERLAP_PERCENT) {
		gp_costs_excuse(exam, api,
			"a stall would not show: even without gpuprof, no fence showed the CPU steadily ahead of the GPU");
		return;
	}
	gp_exam_give(exam, api, GP_MODE_PLAIN, OVERLAP,
		costs->settings[costs->count - 1].highest_overlap_percent,
		NULL);
	struct runs synced = {.overlap_percent = {NAN}};
	add_run(&synced, runner,
		(struct gp_job){.api = api,
			.mode = GP_MODE_SYNCED,
			.counters = "default"});
	gp_exam_give(exam, api, GP_MODE_SYNCED, OVERLAP,
		synced.overlap_percent[0], NULL);
}

struct gp_costs gp_costs_measure(
	struct gp_runner *runner, enum gp_api api, struct gp_exam *exam) {
	const char *const *names = presets[api].names;
	struct gp_costs costs = {.count = presets[api].count};
	struct runs runs[GP_COST_SETTINGS] = {0};
	/* Each round starts with another, since a GPU warms up as they go. */
	for (size_t round = 0; round < GP_COST_ROUNDS; round++) {
		for (size_t turn = 0; turn < costs.count; turn++) {
			size_t i = (round + turn) % costs.count;
			add_run(&runs[i], runner,
				(struct gp_job){
					.api = api, .counters = names[i]});
		}
	}
	const struct gp_cost *none = &costs.settings[0];
	for (size_t i = 0; i < costs.count; i++) {
		struct gp_cost *cost = &costs.settings[i];
		*cost = sum_up(&runs[i], names[i]);
		cost->added_ms = cost->median_ms - none->median_ms;
		cost->distinct = cost->lowest_ms > none->highest_ms ||
			cost->highest_ms < none->lowest_ms;
	}
	judge_stalls(&costs, runner, api, exam);
	return costs;
}
