#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/breakdown.h"
#include "cli/common/memory.h"
#include "cli/common/statistics.h"

/* Any scene draws some of its pixels twice. */
#define LEAST_OVERDRAW 2

/* Of a hitch's extra time, for a pass to be named. */
#define LEAST_HITCH_SHARE 0.25

double gp_pass_overdraw(
	const struct gp_passes *passes, const struct gp_pass_summary *item) {
	double pixels =
		(double)item->pass.shape.width * item->pass.shape.height;
	for (size_t i = 0; i < passes->column_count && pixels > 0; i++) {
		if (strcmp(passes->columns[i].name, "fragment_invocations") ==
			0) {
			return item->medians[i] / pixels;
		}
	}
	return NAN;
}

/* NaN only if both are. */
static double add_known(double sum, double value) {
	return isnan(sum) ? value : isnan(value) ? sum : sum + value;
}

/* `members` are the indices of the group's passes. */
static void add_line(struct gp_breakdown *breakdown,
	const struct gp_passes *passes, const struct gp_pass_group *group,
	const size_t *members) {
	struct gp_breakdown_line line = {
		.title = gp_format("%s", group->title),
		.pass_count = group->count,
		.cost = NAN,
		.draw_calls = NAN,
	};
	for (size_t i = 0; i < group->count; i++) {
		line.presence =
			fmax(line.presence, passes->items[members[i]].presence);
	}
	for (size_t i = 0; i < group->count; i++) {
		const struct gp_pass_summary *item = &passes->items[members[i]];
		double weight = item->presence / line.presence;
		line.cost = add_known(
			line.cost, weight * item->medians[passes->cost_column]);
		line.draw_calls = add_known(line.draw_calls,
			weight * item->medians[GP_PASS_DRAW_CALLS]);
		breakdown->line_of_item[members[i]] = breakdown->count;
	}
	double overdraw = gp_pass_overdraw(passes, &passes->items[members[0]]);
	if (group->count == 1 && overdraw >= LEAST_OVERDRAW) {
		gp_append(&line.title, ", %.*fx overdraw", overdraw < 9.95,
			overdraw);
	}
	breakdown->lines[breakdown->count++] = line;
}

static void add_usual_lines(
	struct gp_breakdown *breakdown, const struct gp_passes *passes) {
	struct gp_pass_result *usual = gp_alloc(passes->count, sizeof(*usual));
	size_t *indices = gp_alloc(passes->count, sizeof(*indices));
	size_t count = 0;
	for (size_t i = 0; i < passes->count; i++) {
		const struct gp_pass_summary *item = &passes->items[i];
		breakdown->line_of_item[i] = SIZE_MAX;
		if (!gp_pass_is_rare(passes, item)) {
			usual[count].pass = &item->pass;
			memcpy(usual[count].name, item->name,
				sizeof(item->name));
			indices[count++] = i;
		}
	}
	for (size_t i = 0; i < count;) {
		struct gp_pass_group group =
			gp_pass_group_at(usual + i, count - i);
		add_line(breakdown, passes, &group, indices + i);
		i += group.count;
	}
	free(indices);
	free(usual);
}

/*
 * Over the frames that have values: the median of what their rare passes add up
 * to. Sets `frames` to how many those are.
 */
static double median_of_rare(
	const struct gp_passes *passes, size_t column, size_t *frames) {
	double *sums = gp_alloc(passes->frame_count, sizeof(*sums));
	*frames = 0;
	for (struct gp_pass_rows rows = {0};
		gp_passes_next_frame(passes, &rows);) {
		double sum = NAN;
		for (size_t row = rows.first; row < rows.end; row++) {
			const struct gp_pass_summary *item =
				&passes->items[gp_passes_item_at(passes, row)];
			sum = add_known(sum,
				gp_passes_value_at(passes, column, row) *
					gp_pass_is_rare(passes, item));
		}
		if (!isnan(sum)) {
			sums[(*frames)++] = sum;
		}
	}
	double median = gp_percentile(sums, *frames, 50);
	free(sums);
	return median;
}

