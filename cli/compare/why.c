#include <stdlib.h>
#include <string.h>

#include "cli/common/account.h"
#include "cli/common/figure.h"
#include "cli/common/memory.h"
#include "cli/compare/comparison.h"

#define SHOWN_OF_A_KIND 3

/* Of a time: its share of the change in frame time. Otherwise: of itself. */
#define LEAST_SHARE 0.05

/* How much a column explains; 0 if it is not of this kind, or too little. */
typedef double weigh_func(const struct gp_comparison *comparison,
	const struct gp_compared *column);

static bool is_time(const struct gp_compared *column) {
	return strcmp(column->unit, "ms") == 0;
}

static double weigh_time(const struct gp_comparison *comparison,
	const struct gp_compared *column) {
	const struct gp_change *mean =
		&comparison->judged[GP_JUDGED_MEAN].change;
	/* With vsync, the parts may move while their sum stays. */
	double whole_ms = fmax(
		fabs(mean->after - mean->before), LEAST_SHARE * mean->before);
	double ms = fabs(column->change.after - column->change.before);
	return is_time(column) && ms >= LEAST_SHARE * whole_ms ? ms : 0;
}

static double weigh_counter(const struct gp_comparison *comparison,
	const struct gp_compared *column) {
	const struct gp_change *change = &column->change;
	double share = fabs(change->after - change->before) /
		fmax(fabs(change->before), fabs(change->after));
	return !is_time(column) && share >= LEAST_SHARE ? share : 0;
}

static char *describe(const struct gp_compared *column) {
	const struct gp_change *change = &column->change;
	double growth = gp_change_growth(change);
	char *text = gp_format("%s went from %s to %s", column->name,
		gp_figure_of(change->before).text,
		gp_figure_of(change->after).text);
	if (is_time(column)) {
		gp_append(&text, ", which is %s ms %s a frame",
			gp_figure_of(fabs(change->after - change->before)).text,
			growth > 0 ? "more" : "less");
	} else if (isfinite(growth)) {
		gp_append(&text, " (%+.0f%%)", growth);
	}
	gp_append(&text, ".");
	return text;
}

static void add_heaviest(struct gp_comparison *comparison, weigh_func *weigh) {
	double *weights = gp_alloc(comparison->counter_count, sizeof(*weights));
	for (size_t i = 0; i < comparison->counter_count; i++) {
		const struct gp_compared *column = &comparison->counters[i];
		weights[i] = column->change.significant
			? weigh(comparison, column)
			: 0;
	}
	for (int shown = 0; shown < SHOWN_OF_A_KIND; shown++) {
		size_t heaviest = 0;
		for (size_t i = 1; i < comparison->counter_count; i++) {
			heaviest =
				weights[i] > weights[heaviest] ? i : heaviest;
		}
		if (weights[heaviest] > 0) {
			gp_sentences_add(&comparison->why,
				describe(&comparison->counters[heaviest]));
			weights[heaviest] = 0;
		}
	}
	free(weights);
}

static double hitches_a_run(const struct gp_side *side, enum gp_cause cause) {
	size_t count = 0;
	for (size_t i = 0; i < side->run_count; i++) {
		count += side->runs[i].causes[cause];
	}
	return (double)count / (double)side->run_count;
}

static void add_hitch_cause(struct gp_comparison *comparison) {
	const struct gp_change *all =
		&comparison->judged[GP_JUDGED_HITCHES].change;
	enum gp_cause main_cause = GP_CAUSE_UNKNOWN;
	double most = 0;
	for (enum gp_cause cause = 0; cause < GP_CAUSE_COUNT; cause++) {
		double gain = hitches_a_run(&comparison->after, cause) -
			hitches_a_run(&comparison->before, cause);
		double along = all->after > all->before ? gain : -gain;
		if (along > most) {
			most = along;
			main_cause = cause;
		}
	}
	if (all->significant && main_cause != GP_CAUSE_UNKNOWN) {
		gp_sentences_add(&comparison->why,
			gp_format(
				"Hitches with the cause '%s' went from %s to %s a run.",
				gp_cause_name(main_cause),
				gp_figure_of(hitches_a_run(&comparison->before,
						     main_cause))
					.text,
				gp_figure_of(hitches_a_run(&comparison->after,
						     main_cause))
					.text));
	}
}

static double part_ms(const struct gp_side *side, enum gp_part part) {
	double ms = 0;
	for (size_t i = 0; i < side->run_count; i++) {
		const struct gp_budget_sum *budget = &side->runs[i].budget;
		ms += budget->ms[part] / (double)budget->frames;
	}
	return ms / (double)side->run_count;
}

/* The parts do not overlap, so their changes add up to that of the mean. */
static void add_budget(struct gp_comparison *comparison) {
	const struct gp_change *mean =
		&comparison->judged[GP_JUDGED_MEAN].change;
	double change_ms = mean->after - mean->before;
	double along_ms[GP_PART_COUNT], unknown_ms = 0;
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		double before = part_ms(&comparison->before, part);
		double after = part_ms(&comparison->after, part);
		along_ms[part] =
			change_ms > 0 ? after - before : before - after;
		unknown_ms += part == GP_PART_UNKNOWN ? before + after : 0;
	}
	/* Logs that know different parts would seem to have moved time. */
	if (!mean->significant || unknown_ms > LEAST_SHARE * mean->before) {
		return;
	}
	/* Without it, a wait for the GPU in a draw looks like a sleep. */
	const char *sleeps = gp_fact_column(GP_FACT_SLEEP_MS);
	if (gp_order_parts(along_ms).parts[0] == GP_PART_SLEEP &&
		!(gp_run_find(comparison->before.runs, sleeps) &&
			gp_run_find(comparison->after.runs, sleeps))) {
		return;
	}
	char *parts = gp_describe_parts(along_ms);
	gp_sentences_add(&comparison->why,
		gp_format("A frame spends %s time: %s.",
			change_ms > 0 ? "more" : "less", parts));
	free(parts);
}

/* From the whole to its details: where time went, then what work changed. */
void gp_comparison_explain(struct gp_comparison *comparison) {
	if (comparison->verdict != GP_CONCLUSION_SLOWER &&
		comparison->verdict != GP_CONCLUSION_FASTER) {
		return;
	}
	add_budget(comparison);
	add_hitch_cause(comparison);
	add_heaviest(comparison, weigh_time);
	add_heaviest(comparison, weigh_counter);
}
