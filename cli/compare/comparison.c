#include <stdlib.h>

#include "cli/common/memory.h"
#include "cli/compare/comparison.h"
#include "counters/name.h"
#include "counters/util/log.h"

/* Runs that are closer in length than this have their hitches as counted. */
#define LIKE_LENGTH 1.1

/*
 * The four share the 5% risk of calling equal runs different. Their risks add
 * up to more, but the first two err together, and the hitches'
 * interval is on the safe side.
 */
static const struct {
	const char *name, *unit;
	struct gp_standard standard;
} judged_figures[GP_JUDGED_COUNT] = {
	[GP_JUDGED_P50] = {"p50", "ms",
		{.risk = 0.035, .least_share = 0.015, .run_noise = 0.01}},
	[GP_JUDGED_MEAN] = {"mean", "ms",
		{.risk = 0.01, .least_share = 0.015, .run_noise = 0.01}},
	[GP_JUDGED_P99] = {"p99", "ms",
		{.risk = 0.005, .least_share = 0.1, .run_noise = 0.01}},
	[GP_JUDGED_HITCHES] = {"hitches", "",
		{.risk = 0.02, .least_share = 0.25}},
};

static const struct gp_standard column_standard = {.risk = 0.05};

/* One figure of every run, those before first. */
struct gathered {
	struct gp_estimate *estimates;
	struct gp_sample before, after;
	size_t count;
};

const struct gp_run *gp_comparison_run(
	const struct gp_comparison *comparison, size_t index) {
	size_t before = comparison->before.run_count;
	return index < before ? &comparison->before.runs[index]
			      : &comparison->after.runs[index - before];
}

/*
 * How much longer the runs after are. A faster run has more frames in the same
 * time, or the same frames in less, and neither makes it longer.
 */
static double length_ratio(const struct gp_comparison *comparison) {
	struct gp_side_totals before = gp_side_totals_of(&comparison->before);
	struct gp_side_totals after = gp_side_totals_of(&comparison->after);
	double runs = (double)comparison->before.run_count /
		(double)comparison->after.run_count;
	double frames = runs * (double)after.frames / (double)before.frames;
	double time = runs * after.duration_s / before.duration_s;
	if (fmin(frames, time) > LIKE_LENGTH) {
		return fmin(frames, time);
	}
	return fmax(frames, time) < 1 / LIKE_LENGTH ? fmax(frames, time) : 1;
}

static struct gp_change compare_hitches(
	const struct gp_comparison *comparison, struct gathered *gathered) {
	double ratio = length_ratio(comparison);
	for (size_t i = 0; i < gathered->count; i++) {
		bool is_before = i < gathered->before.count;
		gathered->estimates[i].value *=
			fmin(is_before ? ratio : 1 / ratio, 1);
	}
	return gp_change_of_counts(gathered->before, gathered->after,
		judged_figures[GP_JUDGED_HITCHES].standard);
}

static void compare_frames(
	struct gp_comparison *comparison, struct gathered *gathered) {
	for (enum gp_judged figure = 0; figure < GP_JUDGED_COUNT; figure++) {
		for (size_t i = 0; i < gathered->count; i++) {
			gathered->estimates[i] =
				gp_comparison_run(comparison, i)
					->judged[figure];
		}
		comparison->judged[figure] = (struct gp_compared){
			.name = judged_figures[figure].name,
			.unit = judged_figures[figure].unit,
			.change = figure == GP_JUDGED_HITCHES
				? compare_hitches(comparison, gathered)
				: gp_change_of(gathered->before,
					  gathered->after,
					  judged_figures[figure].standard),
		};
	}
	for (size_t i = 0; i < gathered->count; i++) {
		gathered->estimates[i] =
			gp_comparison_run(comparison, i)->frame_ms;
	}
	comparison->frame_ms = (struct gp_compared){
		.name = "frame_ms",
		.unit = "ms",
		.change = gp_change_of(
			gathered->before, gathered->after, column_standard),
	};
}

static bool gather_column(const struct gp_comparison *comparison,
	const char *meaning, struct gathered *gathered) {
	for (size_t i = 0; i < gathered->count; i++) {
		const struct gp_run_column *column =
			gp_run_find(gp_comparison_run(comparison, i), meaning);
		if (!column) {
			return false;
		}
		gathered->estimates[i] = column->mean;
	}
	return true;
}

