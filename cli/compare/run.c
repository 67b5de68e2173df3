#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/account.h"
#include "cli/common/episodes/find.h"
#include "cli/common/memory.h"
#include "cli/compare/run.h"
#include "counters/name.h"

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

static void read_without_loading(const struct gp_span *span, size_t column,
	const struct gp_episodes *episodes, double *values) {
	gp_column_read(&span->capture->columns[column], span->first,
		span->count, values);
	gp_episodes_blank_loading(episodes, 0, span->count, values);
}

static void estimate_columns(struct gp_run *run, const struct gp_span *span,
	const struct gp_episodes *episodes) {
	const struct gp_capture *capture = span->capture;
	double *values = gp_alloc(span->count, sizeof(*values));
	memcpy(values, gp_span_frame_ms(span), span->count * sizeof(*values));
	run->times = gp_frame_times_of(values, span->count);
	read_without_loading(span, GP_COLUMN_FRAME_MS, episodes, values);
	run->judged[GP_JUDGED_P50] =
		gp_estimate_percentile(values, span->count, 50);
	run->judged[GP_JUDGED_MEAN] = gp_estimate_mean(values, span->count);
	run->judged[GP_JUDGED_P99] =
		gp_estimate_percentile(values, span->count, 99);
	run->longest_ms = gp_range_of(values, span->count).max;

	run->columns = gp_alloc(capture->column_count, sizeof(*run->columns));
	for (size_t i = GP_FIRST_COUNTER; i < capture->column_count; i++) {
		const struct gp_capture_column *column = &capture->columns[i];
		read_without_loading(span, i, episodes, values);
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

static void take_account(struct gp_run *run, const struct gp_account *account) {
	const struct gp_episodes *episodes = &account->episodes;
	run->loading_frames = account->frames - account->play.frames;
	run->loading_s =
		gp_episode_list_duration_s(&episodes->of[GP_EPISODE_LOADING]);
	run->hitch_count = account->hitch_count + account->loading_hitch_count;
	run->judged[GP_JUDGED_HITCHES].value =
		run->sampled ? NAN : (double)account->hitch_count;
	memcpy(run->causes, account->caused, sizeof(run->causes));
	run->budget = account->play;
	const struct gp_episode *unended = gp_episodes_unended(episodes);
	run->unended_s = unended ? unended->duration_s : 0;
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
		.frame_ms = gp_estimate_mean(frame_ms, span->count),
		.passes = gp_run_passes_of(span),
		.reached_frames = reached.count,
		.reached_s = gp_span_duration_s(&reached),
	};
	take_conditions(run, span);
	struct gp_account account = {.episodes = gp_span_find_episodes(span)};
	estimate_columns(run, span, &account.episodes);
	free(gp_account_add(&account, span).hitches);
	gp_account_end(&account, span, run->times.p50);
	take_account(run, &account);
	gp_episodes_finish(&account.episodes);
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
