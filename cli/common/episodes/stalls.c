#include <string.h>

#include "cli/common/episodes/stalls.h"

#define FREEZE_FACTOR 5

#define LEAST_REPEATS 4
#define STEPS_TRIED 3

/* A period is in frames, or in time, which the frames' lengths blur. */
#define FRAMES_SLACK 0.02
#define TIME_SLACK 0.03

struct period {
	double frames, seconds;
};

static bool is_freeze(double frame_ms, double usual_ms) {
	return frame_ms >= GP_FREEZE_MS && frame_ms >= FREEZE_FACTOR * usual_ms;
}

static struct period between(
	const struct gp_stall *earlier, const struct gp_stall *later) {
	return (struct period){
		.frames = (double)(later->first - earlier->first),
		.seconds = later->from_s - earlier->from_s,
	};
}

static bool follows_by(const struct gp_stall *earlier,
	const struct gp_stall *later, struct period period) {
	struct period gap = between(earlier, later);
	double blur_s = fmin(later->usual_ms / 1e3, period.seconds / 10);
	return fabs(gap.frames - period.frames) <=
		FRAMES_SLACK * period.frames ||
		fabs(gap.seconds - period.seconds) <=
		fmax(TIME_SLACK * period.seconds, blur_s);
}

/* 0 is the latest. */
static struct gp_stall *recent(struct gp_stall_scan *scan, size_t age) {
	return &scan->recent[(scan->count - 1 - age) % GP_RECENT_STALLS];
}

static void add_member(
	struct gp_stall_scan *scan, const struct gp_stall *stall) {
	struct gp_episode *series = &scan->series;
	if (series->repeats == 0) {
		*series = (struct gp_episode){
			.kind = GP_EPISODE_PERIODIC,
			.first = stall->first,
			.from_frame = stall->frame,
			.from_s = stall->from_s,
			.usual_ms = stall->usual_ms,
		};
	}
	series->repeats++;
	series->end = stall->end;
	series->until_frame = stall->last_frame;
	series->duration_s = stall->until_s - series->from_s;
	series->lost_ms += stall->lost_ms;
	series->frame_ms =
		series->usual_ms + series->lost_ms / (double)series->repeats;
	scan->causes[stall->cause]++;
	scan->last_member = *stall;
	scan->outsiders += scan->outsiders_since_member;
	scan->outsiders_since_member = 0;
}

static void end_series(struct gp_stall_scan *scan) {
	struct gp_episode *series = &scan->series;
	for (enum gp_cause cause = 0; cause < GP_CAUSE_COUNT; cause++) {
		if (2 * scan->causes[cause] > series->repeats) {
			series->cause = cause;
		}
	}
	if (series->repeats > scan->outsiders) {
		gp_episode_list_add(
			&scan->episodes->of[GP_EPISODE_PERIODIC], series);
	}
	series->repeats = scan->outsiders = scan->outsiders_since_member = 0;
	memset(scan->causes, 0, sizeof(scan->causes));
}

/* Looks for three more stalls at the distance of the latest from this one. */
static bool begin_series(struct gp_stall_scan *scan, size_t step) {
	struct period period = between(recent(scan, step), recent(scan, 0));
	size_t ages[LEAST_REPEATS] = {0, step}, found = 2;
	for (size_t age = step + 1; found < LEAST_REPEATS &&
		age < scan->count && age < GP_RECENT_STALLS &&
		recent(scan, age)->first >= scan->last_member.end;
		age++) {
		if (follows_by(recent(scan, age), recent(scan, ages[found - 1]),
			    period)) {
			ages[found++] = age;
		}
	}
	if (found < LEAST_REPEATS) {
		return false;
	}
	scan->outsiders = ages[found - 1] + 1 - found;
	while (found > 0) {
		add_member(scan, recent(scan, ages[--found]));
	}
	scan->series.period_frames = period.frames;
	scan->series.period_s = period.seconds;
	return true;
}

/* One repeat may be missing: a longer frame beside it can hide it. */
static void follow_series(struct gp_stall_scan *scan) {
	struct gp_episode *series = &scan->series;
	const struct gp_stall *stall = recent(scan, 0);
	struct period once = {
		.frames = series->period_frames, .seconds = series->period_s};
	struct period twice = {
		.frames = 2 * once.frames, .seconds = 2 * once.seconds};
	struct period gap = between(&scan->last_member, stall);
	if (follows_by(&scan->last_member, stall, once)) {
		double weight = 1 / (double)series->repeats;
		series->period_frames += (gap.frames - once.frames) * weight;
		series->period_s += (gap.seconds - once.seconds) * weight;
		add_member(scan, stall);
	} else if (follows_by(&scan->last_member, stall, twice)) {
		add_member(scan, stall);
	} else if (gap.frames > twice.frames && gap.seconds > twice.seconds) {
		end_series(scan);
	} else {
		scan->outsiders_since_member++;
	}
}

