#include <math.h>

#include "cli/common/statistics.h"
#include "cli/doctor/cost.h"

static const char *const presets[GP_COST_SETTINGS] = {NULL, "light", "default"};

void gp_cost_measure(struct gp_cost costs[GP_COST_SETTINGS],
	const struct gp_runner *runner, struct gp_progress *progress,
	uint64_t done) {
	double runs[GP_COST_SETTINGS][GP_COST_ROUNDS];
	size_t counts[GP_COST_SETTINGS] = {0};
	/* Each round starts with another, since a GPU warms up as they go. */
	for (size_t round = 0; round < GP_COST_ROUNDS; round++) {
		for (size_t turn = 0; turn < GP_COST_SETTINGS; turn++) {
			size_t i = (round + turn) % GP_COST_SETTINGS;
			double ms = gp_runner_race(runner, presets[i]);
			if (!isnan(ms)) {
				runs[i][counts[i]++] = ms;
			}
			gp_progress_update(progress, ++done);
		}
	}
	for (size_t i = 0; i < GP_COST_SETTINGS; i++) {
		struct gp_cost *cost = &costs[i];
		cost->counters = presets[i] ? presets[i] : "none";
		cost->median_ms = gp_percentile(runs[i], counts[i], 50);
		cost->lowest_ms = gp_percentile(runs[i], counts[i], 0);
		cost->highest_ms = gp_percentile(runs[i], counts[i], 100);
		cost->added_ms = cost->median_ms - costs[0].median_ms;
		cost->distinct = cost->lowest_ms > costs[0].highest_ms ||
			cost->highest_ms < costs[0].lowest_ms;
	}
}
