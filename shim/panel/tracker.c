#include <math.h>
#include <stdio.h>
#include <string.h>

#include "counters/hitch/low.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "counters/util/text.h"
#include "shim/panel/tracker.h"

#define REFRESH_NS (400 * GP_NS_PER_MS)
#define STALE_NS (5 * GP_NS_PER_S)

/* So that a hitch stays in the graph for seconds, at any frame rate. */
#define COLUMN_MS 45.0

/* The graph's top is kept between these multiples of the usual frame. */
#define LEAST_HEADROOM 1.5
#define MOST_HEADROOM 4.5

/* A slow call stands in for the evidence if it is this share of the loss. */
#define TELLING_SHARE 0.25

static void mean_add(struct gp_mean *mean, double value) {
	if (!isnan(value)) {
		mean->sum += value;
		mean->count++;
	}
}

static double mean_take(struct gp_mean *mean, int64_t now_ns) {
	if (mean->count > 0) {
		*mean = (struct gp_mean){
			.last = mean->sum / mean->count, .last_ns = now_ns};
	}
	return mean->last_ns != 0 && now_ns - mean->last_ns < STALE_NS
		? mean->last
		: NAN;
}

static double low_fps(const struct gp_tracker *tracker) {
	size_t count = tracker->timed_frames < GP_TRACKER_HISTORY
		? (size_t)tracker->timed_frames
		: GP_TRACKER_HISTORY;
	struct gp_time_count slowest[GP_TRACKER_HISTORY / 100] = {0};
	for (size_t i = 0; i < count; i++) {
		struct gp_time_count frame = {tracker->history[i], 1};
		size_t place = GP_LENGTH(slowest) - 1;
		if (i > place && frame.ms <= slowest[place].ms) {
			continue;
		}
		for (; place > 0 && slowest[place - 1].ms <= frame.ms;
			place--) {
			slowest[place] = slowest[place - 1];
		}
		slowest[place] = frame;
	}
	return gp_low_fps(slowest, count, 100);
}

static enum gp_limit take_limit(struct gp_tracker *tracker) {
	enum gp_limit most = GP_LIMIT_UNKNOWN;
	for (enum gp_limit limit = 0; limit < GP_LIMIT_COUNT; limit++) {
		if (tracker->limited_ms[limit] > tracker->limited_ms[most]) {
			most = limit;
		}
	}
	memset(tracker->limited_ms, 0, sizeof(tracker->limited_ms));
	return most;
}

static double graph_top_ms(const struct gp_figures *figures) {
	static const double tops[] = {
		1, 2, 5, 10, 20, 40, 60, 100, 200, 400, 1000, 2000, 5000};
	double sum = 0;
	unsigned count = 0;
	for (size_t i = 0; i < GP_GRAPH_COLUMNS; i++) {
		const struct gp_graph_column *column = &figures->graph[i];
		if (column->frame_ms > 0 && column->hitch_colour == 0) {
			sum += column->frame_ms;
			count++;
		}
	}
	double usual_ms = count > 0 ? sum / count : figures->readings.frame_ms;
	double top_ms = figures->readings.graph_top_ms;
	if (top_ms >= LEAST_HEADROOM * usual_ms &&
		top_ms <= MOST_HEADROOM * usual_ms) {
		return top_ms;
	}
	size_t i = 0;
	while (i + 1 < GP_LENGTH(tops) && tops[i] < LEAST_HEADROOM * usual_ms) {
		i++;
	}
	return tops[i];
}

static void refresh(
	struct gp_tracker *tracker, int64_t now_ns, size_t row_count) {
	struct gp_readings *readings = &tracker->figures.readings;
	readings->version++;
	readings->frame_ms = mean_take(&tracker->frame_ms, now_ns);
	readings->cpu_ms = mean_take(&tracker->cpu_ms, now_ns);
	readings->gpu_ms = mean_take(&tracker->gpu_ms, now_ns);
	readings->gpu_busy_ms = mean_take(&tracker->gpu_busy_ms, now_ns);
	readings->fps = 1000 / readings->frame_ms;
	readings->low_fps = low_fps(tracker);
	readings->limit = take_limit(tracker);
	readings->graph_top_ms = graph_top_ms(&tracker->figures);
	readings->hitch_age_s = gp_ns_to_ms(now_ns - tracker->hitch_ns) / 1000;
	for (size_t i = 0; i < row_count; i++) {
		readings->rows[i] = mean_take(&tracker->rows[i], now_ns);
	}
	tracker->refreshed_ns = now_ns;
	tracker->figures.version++;
}

