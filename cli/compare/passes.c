#include <stdlib.h>
#include <string.h>

#include "cli/common/figure.h"
#include "cli/common/memory.h"
#include "cli/compare/comparison.h"
#include "counters/pass_group.h"

#define SHOWN_OF_A_KIND 3

/* A change is worth a word from these shares of the pass, and of all passes. */
#define LEAST_OWN_SHARE 0.1
#define LEAST_SHARE 0.02

/* That any pass of equal runs is called changed. */
#define RISK 0.05
#define RUN_NOISE 0.02

/* One that is in fewer frames than this may be missing by chance. */
#define LEAST_PRESENCE 0.25

/* The passes of all runs in one order, and what each run has of each. */
struct lineup {
	size_t run_count, before_count;
	struct place {
		const struct gp_run_pass *first;
		const struct gp_run_pass **in_run; /* NULL where it has none */
	} *places;
	size_t count;
};

/* A label outlasts the renumbering that a missing pass causes. */
static bool is_same_pass(
	const struct gp_run_pass *a, const struct gp_run_pass *b) {
	return strcmp(a->pass.label, b->pass.label) == 0 &&
		gp_pass_names_share_shape(a->name, b->name);
}

/* The first like one from `next` on that this run has not filled, or before. */
static size_t find_place(const struct lineup *lineup, size_t run,
	const struct gp_run_pass *pass, size_t next) {
	for (size_t i = 0; i < lineup->count; i++) {
		size_t at = (next + i) % lineup->count;
		const struct place *place = &lineup->places[at];
		if (!place->in_run[run] && is_same_pass(place->first, pass)) {
			return at;
		}
	}
	return SIZE_MAX;
}

static void line_up(
	struct lineup *lineup, size_t run, const struct gp_run_passes *passes) {
	lineup->places = gp_resize(lineup->places,
		lineup->count + passes->count, sizeof(*lineup->places));
	size_t next = 0;
	for (size_t i = 0; i < passes->count; i++) {
		const struct gp_run_pass *pass = &passes->items[i];
		size_t at = find_place(lineup, run, pass, next);
		if (at == SIZE_MAX) {
			at = next;
			memmove(&lineup->places[at + 1], &lineup->places[at],
				(lineup->count - at) * sizeof(*lineup->places));
			lineup->places[at] = (struct place){
				.first = pass,
				.in_run = gp_alloc(
					lineup->run_count, sizeof(pass)),
			};
			lineup->count++;
		}
		lineup->places[at].in_run[run] = pass;
		next = at + 1;
	}
}

static double presence_in_run(
	const struct place *places, size_t count, size_t run) {
	double most = 0;
	for (size_t i = 0; i < count; i++) {
		const struct gp_run_pass *pass = places[i].in_run[run];
		most = pass ? fmax(most, pass->presence) : most;
	}
	return most;
}

/*
 * The cost in a frame that has the group, so that a longer stay in a menu
 * changes nothing. Passes side by side slow down together, so their deviations
 * add up.
 */
static struct gp_estimate sum_in_run(const struct place *places, size_t count,
	size_t run, double *side_presence) {
	struct gp_estimate sum = {.freedom = INFINITY};
	double deviation = 0, presence = presence_in_run(places, count, run);
	for (size_t i = 0; i < count; i++) {
		const struct gp_run_pass *pass = places[i].in_run[run];
		if (pass) {
			double weight = pass->presence / presence;
			sum.value += weight * fmax(pass->cost.value, 0);
			deviation += weight * sqrt(pass->cost.variance);
			sum.freedom = fmin(sum.freedom, pass->cost.freedom);
		}
	}
	sum.variance = deviation * deviation;
	*side_presence = fmax(*side_presence, presence);
	return sum;
}

static struct gp_compared_pass compare_group(const struct lineup *lineup,
	size_t first, const struct gp_pass_group *group) {
	struct gp_estimate *sums = gp_alloc(lineup->run_count, sizeof(*sums));
	size_t before = lineup->before_count;
	double presence_before = 0, presence_after = 0;
	for (size_t run = 0; run < lineup->run_count; run++) {
		sums[run] = sum_in_run(&lineup->places[first], group->count,
			run, run < before ? &presence_before : &presence_after);
	}
	struct gp_compared_pass pass = {
		.title = gp_format("%s", group->title),
		.change = gp_change_of(
			(struct gp_sample){.runs = sums, .count = before},
			(struct gp_sample){.runs = sums + before,
				.count = lineup->run_count - before},
			(struct gp_standard){
				.risk = RISK / (double)lineup->count,
				.least_share = LEAST_OWN_SHARE,
				.run_noise = RUN_NOISE,
			}),
	};
	if (presence_before == 0 && presence_after >= LEAST_PRESENCE) {
		pass.fate = GP_PASS_APPEARED;
	} else if (presence_after == 0 && presence_before >= LEAST_PRESENCE) {
		pass.fate = GP_PASS_WENT;
	} else if (pass.change.significant) {
		pass.fate = pass.change.after > pass.change.before
			? GP_PASS_GREW
			: GP_PASS_SHRANK;
	}
	free(sums);
	return pass;
}

