#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "counters/hitch/hitch.h"
#include "counters/util/array.h"

#define WINDOW (2 * GP_HITCH_REACH + 1)

/* A hitch outlasts the usual frame by both of these too. */
#define LEAST_EXCESS_SHARE 0.5
#define LEAST_EXCESS_SPREADS 4.0

/* A part is named if it has this share of the time lost. */
#define NAMED_SHARE 0.1
/* On a crowded machine long work queues for a core, and is still the cause. */
#define CORE_WEIGHT 0.2

/* The frames from `first` up to `end`, counted as they were added. */
struct window {
	const struct gp_hitch_finder *finder;
	uint64_t first;
	uint64_t end;
};

static const struct gp_recent_frame *frame_at(
	const struct gp_hitch_finder *finder, uint64_t index) {
	return &finder->recent[index % GP_LENGTH(finder->recent)];
}

/* Centred on the frame, but slid inwards at either end of the capture. */
static struct window window_around(
	const struct gp_hitch_finder *finder, uint64_t index) {
	uint64_t end = index + GP_HITCH_REACH + 1;
	end = end < WINDOW ? WINDOW : end;
	end = end > finder->added ? finder->added : end;
	return (struct window){finder, end > WINDOW ? end - WINDOW : 0, end};
}

/* Sorts a part's times, or for GP_PART_COUNT the frames'. Returns how many. */
static size_t sort_times(
	const struct window *window, enum gp_part part, double sorted[WINDOW]) {
	size_t count = 0;
	for (uint64_t i = window->first; i < window->end; i++) {
		const struct gp_recent_frame *frame =
			frame_at(window->finder, i);
		if (isnan(frame->frame_ms)) {
			continue;
		}
		double value = part < GP_PART_COUNT ? frame->budget.ms[part]
						    : frame->frame_ms;
		size_t place = count++;
		for (; place > 0 && sorted[place - 1] > value; place--) {
			sorted[place] = sorted[place - 1];
		}
		sorted[place] = value;
	}
	return count;
}

static double median(const struct window *window, enum gp_part part) {
	double sorted[WINDOW];
	size_t count = sort_times(window, part, sorted);
	return count > 0 ? sorted[(count - 1) / 2] : NAN;
}

/* The longest usual frame beside which `frame_ms` could be a hitch. */
static double longest_usual_ms(double frame_ms) {
	double by_time = frame_ms - GP_LEAST_HITCH_MS;
	double by_share = frame_ms * (1 / (1 + LEAST_EXCESS_SHARE));
	return by_time < by_share ? by_time : by_share;
}

/* Settles an ordinary frame without sorting: half the window is as slow. */
static bool is_ordinary(const struct window *window, double bound_ms) {
	unsigned slower = 0;
	for (uint64_t i = window->first; i < window->end; i++) {
		slower += frame_at(window->finder, i)->frame_ms > bound_ms;
		if (slower > GP_HITCH_REACH) {
			return true;
		}
	}
	return false;
}

static bool is_hitch(const struct window *window, double frame_ms) {
	double bound_ms = longest_usual_ms(frame_ms);
	if (!(bound_ms > 0) || is_ordinary(window, bound_ms)) {
		return false;
	}
	double sorted[WINDOW];
	size_t last = sort_times(window, GP_PART_COUNT, sorted) - 1;
	double usual_ms = sorted[last / 2];
	/* The middle third, which a run of hitches does not reach. */
	double spread_ms = sorted[last * 2 / 3] - sorted[last / 3];
	return usual_ms <= bound_ms &&
		frame_ms - usual_ms >= LEAST_EXCESS_SPREADS * spread_ms;
}

/* A wait that shrank, as for vsync, hid some of what the others grew by. */
static void find_excesses(const struct window *window,
	const struct gp_budget *budget, struct gp_hitch *hitch) {
	double grown_ms = 0, lost_ms = hitch->frame_ms - hitch->usual_ms;
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		double ms = budget->ms[part] > 0
			? budget->ms[part] - median(window, part)
			: 0;
		hitch->excess_ms[part] = ms > 0 ? ms : 0;
		grown_ms += hitch->excess_ms[part];
	}
	if (!(grown_ms > 0)) {
		hitch->excess_ms[GP_PART_UNKNOWN] = lost_ms;
		return;
	}
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		hitch->excess_ms[part] *= lost_ms / grown_ms;
	}
}

