#include <stdlib.h>

#include "cli/common/figure.h"
#include "cli/common/memory.h"
#include "cli/compare/comparison.h"

/*
 * "The same" needs a figure that hardly moved, or whose interval rules out a
 * change that matters, and slow frames that did not move far.
 */
#define UNMOVED_PERCENT 1.5
#define SAME_PERCENT 5
#define SAME_P99_PERCENT 25

const char *gp_conclusion_name(enum gp_conclusion verdict) {
	static const char *const names[] = {
		[GP_CONCLUSION_UNCLEAR] = "unclear",
		[GP_CONCLUSION_SAME] = "same",
		[GP_CONCLUSION_FASTER] = "faster",
		[GP_CONCLUSION_SLOWER] = "slower",
	};
	return names[verdict];
}

static const char *subject_of(const struct gp_comparison *comparison,
	const struct gp_compared *compared) {
	static const char *const subjects[GP_JUDGED_COUNT] = {
		[GP_JUDGED_P50] = "the median frame time",
		[GP_JUDGED_MEAN] = "the mean frame time",
		[GP_JUDGED_P99] = "the time of the slow frames (p99)",
		[GP_JUDGED_HITCHES] = "the number of hitches",
	};
	for (enum gp_judged figure = 0; figure < GP_JUDGED_COUNT; figure++) {
		if (compared == &comparison->judged[figure]) {
			return subjects[figure];
		}
	}
	return compared == &comparison->frame_ms ? "the mean time of all frames"
						 : compared->name;
}

static void append_change(char **text, const struct gp_comparison *comparison,
	const struct gp_compared *compared, int decimals) {
	const struct gp_change *change = &compared->change;
	double growth = gp_change_growth(change);
	gp_append(text, "%s%s ", *text ? "; " : "",
		subject_of(comparison, compared));
	if (growth == 0) {
		gp_append(text, "did not change");
	} else if (isfinite(growth) &&
		compared != &comparison->judged[GP_JUDGED_HITCHES]) {
		gp_append(text, "%s by %.*f%%", growth > 0 ? "grew" : "fell",
			decimals, fabs(growth));
	} else {
		gp_append(text, "went from %s to %s",
			gp_figure_of(change->before).text,
			gp_figure_of(change->after).text);
	}
}

/* 1 if it clearly grew, -1 if it clearly fell, and otherwise 0. */
static int direction(
	const struct gp_comparison *comparison, enum gp_judged figure) {
	const struct gp_change *change = &comparison->judged[figure].change;
	if (!change->significant) {
		return 0;
	}
	return change->after > change->before ? 1 : -1;
}

/* NULL if no figure went that way. */
static char *list_changes(const struct gp_comparison *comparison, int way) {
	char *text = NULL;
	for (enum gp_judged figure = 0; figure < GP_JUDGED_COUNT; figure++) {
		if (direction(comparison, figure) == way) {
			append_change(&text, comparison,
				&comparison->judged[figure], 1);
		}
	}
	return text;
}

/* Lists the gates that were exceeded, or the others. NULL if there is none. */
static char *list_gates(const struct gp_comparison *comparison, bool exceeded) {
	char *text = NULL;
	for (size_t i = 0; i < comparison->gate_count; i++) {
		const struct gp_gate *gate = &comparison->gates[i];
		if (gate->exceeded == exceeded) {
			append_change(&text, comparison, gate->compared, 2);
			gp_append(&text, ", and --fail-above allows %g%%",
				gate->percent);
			const struct gp_change *change =
				&gate->compared->change;
			if (exceeded && change->low < 0) {
				gp_append(&text,
					" (the noise alone could do that)");
			}
		}
	}
	return text;
}