static void judge_latest(struct gp_stall_scan *scan) {
	if (scan->series.repeats > 0) {
		follow_series(scan);
		return;
	}
	for (size_t step = 1; step <= STEPS_TRIED && step < scan->count;
		step++) {
		if (begin_series(scan, step)) {
			return;
		}
	}
}

static void add_freeze(
	struct gp_episodes *episodes, const struct gp_hitch *hitch) {
	gp_episode_list_add(&episodes->of[GP_EPISODE_FREEZE],
		&(struct gp_episode){
			.kind = GP_EPISODE_FREEZE,
			.first = hitch->index,
			.end = hitch->index + 1,
			.from_frame = hitch->frame,
			.until_frame = hitch->frame,
			.from_s = hitch->time_s - hitch->frame_ms / 1e3,
			.duration_s = hitch->frame_ms / 1e3,
			.usual_ms = hitch->usual_ms,
			.frame_ms = hitch->frame_ms,
			.lost_ms = hitch->frame_ms - hitch->usual_ms,
			.cause = hitch->cause,
		});
}

void gp_stall_scan_add(
	struct gp_stall_scan *scan, const struct gp_hitch *hitch) {
	size_t row = (size_t)hitch->index;
	if (gp_episodes_loading_at(scan->episodes, row)) {
		return;
	}
	if (is_freeze(hitch->frame_ms, hitch->usual_ms)) {
		add_freeze(scan->episodes, hitch);
	}
	if (gp_episode_at(&scan->episodes->of[GP_EPISODE_UNEVEN], row)) {
		return;
	}
	if (scan->count == 0 || recent(scan, 0)->end != row) {
		if (scan->count > 0) {
			judge_latest(scan);
		}
		scan->count++;
		*recent(scan, 0) = (struct gp_stall){
			.first = row,
			.frame = hitch->frame,
			.from_s = hitch->time_s - hitch->frame_ms / 1e3,
			.usual_ms = hitch->usual_ms,
			.cause = hitch->cause,
		};
	}
	struct gp_stall *stall = recent(scan, 0);
	stall->end = row + 1;
	stall->last_frame = hitch->frame;
	stall->until_s = hitch->time_s;
	stall->lost_ms += hitch->frame_ms - hitch->usual_ms;
}

/* Among many hitches, a few fall into step by chance. */
static void drop_chance_series(struct gp_stall_scan *scan) {
	struct gp_episode_list *list = &scan->episodes->of[GP_EPISODE_PERIODIC];
	size_t kept = 0;
	for (size_t i = 0; i < list->count; i++) {
		size_t repeats = list->items[i].repeats;
		if ((double)repeats >=
				LEAST_REPEATS + log2((double)scan->count) ||
			3 * repeats >= scan->count) {
			list->items[kept++] = list->items[i];
		}
	}
	list->count = kept;
}

static void add_unended_frame(struct gp_episodes *episodes,
	const struct gp_span *span, double usual_ms) {
	const struct gp_unended_frame *unended = &span->capture->unended;
	double frame_ms = 1e3 * unended->duration_s;
	const struct gp_episode_list *freezes =
		&episodes->of[GP_EPISODE_FREEZE];
	/* A kill can come between the frame's row and the sidecar's update. */
	bool has_row = freezes->count > 0 &&
		fabs(freezes->items[freezes->count - 1].from_s -
			unended->from_s) < usual_ms / 1e3;
	if (has_row || !is_freeze(frame_ms, usual_ms) ||
		unended->from_s > span->until_s) {
		return;
	}
	gp_episode_list_add(&episodes->of[GP_EPISODE_FREEZE],
		&(struct gp_episode){
			.kind = GP_EPISODE_FREEZE,
			.first = span->count,
			.end = span->count,
			.from_frame = unended->frame,
			.until_frame = unended->frame,
			.from_s = unended->from_s,
			.duration_s = unended->duration_s,
			.usual_ms = usual_ms,
			.frame_ms = frame_ms,
			.lost_ms = frame_ms - usual_ms,
			.never_ended = true,
		});
}

void gp_stall_scan_end(struct gp_stall_scan *scan, const struct gp_span *span,
	double usual_ms) {
	if (scan->count > 0) {
		judge_latest(scan);
	}
	end_series(scan);
	drop_chance_series(scan);
	add_unended_frame(scan->episodes, span, usual_ms);
}