static void compare_counters(
	struct gp_comparison *comparison, struct gathered *gathered) {
	const struct gp_run *first = &comparison->before.runs[0];
	comparison->counters =
		gp_alloc(first->column_count, sizeof(*comparison->counters));
	for (size_t i = 0; i < first->column_count; i++) {
		const struct gp_run_column *column = &first->columns[i];
		if (gather_column(comparison, column->meaning, gathered)) {
			comparison->counters[comparison->counter_count++] =
				(struct gp_compared){
					.name = column->name,
					.unit = column->unit,
					.change = gp_change_of(gathered->before,
						gathered->after,
						column_standard),
				};
		}
	}
}

static const struct gp_compared *find(
	const struct gp_compared *list, size_t count, const char *name) {
	for (size_t i = 0; i < count; i++) {
		if (gp_name_equals(list[i].name, name)) {
			return &list[i];
		}
	}
	return NULL;
}

static bool apply_gate(struct gp_comparison *comparison, struct gp_gate *gate) {
	const struct gp_compared *compared =
		find(comparison->judged, GP_JUDGED_COUNT, gate->figure);
	if (!compared) {
		compared = find(&comparison->frame_ms, 1, gate->figure);
	}
	if (!compared) {
		compared = find(comparison->counters, comparison->counter_count,
			gate->figure);
	}
	if (!compared) {
		gp_log("--fail-above takes mean, p50, p99, hitches or a column that every log has values of, not '%s'",
			gate->figure);
		return false;
	}
	if (compared == &comparison->judged[GP_JUDGED_HITCHES] &&
		isnan(gp_change_growth(&compared->change))) {
		gp_log("--fail-above cannot count hitches in a log of samples");
		return false;
	}
	gate->compared = compared;
	/* From 10 ms to 11 ms is 10%, however the division rounds. */
	gate->exceeded =
		gp_change_growth(&compared->change) > gate->percent + 1e-9;
	return true;
}

bool gp_comparison_init(struct gp_comparison *comparison) {
	size_t before = comparison->before.run_count;
	size_t after = comparison->after.run_count;
	struct gp_estimate *estimates =
		gp_alloc(before + after, sizeof(*estimates));
	struct gathered gathered = {
		.estimates = estimates,
		.before = {.runs = estimates, .count = before},
		.after = {.runs = estimates + before, .count = after},
		.count = before + after,
	};
	compare_frames(comparison, &gathered);
	compare_counters(comparison, &gathered);
	free(estimates);
	for (size_t i = 0; i < comparison->gate_count; i++) {
		if (!apply_gate(comparison, &comparison->gates[i])) {
			return false;
		}
	}
	gp_comparison_check_runs(comparison);
	gp_comparison_judge(comparison);
	gp_comparison_add_passes(comparison);
	gp_comparison_explain(comparison);
	return true;
}

void gp_sentences_add(struct gp_sentences *sentences, char *sentence) {
	GP_PUSH(sentences->items, sentences->count, sentence);
}

static void free_sentences(struct gp_sentences *sentences) {
	for (size_t i = 0; i < sentences->count; i++) {
		free(sentences->items[i]);
	}
	free(sentences->items);
}

void gp_comparison_finish(struct gp_comparison *comparison) {
	free_sentences(&comparison->warnings);
	free_sentences(&comparison->why);
	free(comparison->fault_before);
	free(comparison->fault_after);
	free(comparison->summary);
	free(comparison->outcome);
	free(comparison->counters);
	gp_compared_passes_finish(&comparison->passes);
}

struct gp_side_totals gp_side_totals_of(const struct gp_side *side) {
	struct gp_side_totals totals = {0};
	struct gp_frame_times *mean = &totals.times;
	double runs = (double)side->run_count;
	for (size_t i = 0; i < side->run_count; i++) {
		const struct gp_run *run = &side->runs[i];
		totals.frames += run->frames;
		totals.hitch_count += run->hitch_count;
		totals.loading_frames += run->loading_frames;
		totals.duration_s += run->duration_s;
		mean->ms.mean += run->times.ms.mean / runs;
		mean->ms.min += run->times.ms.min / runs;
		mean->ms.max += run->times.ms.max / runs;
		mean->p50 += run->times.p50 / runs;
		mean->p90 += run->times.p90 / runs;
		mean->p95 += run->times.p95 / runs;
		mean->p99 += run->times.p99 / runs;
		mean->p99_9 += run->times.p99_9 / runs;
		mean->average_fps += run->times.average_fps / runs;
		mean->low_1_percent_fps += run->times.low_1_percent_fps / runs;
		mean->low_0_1_percent_fps +=
			run->times.low_0_1_percent_fps / runs;
	}
	return totals;
}