static void rank_parts(struct gp_hitch *hitch) {
	double weights[GP_PART_COUNT];
	memcpy(weights, hitch->excess_ms, sizeof(weights));
	if (hitch->frame_ms - hitch->usual_ms - weights[GP_PART_CORE] >=
		GP_LEAST_HITCH_MS) {
		weights[GP_PART_CORE] *= CORE_WEIGHT;
	}
	double least_ms = NAMED_SHARE * (hitch->frame_ms - hitch->usual_ms);
	for (size_t rank = 0;
		rank < GP_PART_COUNT && hitch->part_count < GP_HITCH_PARTS;
		rank++) {
		enum gp_part top = 0;
		for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
			top = weights[part] > weights[top] ? part : top;
		}
		weights[top] = -1;
		if (rank == 0 || hitch->excess_ms[top] >= least_ms) {
			hitch->parts[hitch->part_count++] = top;
		}
	}
	hitch->cause = gp_part_cause(hitch->parts[0]);
}

/* Figures are printed whole, so that no locale has a say in them. */
static void write_evidence(
	const struct gp_recent_frame *frame, struct gp_hitch *hitch) {
	for (size_t i = 0; i < hitch->part_count; i++) {
		enum gp_part part = hitch->parts[i];
		char note[40] = "";
		if (part == GP_PART_GPU && frame->budget.gpu_frame != 0) {
			snprintf(note, sizeof(note),
				" to finish frame %" PRIu64,
				frame->budget.gpu_frame);
		} else if (part == GP_PART_SLEEP && frame->read_disk) {
			snprintf(note, sizeof(note), " with major page faults");
		}
		size_t length = strlen(hitch->evidence);
		snprintf(hitch->evidence + length,
			sizeof(hitch->evidence) - length, "%s%.0f ms %s%s",
			i > 0 ? ", " : "", hitch->excess_ms[part],
			gp_part_words(part), note);
	}
}

static void describe(
	const struct window *window, uint64_t index, struct gp_hitch *hitch) {
	const struct gp_recent_frame *frame = frame_at(window->finder, index);
	*hitch = (struct gp_hitch){
		.index = index,
		.frame = frame->frame,
		.gpu_frame = frame->budget.gpu_frame,
		.frame_ms = frame->frame_ms,
		.usual_ms = median(window, GP_PART_COUNT),
	};
	find_excesses(window, &frame->budget, hitch);
	rank_parts(hitch);
	write_evidence(frame, hitch);
}

const struct gp_budget *gp_hitch_finder_add(
	struct gp_hitch_finder *finder, const struct gp_facts *facts) {
	struct gp_recent_frame *frame =
		&finder->recent[finder->added++ % GP_LENGTH(finder->recent)];
	frame->frame = facts->frame;
	frame->frame_ms = facts->values[GP_FACT_FRAME_MS];
	frame->read_disk = facts->values[GP_FACT_MAJOR_FAULTS] > 0;
	gp_frame_budget(&finder->history, facts, &frame->budget);
	return &frame->budget;
}

void gp_hitch_finder_end(struct gp_hitch_finder *finder) {
	finder->ended = true;
}

static bool can_judge(const struct gp_hitch_finder *finder) {
	if (finder->ended) {
		return finder->judged < finder->added;
	}
	return finder->added >= WINDOW &&
		finder->judged + GP_HITCH_REACH < finder->added;
}

bool gp_hitch_finder_next(
	struct gp_hitch_finder *finder, struct gp_hitch *hitch) {
	while (can_judge(finder)) {
		uint64_t index = finder->judged++;
		struct window window = window_around(finder, index);
		if (is_hitch(&window, frame_at(finder, index)->frame_ms)) {
			describe(&window, index, hitch);
			return true;
		}
	}
	return false;
}