/* With a resolution that keeps changing, every pass is rare. */
static void add_rare_line(
	struct gp_breakdown *breakdown, const struct gp_passes *passes) {
	struct gp_breakdown_line line = {
		.presence = 1,
		.cost = median_of_rare(
			passes, passes->cost_column, &breakdown->frames),
	};
	if (!(line.cost > 0)) {
		return;
	}
	size_t frames;
	line.draw_calls = median_of_rare(passes, GP_PASS_DRAW_CALLS, &frames);
	for (size_t i = 0; i < passes->count; i++) {
		if (breakdown->line_of_item[i] == SIZE_MAX) {
			breakdown->line_of_item[i] = breakdown->count;
			line.pass_count++;
		}
	}
	line.title =
		gp_format("%zu passes that few frames share", line.pass_count);
	breakdown->lines[breakdown->count++] = line;
}

static double weight_of(const struct gp_breakdown_line *line) {
	return fmax(line->cost * line->presence, 0);
}

static void rank_lines(struct gp_breakdown *breakdown) {
	double total = 0;
	for (size_t i = 0; i < breakdown->count; i++) {
		total += weight_of(&breakdown->lines[i]);
	}
	for (size_t i = 0; i < breakdown->count; i++) {
		struct gp_breakdown_line *line = &breakdown->lines[i];
		line->percent = 100 * line->cost * line->presence / total;
		double own = weight_of(line);
		for (size_t j = 0; j < breakdown->count; j++) {
			double other = weight_of(&breakdown->lines[j]);
			line->rank += other > own || (other == own && j < i);
		}
	}
}

struct gp_breakdown gp_breakdown_of(const struct gp_passes *passes) {
	struct gp_breakdown breakdown = {
		.lines = gp_alloc(passes->count, sizeof(*breakdown.lines)),
		.line_of_item = gp_alloc(passes->count, sizeof(size_t)),
	};
	add_usual_lines(&breakdown, passes);
	add_rare_line(&breakdown, passes);
	rank_lines(&breakdown);
	return breakdown;
}

void gp_breakdown_finish(struct gp_breakdown *breakdown) {
	for (size_t i = 0; i < breakdown->count; i++) {
		free(breakdown->lines[i].title);
	}
	free(breakdown->lines);
	free(breakdown->line_of_item);
}

struct gp_pass_blame gp_passes_blame(
	const struct gp_passes *passes, const struct gp_hitch *hitch) {
	struct gp_pass_blame blame = {0};
	if (!passes || hitch->cause != GP_CAUSE_GPU) {
		return blame;
	}
	const struct gp_pass_summary *culprit = NULL;
	double least_ms =
		       LEAST_HITCH_SHARE * (hitch->frame_ms - hitch->usual_ms),
	       took_ms = 0;
	/* Its own passes, and those of an earlier frame that it waited for. */
	uint64_t backs[] = {0, hitch->frame - hitch->gpu_frame};
	size_t count = hitch->gpu_frame > 0 && backs[1] <= hitch->index ? 2 : 1;
	for (size_t i = 0; i < count; i++) {
		struct gp_pass_rows rows = gp_passes_of_frame(
			passes, (size_t)(hitch->index - backs[i]));
		for (size_t row = rows.first; row < rows.end; row++) {
			const struct gp_pass_summary *item =
				&passes->items[gp_passes_item_at(passes, row)];
			double ms =
				gp_passes_value_at(passes, GP_PASS_GPU_MS, row);
			double excess_ms = ms -
				(gp_pass_is_rare(passes, item)
						? 0
						: item->medians
							  [GP_PASS_GPU_MS]);
			if (excess_ms >= least_ms &&
				excess_ms > blame.excess_ms) {
				culprit = item;
				took_ms = ms;
				blame.excess_ms = excess_ms;
			}
		}
	}
	if (culprit) {
		char *name = gp_pass_full_name(culprit);
		blame.name = gp_format("pass %s", name);
		blame.text = gp_pass_is_rare(passes, culprit)
			? gp_format(
				  "pass %s took %.1f ms, and is in few frames",
				  name, took_ms)
			: gp_format("pass %s took %.1f ms, usually %.1f", name,
				  took_ms, took_ms - blame.excess_ms);
		free(name);
	}
	return blame;
}
