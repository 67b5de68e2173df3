#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/memory.h"
#include "cli/compare/comparison.h"

/* A freeze that ended is a fault if it dwarfs the other side's longest. */
#define FREEZE_FACTOR 2

/* In both frames and seconds, since speed alone changes only one of them. */
#define SHORT_SHARE (2.0 / 3)

static const char *const condition_names[GP_CONDITION_COUNT] = {
	[GP_CONDITION_PROGRAM] = "the program",
	[GP_CONDITION_GPU] = "the GPU",
	[GP_CONDITION_DRIVER] = "the driver",
	[GP_CONDITION_API] = "the API",
	[GP_CONDITION_CPU] = "the CPU",
	[GP_CONDITION_SYSTEM] = "the system",
	[GP_CONDITION_KERNEL] = "the kernel",
	[GP_CONDITION_WINDOW] = "the window's size",
	[GP_CONDITION_TOOL] = "the logging tool",
	[GP_CONDITION_COUNTERS] = "the choice of counters",
	[GP_CONDITION_SYNC] = "the sync setting",
	[GP_CONDITION_OVERLAY] = "the overlay setting",
	[GP_CONDITION_MONITORS] = "the use of GPU performance monitors",
};

struct view {
	const char *when; /* "before" or "after" */
	const struct gp_side *side, *other;
};

static char *name_run(const struct view *view, size_t index) {
	const char *file = basename(view->side->runs[index].path);
	return view->side->run_count == 1
		? gp_format("the run %s (%s)", view->when, file)
		: gp_format("run %zu %s (%s)", index + 1, view->when, file);
}

static void compare_condition(struct gp_comparison *comparison,
	const struct view views[2], enum gp_condition condition) {
	const char *first = NULL, *first_when = NULL;
	for (const struct view *view = views; view < views + 2; view++) {
		for (size_t i = 0; i < view->side->run_count; i++) {
			const char *value =
				view->side->runs[i].conditions[condition];
			if (value && !first) {
				first = value;
				first_when = view->when;
			} else if (value && strcmp(value, first) != 0) {
				gp_sentences_add(&comparison->warnings,
					gp_format(
						"%s differs: '%s' %s, '%s' %s%s",
						condition_names[condition],
						first, first_when, value,
						first_when == view->when
							? "in another run "
							: "",
						view->when));
				return;
			}
		}
	}
}

static bool any_has(const struct view views[2], const char *meaning) {
	for (const struct view *view = views; view < views + 2; view++) {
		for (size_t i = 0; i < view->side->run_count; i++) {
			if (gp_run_find(&view->side->runs[i], meaning)) {
				return true;
			}
		}
	}
	return false;
}

static void compare_gpu_times(
	struct gp_comparison *comparison, const struct view views[2]) {
	for (size_t i = 0; i < comparison->counter_count; i++) {
		if (strcmp(comparison->counters[i].name, "gpu_ms") == 0) {
			return;
		}
	}
	if (any_has(views, "gpu_ms") && any_has(views, GP_GPU_SPAN_COLUMN)) {
		gp_sentences_add(&comparison->warnings,
			gp_format(
				"gpu_ms is not compared: in capture format 1 it includes idle time, and in later ones it does not"));
	}
}

static const struct gp_run *find_longer(
	const struct gp_side *side, const struct gp_run *run) {
	for (size_t i = 0; i < side->run_count; i++) {
		const struct gp_run *other = &side->runs[i];
		bool fewer = (double)run->reached_frames <
			SHORT_SHARE * (double)other->reached_frames;
		if (fewer && run->reached_s < SHORT_SHARE * other->reached_s) {
			return other;
		}
	}
	return NULL;
}

static bool froze(const struct gp_run *run, const struct gp_side *other) {
	bool dwarfs = run->longest_ms >= GP_FREEZE_MS;
	for (size_t i = 0; i < other->run_count; i++) {
		dwarfs &= run->longest_ms >
			FREEZE_FACTOR * other->runs[i].longest_ms;
	}
	return dwarfs || run->unended_s > 0;
}

