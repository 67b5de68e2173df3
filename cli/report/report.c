#include <stdlib.h>
#include <string.h>

#include "cli/common/episodes/find.h"
#include "cli/common/memory.h"
#include "cli/report/report.h"

/* A weaker correlation than this explains under a tenth of the variance. */
#define LEAST_CORRELATION 0.3

static int compare_hitches(const void *left, const void *right) {
	const struct gp_hitch *a = *(const struct gp_hitch *const *)left;
	const struct gp_hitch *b = *(const struct gp_hitch *const *)right;
	if (a->frame_ms != b->frame_ms) {
		return a->frame_ms > b->frame_ms ? -1 : 1;
	}
	return a->index < b->index ? -1 : 1;
}

static void rank_hitches(struct gp_report *report) {
	size_t count = report->verdicts.hitch_count;
	const struct gp_hitch **ranked = gp_alloc(count, sizeof(*ranked));
	size_t in_play = 0, in_loading = count;
	for (size_t i = 0; i < count; i++) {
		const struct gp_hitch *hitch = &report->verdicts.hitches[i];
		bool loading = gp_episodes_loading_at(
			&report->account.episodes, hitch->index);
		ranked[loading ? --in_loading : in_play++] = hitch;
	}
	qsort(ranked, in_play, sizeof(*ranked), compare_hitches);
	qsort(ranked + in_play, count - in_play, sizeof(*ranked),
		compare_hitches);
	report->longest_hitches = ranked;
}

/* Keeps the strongest few, in order. */
static void offer_mover(
	struct gp_report *report, const struct gp_counter_summary *counter) {
	double strength = fabs(counter->correlation);
	if (!(strength >= LEAST_CORRELATION)) {
		return;
	}
	size_t place = 0;
	while (place < report->mover_count &&
		fabs(report->movers[place].counter->correlation) >= strength) {
		place++;
	}
	if (place == GP_MOVERS_MAX) {
		return;
	}
	report->mover_count += report->mover_count < GP_MOVERS_MAX;
	struct gp_mover *mover = &report->movers[place];
	memmove(mover + 1, mover,
		(report->mover_count - 1 - place) * sizeof(*mover));
	mover->counter = counter;
}

static void split_by_slowness(
	const struct gp_report *report, struct gp_mover *mover) {
	const struct gp_span *span = &report->span;
	const double *frame_ms = gp_span_frame_ms(span);
	double *values = gp_column_copy(
		mover->counter->column, span->first, span->count);
	double sums[2] = {0}, counts[2] = {0};
	for (size_t row = 0; row < span->count; row++) {
		if (isnan(values[row]) || isnan(frame_ms[row])) {
			continue;
		}
		/* In a steady game, nearly every frame ties with p95. */
		bool slow = frame_ms[row] >= report->times.p95 &&
			frame_ms[row] > report->times.p50;
		sums[slow] += values[row];
		counts[slow]++;
	}
	mover->other_mean = sums[false] / counts[false];
	mover->slow_mean = sums[true] / counts[true];
	free(values);
}

void gp_report_summarise_counters(struct gp_report *report) {
	const struct gp_span *span = &report->span;
	const double *frame_ms = gp_span_frame_ms(span);
	report->counter_count = span->capture->column_count - GP_FIRST_COUNTER;
	report->counters =
		gp_alloc(report->counter_count, sizeof(*report->counters));
	double *values = gp_alloc(span->count, sizeof(*values));
	for (size_t i = 0; i < report->counter_count; i++) {
		const struct gp_capture_column *column =
			&span->capture->columns[GP_FIRST_COUNTER + i];
		gp_column_read(column, span->first, span->count, values);
		report->counters[i] = (struct gp_counter_summary){
			.column = column,
			.range = gp_range_of(values, span->count),
			.correlation =
				gp_correlation(frame_ms, values, span->count),
		};
		offer_mover(report, &report->counters[i]);
	}
	free(values);
	for (size_t i = 0; i < report->mover_count; i++) {
		split_by_slowness(report, &report->movers[i]);
	}
}

static void take_frame_times(struct gp_report *report) {
	const struct gp_span *span = &report->span;
	const struct gp_episodes *episodes = &report->account.episodes;
	size_t size = span->count * sizeof(double);
	double *frame_ms = gp_resize(NULL, span->count, sizeof(*frame_ms));
	memcpy(frame_ms, gp_span_frame_ms(span), size);
	report->times = gp_frame_times_of(frame_ms, span->count);
	report->play_times = report->times;
	if (episodes->of[GP_EPISODE_LOADING].count > 0) {
		memcpy(frame_ms, gp_span_frame_ms(span), size);
		gp_episodes_blank_loading(episodes, 0, span->count, frame_ms);
		report->play_times = gp_frame_times_of(frame_ms, span->count);
	}
	free(frame_ms);
}

void gp_report_init(struct gp_report *report, const struct gp_span *span) {
	const double *time_s = gp_span_time_s(span);
	*report = (struct gp_report){
		.span = *span,
		.from_s = time_s[0],
		.until_s = time_s[span->count - 1],
		.account = {.episodes = gp_span_find_episodes(span)},
		.duration_s = gp_span_duration_s(span),
	};
	take_frame_times(report);
	report->verdicts = gp_account_add(&report->account, span);
	gp_account_end(&report->account, span, report->play_times.p50);
	rank_hitches(report);
}

void gp_report_finish(struct gp_report *report) {
	for (size_t i = 0; i < report->finding_count; i++) {
		free(report->findings[i]);
	}
	free(report->findings);
	gp_breakdown_finish(&report->breakdown);
	gp_culprits_destroy(report->culprits);
	gp_passes_destroy(report->passes);
	free(report->counters);
	free(report->longest_hitches);
	free(report->verdicts.hitches);
	gp_episodes_finish(&report->account.episodes);
}