static void conclude(struct gp_comparison *comparison,
	enum gp_conclusion verdict, const char *reason, const char *against) {
	static const char *const headlines[] = {
		[GP_CONCLUSION_UNCLEAR] = "Unclear",
		[GP_CONCLUSION_SAME] = "No clear change",
		[GP_CONCLUSION_FASTER] = "Faster",
		[GP_CONCLUSION_SLOWER] = "Slower",
	};
	comparison->verdict = verdict;
	comparison->summary = gp_format("%s: %s%s%s.", headlines[verdict],
		reason, against ? ", although " : "", against ? against : "");
}

static bool is_settled(const struct gp_change *change) {
	double reach = fmax(change->high, -change->low);
	return gp_change_percent(change, reach) <= SAME_PERCENT ||
		fabs(gp_change_growth(change)) <= UNMOVED_PERCENT;
}

static void judge_noise(struct gp_comparison *comparison) {
	const struct gp_change *p50 = &comparison->judged[GP_JUDGED_P50].change;
	const struct gp_change *mean =
		&comparison->judged[GP_JUDGED_MEAN].change;
	const struct gp_change *p99 = &comparison->judged[GP_JUDGED_P99].change;
	if (isnan(mean->low)) {
		conclude(comparison, GP_CONCLUSION_UNCLEAR,
			"there are too few frames to tell a change from noise",
			NULL);
		return;
	}
	bool same = (is_settled(p50) || is_settled(mean)) &&
		fabs(gp_change_growth(mean)) <= SAME_PERCENT &&
		fabs(gp_change_growth(p99)) <= SAME_P99_PERCENT;
	char *reason = gp_format(
		"%+.1f%% in the median frame time, %+.1f%% in the mean and %+.1f%% in the slow frames (p99) %s",
		gp_change_growth(p50), gp_change_growth(mean),
		gp_change_growth(p99),
		same ? "are within the noise, or too small to matter"
		     : "cannot be told from the noise; record more runs, or longer ones");
	conclude(comparison, same ? GP_CONCLUSION_SAME : GP_CONCLUSION_UNCLEAR,
		reason, NULL);
	free(reason);
}

/* Beside faster frames, a delay that was always there becomes a hitch. */
static bool only_stands_out_more(const struct gp_comparison *comparison) {
	return direction(comparison, GP_JUDGED_P50) < 0 &&
		direction(comparison, GP_JUDGED_MEAN) <= 0 &&
		direction(comparison, GP_JUDGED_P99) <= 0;
}

static void judge_gates(
	struct gp_comparison *comparison, const char *exceeded) {
	const char *cause = exceeded ? exceeded : comparison->fault_after;
	char *kept = list_gates(comparison, false);
	comparison->failed = cause != NULL;
	comparison->outcome = cause ? gp_format("Failed: %s.", cause)
				    : gp_format("Passed: %s.", kept);
	free(kept);
}

void gp_comparison_judge(struct gp_comparison *comparison) {
	char *worse = list_changes(comparison, 1);
	char *better = list_changes(comparison, -1);
	char *exceeded = list_gates(comparison, true);
	const char *fault = comparison->fault_after ? comparison->fault_after
						    : comparison->fault_before;
	if (comparison->froze) {
		conclude(comparison, GP_CONCLUSION_SLOWER, fault, better);
	} else if (worse && (exceeded || !only_stands_out_more(comparison))) {
		conclude(comparison, GP_CONCLUSION_SLOWER, worse, better);
	} else if (exceeded) {
		comparison->summary_has_outcome = true;
		conclude(comparison, GP_CONCLUSION_SLOWER, exceeded, better);
	} else if (fault) {
		conclude(comparison, GP_CONCLUSION_UNCLEAR, fault, NULL);
	} else if (better) {
		conclude(comparison,
			worse ? GP_CONCLUSION_UNCLEAR : GP_CONCLUSION_FASTER,
			better, worse);
	} else {
		judge_noise(comparison);
	}
	if (comparison->gate_count > 0) {
		judge_gates(comparison, exceeded);
	}
	free(worse);
	free(better);
	free(exceeded);
}