/* A benchmark that is always ended by a signal leaves no log finished. */
static bool any_finished(const struct gp_side *side) {
	for (size_t i = 0; i < side->run_count; i++) {
		if (!side->runs[i].unfinished) {
			return true;
		}
	}
	return false;
}

/* NULL if it has none. */
static char *find_fault(
	const struct view *view, size_t index, const char *name) {
	const struct gp_run *run = &view->side->runs[index];
	if (run->unended_s > 0) {
		return gp_format(
			"%s froze, in a frame that had not ended after %.1f s",
			name, run->unended_s);
	}
	if (froze(run, view->other)) {
		return gp_format(
			"%s froze for %.1f s", name, run->longest_ms / 1e3);
	}
	const struct gp_run *longer = find_longer(view->other, run);
	longer = longer ? longer : find_longer(view->side, run);
	if (longer) {
		return gp_format(
			"%s is much shorter than another, %.1f s against %.1f s, so it may have crashed or hung",
			name, run->reached_s, longer->reached_s);
	}
	if (run->unfinished && any_finished(view->other)) {
		return gp_format(
			"%s crashed, was killed, or is still going", name);
	}
	return NULL;
}

static double longest_loading_s(const struct gp_side *side) {
	double longest_s = 0;
	for (size_t i = 0; i < side->run_count; i++) {
		longest_s = fmax(longest_s, side->runs[i].loading_s);
	}
	return longest_s;
}

static void warn_of_run(struct gp_sentences *warnings, const struct view *view,
	const struct gp_run *run, const char *name) {
	if (run->cut_short) {
		gp_sentences_add(warnings,
			gp_format("the log of %s was cut short: it %s", name,
				run->cut_short));
	}
	if (run->dropped_rows > 0) {
		gp_sentences_add(warnings,
			gp_format("%s lacks %" PRIu64
				  " rows that were dropped while logging",
				name, run->dropped_rows));
	}
	if (run->sampled) {
		gp_sentences_add(warnings,
			gp_format(
				"%s holds samples, not every frame, so hitches are not compared",
				name));
	}
	double other_s = longest_loading_s(view->other);
	if (run->loading_s > FREEZE_FACTOR * other_s &&
		run->loading_s > other_s + GP_FREEZE_MS / 1e3) {
		gp_sentences_add(warnings,
			gp_format(
				"%s loaded or froze for %.1f s at its start, against %.1f s",
				name, run->loading_s, other_s));
	}
}

/* Returns the first fault, or NULL. */
static char *check_side(
	struct gp_comparison *comparison, const struct view *view) {
	char *first_fault = NULL;
	for (size_t i = 0; i < view->side->run_count; i++) {
		const struct gp_run *run = &view->side->runs[i];
		char *name = name_run(view, i);
		char *fault = find_fault(view, i, name);
		if (fault && !first_fault) {
			first_fault = gp_format("%s", fault);
			comparison->froze = view->side == &comparison->after &&
				froze(run, view->other);
		}
		if (fault) {
			gp_sentences_add(&comparison->warnings, fault);
		}
		warn_of_run(&comparison->warnings, view, run, name);
		free(name);
	}
	return first_fault;
}

void gp_comparison_check_runs(struct gp_comparison *comparison) {
	const struct view views[2] = {
		{.when = "before",
			.side = &comparison->before,
			.other = &comparison->after},
		{.when = "after",
			.side = &comparison->after,
			.other = &comparison->before},
	};
	for (enum gp_condition each = 0; each < GP_CONDITION_COUNT; each++) {
		compare_condition(comparison, views, each);
	}
	compare_gpu_times(comparison, views);
	comparison->fault_before = check_side(comparison, &views[0]);
	comparison->fault_after = check_side(comparison, &views[1]);
}
