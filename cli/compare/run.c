#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/hitches.h"
#include "cli/common/memory.h"
#include "cli/compare/run.h"
#include "counters/name.h"

/* A window loads until the last of its early frames that is this long. */
#define LOADING_MS 50
#define LOADING_MEDIANS 5
#define EARLY_SHARE 0.05
#define EARLY_FRAMES_LEAST 10
#define EARLY_FRAMES_MOST 300

static char *copy(const char *text) {
	return text ? gp_format("%s", text) : NULL;
}

static char *describe_switch(bool known, bool on) {
	return known ? copy(on ? "on" : "off") : NULL;
}

static void take_conditions(struct gp_run *run, const struct gp_span *span) {
	const struct gp_capture *capture = span->capture;
	char **conditions = run->conditions;
	conditions[GP_CONDITION_PROGRAM] = copy(gp_span_program(span));
	conditions[GP_CONDITION_GPU] = copy(capture->gpu);
	conditions[GP_CONDITION_DRIVER] = copy(capture->driver);
	conditions[GP_CONDITION_API] = copy(capture->api);
	conditions[GP_CONDITION_CPU] = copy(capture->cpu);
	conditions[GP_CONDITION_SYSTEM] = copy(capture->system);
	conditions[GP_CONDITION_KERNEL] = copy(capture->kernel);
	conditions[GP_CONDITION_TOOL] = copy(capture->format);
	conditions[GP_CONDITION_COUNTERS] = copy(capture->counters);
	conditions[GP_CONDITION_SYNC] =
		describe_switch(capture->format_version >= 1, capture->sync);
	conditions[GP_CONDITION_OVERLAY] =
		describe_switch(capture->format_version >= 2, capture->overlay);
	conditions[GP_CONDITION_MONITORS] = describe_switch(
		capture->format_version >= 1, capture->monitors);
	if (capture->width > 0) {
		conditions[GP_CONDITION_WINDOW] =
			gp_format("%" PRIu64 "x%" PRIu64, capture->width,
				capture->height);
	}
}

/* Marks the rows of loading frames. Free it. */
static bool *find_loading(struct gp_run *run, const struct gp_span *span) {
	const double *frame_ms = gp_span_frame_ms(span);
	double long_ms = fmax(LOADING_MS, LOADING_MEDIANS * run->times.p50);
	double early = fmin(EARLY_FRAMES_MOST,
		fmax(EARLY_FRAMES_LEAST,
			EARLY_SHARE * (double)span->surface->count));
	bool *loading = gp_alloc(span->count, sizeof(*loading));
	for (size_t row = 0; row < span->count; row++) {
		if (!(frame_ms[row] >= long_ms) ||
			gp_span_at(span, GP_COLUMN_FRAME, row) > early) {
			continue;
		}
		double surface = gp_span_at(span, GP_COLUMN_SURFACE, row);
		for (size_t back = row + 1; back-- > 0 && !loading[back] &&
			gp_span_at(span, GP_COLUMN_SURFACE, back) == surface;) {
			loading[back] = true;
			run->loading_frames += isnan(frame_ms[back]) ? 0 : 1;
			run->loading_s += fmax(frame_ms[back], 0) / 1e3;
		}
	}
	if (run->loading_frames == run->times.ms.count) {
		memset(loading, 0, span->count * sizeof(*loading));
		run->loading_frames = 0;
		run->loading_s = 0;
	}
	return loading;
}

static void read_without_loading(const struct gp_span *span, size_t column,
	const bool *loading, double *values) {
	gp_column_read(&span->capture->columns[column], span->first,
		span->count, values);
	for (size_t row = 0; row < span->count; row++) {
		values[row] = loading[row] ? NAN : values[row];
	}
}

