#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/passes.h"
#include "cli/common/memory.h"
#include "cli/compare/run_passes.h"

static struct gp_run_pass summarise(
	const struct gp_pass_summary *item, const double *costs) {
	struct gp_run_pass pass = {
		.pass = item->pass,
		.presence = item->presence,
		.cost = gp_estimate_percentile(costs, item->frames, 50),
	};
	memcpy(pass.name, item->name, sizeof(pass.name));
	return pass;
}

struct gp_run_passes gp_run_passes_of(const struct gp_span *span) {
	struct gp_run_passes run = {0};
	struct gp_passes *passes = gp_passes_read(span);
	if (passes && passes->cost_column != GP_PASS_DRAW_CALLS) {
		run.column = gp_format(
			"%s", passes->columns[passes->cost_column].name);
		run.is_time = passes->cost_column == GP_PASS_GPU_MS;
		run.items = gp_alloc(passes->count, sizeof(*run.items));
		double *costs = gp_passes_by_item(passes, passes->cost_column),
		       *next = costs;
		for (size_t i = 0; i < passes->count; i++) {
			const struct gp_pass_summary *item = &passes->items[i];
			if (!gp_pass_is_rare(passes, item)) {
				run.items[run.count++] = summarise(item, next);
			}
			next += item->frames;
		}
		free(costs);
	}
	gp_passes_destroy(passes);
	return run;
}

void gp_run_passes_finish(struct gp_run_passes *passes) {
	free(passes->items);
	free(passes->column);
}