static void plot(struct gp_tracker *tracker, double frame_ms, double gpu_ms) {
	struct gp_graph_column *open = &tracker->open_column;
	if (frame_ms > open->frame_ms) {
		open->frame_ms = (float)frame_ms;
	}
	if (gpu_ms > open->gpu_ms) {
		open->gpu_ms = (float)gpu_ms;
	}
	tracker->open_ms += frame_ms;
	if (tracker->open_ms < COLUMN_MS) {
		return;
	}
	struct gp_graph_column *graph = tracker->figures.graph;
	memmove(graph, graph + 1, (GP_GRAPH_COLUMNS - 1) * sizeof(*graph));
	graph[GP_GRAPH_COLUMNS - 1] = *open;
	*open = (struct gp_graph_column){0};
	tracker->open_ms = 0;
	tracker->figures.closed_columns++;
	tracker->figures.version++;
}

static struct gp_unjudged_frame *unjudged(
	struct gp_tracker *tracker, uint64_t index) {
	return &tracker->unjudged[index % GP_LENGTH(tracker->unjudged)];
}

static struct gp_worst_call *worst_call(
	struct gp_tracker *tracker, uint64_t index) {
	return &tracker->worst_calls[index % GP_LENGTH(tracker->worst_calls)];
}

void gp_tracker_note_calls(struct gp_tracker *tracker,
	const struct gp_slow_call *calls, size_t count) {
	struct gp_call_culprit culprit;
	if (gp_call_culprits(calls, count, &culprit, 1) > 0) {
		struct gp_worst_call *worst =
			worst_call(tracker, tracker->finder.added);
		worst->index = tracker->finder.added;
		worst->ms = culprit.ms;
		worst->kind = culprit.longest->event.kind;
		gp_copy_plain(
			worst->text, sizeof(worst->text), culprit.text, -1);
	}
}

/* The time lost that a call of this kind has to explain. */
static double lost_ms(const struct gp_hitch *hitch, enum gp_event_kind kind) {
	bool compiles = kind == GP_EVENT_COMPILE || kind == GP_EVENT_LINK ||
		kind == GP_EVENT_FIRST_DRAW;
	enum gp_part main_part = hitch->parts[0];
	if ((compiles && main_part == GP_PART_SHADER) ||
		(kind == GP_EVENT_UPLOAD && main_part == GP_PART_UPLOAD)) {
		return hitch->excess_ms[main_part];
	}
	/* Any call is slow while its thread has no core. */
	return main_part == GP_PART_CORE ? INFINITY
					 : hitch->frame_ms - hitch->usual_ms;
}

static void name_object(struct gp_tracker *tracker, struct gp_hitch *hitch) {
	const struct gp_worst_call *worst = worst_call(tracker, hitch->index);
	if (worst->index == hitch->index && worst->ms > 0 &&
		worst->ms >= TELLING_SHARE * lost_ms(hitch, worst->kind)) {
		snprintf(hitch->evidence, sizeof(hitch->evidence), "%ld ms %s",
			(long)(worst->ms + 0.5), worst->text);
	}
}

static void note_hitch(
	struct gp_tracker *tracker, const struct gp_hitch *hitch) {
	struct gp_figures *figures = &tracker->figures;
	const struct gp_unjudged_frame *frame = unjudged(tracker, hitch->index);
	size_t age = (size_t)(tracker->figures.closed_columns - frame->column);
	struct gp_graph_column *column = age == 0
		? &tracker->open_column
		: &figures->graph[GP_GRAPH_COLUMNS - age];
	column->hitch_colour = gp_cause_colour(hitch->cause);
	figures->readings.hitch = *hitch;
	name_object(tracker, &figures->readings.hitch);
	figures->readings.hitch_count++;
	tracker->hitch_ns = frame->ended_ns;
}

void gp_tracker_add(struct gp_tracker *tracker, int64_t ended_ns,
	const struct gp_facts *facts, const double *rows, size_t row_count) {
	double frame_ms = facts->values[GP_FACT_FRAME_MS];
	*unjudged(tracker, tracker->finder.added) = (struct gp_unjudged_frame){
		tracker->figures.closed_columns, ended_ns};
	enum gp_limit limit =
		gp_hitch_finder_add(&tracker->finder, facts)->limit;
	for (struct gp_hitch hitch;
		gp_hitch_finder_next(&tracker->finder, &hitch);) {
		note_hitch(tracker, &hitch);
	}
	if (!(frame_ms > 0)) {
		return;
	}

	plot(tracker, frame_ms, facts->values[GP_FACT_GPU_MS]);
	tracker->history[tracker->timed_frames++ % GP_TRACKER_HISTORY] =
		(float)frame_ms;
	tracker->limited_ms[limit] += frame_ms;
	mean_add(&tracker->frame_ms, frame_ms);
	mean_add(&tracker->cpu_ms, facts->values[GP_FACT_CPU_MS]);
	mean_add(&tracker->gpu_ms, facts->values[GP_FACT_GPU_MS]);
	mean_add(&tracker->gpu_busy_ms, facts->values[GP_FACT_GPU_BUSY_MS]);
	for (size_t i = 0; i < row_count; i++) {
		mean_add(&tracker->rows[i], rows[i]);
	}
	if (ended_ns - tracker->refreshed_ns >= REFRESH_NS) {
		refresh(tracker, ended_ns, row_count);
	}
}