static void estimate_columns(
	struct gp_run *run, const struct gp_span *span, const bool *loading) {
	const struct gp_capture *capture = span->capture;
	double *values = gp_alloc(span->count, sizeof(*values));
	read_without_loading(span, GP_COLUMN_FRAME_MS, loading, values);
	run->judged[GP_JUDGED_P50] =
		gp_estimate_percentile(values, span->count, 50);
	run->judged[GP_JUDGED_MEAN] = gp_estimate_mean(values, span->count);
	run->judged[GP_JUDGED_P99] =
		gp_estimate_percentile(values, span->count, 99);
	run->longest_ms = gp_range_of(values, span->count).max;

	run->columns = gp_alloc(capture->column_count, sizeof(*run->columns));
	for (size_t i = GP_FIRST_COUNTER; i < capture->column_count; i++) {
		const struct gp_capture_column *column = &capture->columns[i];
		read_without_loading(span, i, loading, values);
		struct gp_estimate mean = gp_estimate_mean(values, span->count);
		if (!isnan(mean.value)) {
			run->columns[run->column_count++] =
				(struct gp_run_column){
					.name = copy(column->name),
					.meaning = copy(gp_capture_meaning(
						capture, column)),
					.unit = copy(column->unit),
					.mean = mean,
				};
		}
	}
	free(values);
}

static void count_hitches(
	struct gp_run *run, const struct gp_span *span, const bool *loading) {
	struct gp_verdicts verdicts = gp_span_judge(span);
	double count = run->sampled ? NAN : 0;
	for (size_t i = 0; i < verdicts.hitch_count; i++) {
		if (!loading[verdicts.hitches[i].index]) {
			run->causes[verdicts.hitches[i].cause]++;
			count++;
		}
	}
	run->hitch_count = verdicts.hitch_count;
	run->judged[GP_JUDGED_HITCHES].value = count;
	free(verdicts.hitches);
}

static void take_outline(struct gp_run *run, const struct gp_span *span) {
	const double *time_s = gp_span_time_s(span);
	const double *frame_ms = gp_span_frame_ms(span);
	size_t stride = (span->count - 1) / GP_OUTLINE_POINTS + 1;
	double start_s = time_s[0] - fmax(frame_ms[0], 0) / 1e3;
	for (size_t first = 0; first < span->count; first += stride) {
		size_t count = span->count - first;
		count = count < stride ? count : stride;
		double longest_ms = gp_range_of(frame_ms + first, count).max;
		if (longest_ms > 0) {
			run->outline[run->outline_count++] =
				(struct gp_outline_point){
					.time_s =
						fmax(time_s[first + count - 1] -
								start_s,
							0),
					.frame_ms = longest_ms,
				};
		}
	}
}

void gp_run_init(struct gp_run *run, const struct gp_span *span) {
	const struct gp_capture *capture = span->capture;
	const double *frame_ms = gp_span_frame_ms(span);
	struct gp_span reached = *span;
	reached.first = span->surface->first;
	reached.count += span->first - reached.first;
	bool reaches_end = reached.count == span->surface->count;
	*run = (struct gp_run){
		.path = copy(capture->path),
		.surface = span->surface->id,
		.dropped_rows = capture->dropped_rows,
		.sampled = capture->sampled,
		.unfinished = capture->unfinished && reaches_end,
		.cut_short = copy(capture->cut_short),
		.frames = span->count,
		.duration_s = gp_span_duration_s(span),
		.times = gp_frame_times_of(frame_ms, span->count),
		.frame_ms = gp_estimate_mean(frame_ms, span->count),
		.passes = gp_run_passes_of(span),
		.reached_frames = reached.count,
		.reached_s = gp_span_duration_s(&reached),
	};
	take_conditions(run, span);
	bool *loading = find_loading(run, span);
	estimate_columns(run, span, loading);
	count_hitches(run, span, loading);
	free(loading);
	take_outline(run, span);
}

void gp_run_finish(struct gp_run *run) {
	for (size_t i = 0; i < GP_CONDITION_COUNT; i++) {
		free(run->conditions[i]);
	}
	for (size_t i = 0; i < run->column_count; i++) {
		free(run->columns[i].name);
		free(run->columns[i].meaning);
		free(run->columns[i].unit);
	}
	gp_run_passes_finish(&run->passes);
	free(run->columns);
	free(run->cut_short);
	free(run->path);
}

const struct gp_run_column *gp_run_find(
	const struct gp_run *run, const char *meaning) {
	for (size_t i = 0; i < run->column_count; i++) {
		if (gp_name_equals(run->columns[i].meaning, meaning)) {
			return &run->columns[i];
		}
	}
	return NULL;
}