static void compare_groups(
	struct gp_compared_passes *compared, const struct lineup *lineup) {
	struct gp_pass_result *results =
		gp_alloc(lineup->count, sizeof(*results));
	for (size_t i = 0; i < lineup->count; i++) {
		const struct gp_run_pass *pass = lineup->places[i].first;
		results[i].pass = &pass->pass;
		memcpy(results[i].name, pass->name, sizeof(pass->name));
	}
	compared->items = gp_alloc(lineup->count, sizeof(*compared->items));
	for (size_t i = 0; i < lineup->count;) {
		struct gp_pass_group group =
			gp_pass_group_at(results + i, lineup->count - i);
		compared->items[compared->count++] =
			compare_group(lineup, i, &group);
		i += group.count;
	}
	free(results);
}

static char *describe(const struct gp_compared_pass *pass, const char *unit) {
	struct gp_figure before = gp_figure_of(pass->change.before);
	struct gp_figure after = gp_figure_of(pass->change.after);
	if (pass->fate == GP_PASS_APPEARED) {
		return gp_format("New pass: %s, which takes %s %s a frame.",
			pass->title, after.text, unit);
	}
	if (pass->fate == GP_PASS_WENT) {
		return gp_format("Pass gone: %s, which took %s %s a frame.",
			pass->title, before.text, unit);
	}
	return gp_format("Pass %s: %s, from %s to %s %s a frame.",
		gp_pass_fate_name(pass->fate), pass->title, before.text,
		after.text, unit);
}

/* Those that came or went, or else those that changed. The largest go first. */
static void add_largest(struct gp_comparison *comparison, bool came_or_went) {
	const struct gp_compared_passes *passes = &comparison->passes;
	double *weights = gp_alloc(passes->count, sizeof(*weights));
	double total = 0;
	for (size_t i = 0; i < passes->count; i++) {
		total += passes->items[i].change.before;
	}
	for (size_t i = 0; i < passes->count; i++) {
		const struct gp_compared_pass *pass = &passes->items[i];
		double amount = fabs(pass->change.after - pass->change.before);
		bool counts = came_or_went
			? pass->fate >= GP_PASS_APPEARED
			: (pass->fate == GP_PASS_GREW ||
				  pass->fate == GP_PASS_SHRANK) &&
				amount >= LEAST_SHARE * total;
		weights[i] = counts ? amount : -1;
	}
	for (int shown = 0; shown < SHOWN_OF_A_KIND && passes->count > 0;
		shown++) {
		size_t largest = 0;
		for (size_t i = 1; i < passes->count; i++) {
			largest = weights[i] > weights[largest] ? i : largest;
		}
		if (weights[largest] >= 0) {
			gp_sentences_add(&comparison->why,
				describe(
					&passes->items[largest], passes->unit));
			weights[largest] = -1;
		}
	}
	free(weights);
}

void gp_comparison_add_passes(struct gp_comparison *comparison) {
	const struct gp_run_passes *first = &comparison->before.runs[0].passes;
	struct lineup lineup = {
		.before_count = comparison->before.run_count,
		.run_count = comparison->before.run_count +
			comparison->after.run_count,
	};
	for (size_t run = 0; run < lineup.run_count; run++) {
		const char *column =
			gp_comparison_run(comparison, run)->passes.column;
		if (!column || strcmp(column, first->column) != 0) {
			return;
		}
	}
	for (size_t run = 0; run < lineup.run_count; run++) {
		line_up(&lineup, run,
			&gp_comparison_run(comparison, run)->passes);
	}
	comparison->passes.unit = first->is_time ? "ms" : "cycles";
	compare_groups(&comparison->passes, &lineup);
	for (size_t i = 0; i < lineup.count; i++) {
		free(lineup.places[i].in_run);
	}
	free(lineup.places);
	add_largest(comparison, true);
	add_largest(comparison, false);
}

void gp_compared_passes_finish(struct gp_compared_passes *passes) {
	for (size_t i = 0; i < passes->count; i++) {
		free(passes->items[i].title);
	}
	free(passes->items);
}

const char *gp_pass_fate_name(enum gp_pass_fate fate) {
	static const char *const names[] = {
		[GP_PASS_SAME] = "same",
		[GP_PASS_GREW] = "grew",
		[GP_PASS_SHRANK] = "shrank",
		[GP_PASS_APPEARED] = "appeared",
		[GP_PASS_WENT] = "went",
	};
	return names[fate];
}
