#include <stdlib.h>

#include "cli/common/episodes/frames.h"
#include "cli/common/memory.h"
#include "cli/common/statistics.h"

#define KEPT_FRAMES 4096
#define AHEAD 25
#define LEAST_AHEAD 3

/* Loading ends in a frame this long beside those that follow. */
#define LONG_MS 50
#define LONG_FACTOR 5
/* A loading screen has this many times fewer draw calls than the scene. */
#define SCENE_FACTOR 3
#define SCREEN_GAP_MS 3000
/* So many frames of one loading may draw the scene. */
#define SCENE_FRAMES_MOST 9
#define LONG_SCENE_FRAMES_MOST 50
/* Later in a run, a shorter stall at a change of scene is a hitch. */
#define LATE_LOADING_MS 1000

/* Up to eight slow frames in a row are hitches. */
#define SLOW_FRAMES 9
#define SLOW_FACTOR 1.5
#define SLOW_DEPTH 4
#define BEHIND_STRIDE 5
#define BEHIND (AHEAD * BEHIND_STRIDE)

/* Of the last frames, so many swings begin an uneven pace, and end it. */
#define SWING_FRAMES 24
#define SWINGS_TO_BEGIN 16
#define SWINGS_TO_END 8

struct uneven_pace {
	bool open;
	uint32_t swings; /* a bit for each frame, the latest lowest */
	int swing_count;
	struct gp_episode episode;
	double sums_ms[2], counts[2]; /* of the short frames and the long */
};

struct gp_frame_scan {
	struct gp_scanned_frame frames[KEPT_FRAMES];
	size_t added, judged;
	double elapsed_ms;
	/* Of the judged frames in this run of BEHIND rows, and in the last. */
	double quickest_ms[2];
	struct gp_episodes found;

	size_t play_from; /* the first row after the latest loading */
	size_t loading_scene_frames; /* of that loading */
	struct gp_episode slow[SLOW_DEPTH]; /* under way, one inside another */
	size_t slow_count;
	struct uneven_pace uneven;
};

static const struct gp_scanned_frame *at(
	const struct gp_frame_scan *scan, size_t row) {
	return &scan->frames[row % KEPT_FRAMES];
}

static struct gp_episode begin_at(const struct gp_frame_scan *scan,
	enum gp_episode_kind kind, size_t row) {
	const struct gp_scanned_frame *frame = at(scan, row);
	return (struct gp_episode){
		.kind = kind,
		.first = row,
		.end = row,
		.from_frame = (uint64_t)frame->number,
		.from_s = frame->time_s - fmax(frame->ms, 0) / 1e3,
	};
}

/* Its present end must still be among the kept frames. */
static void extend(const struct gp_frame_scan *scan, struct gp_episode *episode,
	size_t end) {
	for (; episode->end < end; episode->end++) {
		double ms = at(scan, episode->end)->ms;
		episode->duration_s += ms > 0 ? ms / 1e3 : 0;
		episode->frames += isnan(ms) ? 0 : 1;
	}
	episode->until_frame = (uint64_t)at(scan, end - 1)->number;
}

static bool is_slower(double ms, double usual_ms) {
	return ms >= usual_ms + GP_LEAST_HITCH_MS &&
		ms >= usual_ms * SLOW_FACTOR;
}

static double median(double *values, size_t count) {
	return gp_percentile(values, gp_keep_known(values, count, values), 50);
}

static void end_slow_stretch(struct gp_frame_scan *scan) {
	struct gp_episode *slow = &scan->slow[--scan->slow_count];
	double rows = (double)slow->frames;
	slow->frame_ms = 1e3 * slow->duration_s / rows;
	slow->lost_ms = (slow->frame_ms - slow->usual_ms) * rows;
	if (rows >= SLOW_FRAMES && is_slower(slow->frame_ms, slow->usual_ms)) {
		gp_episode_list_add(&scan->found.of[GP_EPISODE_SLOW], slow);
	}
}

/* The frame is back to its pace, and so are most of the next. */
static bool has_recovered(
	const struct gp_frame_scan *scan, size_t row, double usual_ms) {
	if (is_slower(at(scan, row)->ms, usual_ms)) {
		return false;
	}
	size_t slow = 0;
	for (size_t i = row; i < row + SLOW_FRAMES && i < scan->added; i++) {
		slow += is_slower(at(scan, i)->ms, usual_ms);
	}
	return slow <= SLOW_FRAMES / 3;
}

/* The pace before the row, if a slow stretch begins there. Otherwise NaN. */
static double pace_left_at(const struct gp_frame_scan *scan, size_t row) {
	size_t behind = row - scan->play_from;
	if (behind < SLOW_FRAMES || row + SLOW_FRAMES > scan->added) {
		return NAN;
	}
	/* This settles most frames at once. */
	double own_ms = at(scan, row)->ms;
	if (!is_slower(own_ms, scan->quickest_ms[0]) &&
		!is_slower(own_ms, scan->quickest_ms[1])) {
		return NAN;
	}
	double least_ms = INFINITY;
	for (size_t i = row; i < row + SLOW_FRAMES; i++) {
		double ms = at(scan, i)->ms;
		if (ms <= GP_LEAST_HITCH_MS) {
			return NAN;
		}
		least_ms = ms < least_ms ? ms : least_ms;
	}
	/* Far enough to see a slope. An odd stride meets both of a pair. */
	size_t stride = behind >= BEHIND ? BEHIND_STRIDE : 1;
	size_t count = behind < AHEAD ? behind : AHEAD, as_slow = 0;
	double before[AHEAD];
	for (size_t i = 0; i < count; i++) {
		before[i] = at(scan, row - 1 - i * stride)->ms;
		as_slow += !is_slower(least_ms, before[i]);
		if (2 * as_slow >= count) {
			return NAN;
		}
	}
	return median(before, count);
}

static void follow_slow_stretches(struct gp_frame_scan *scan, size_t row) {
	while (scan->slow_count > 0 &&
		has_recovered(
			scan, row, scan->slow[scan->slow_count - 1].usual_ms)) {
		end_slow_stretch(scan);
	}
	/* Play after a quick menu is one long stretch, with its own inside. */
	double usual_ms = pace_left_at(scan, row);
	double outer_ms = scan->slow_count > 0
		? scan->slow[scan->slow_count - 1].usual_ms
		: NAN;
	if (!isnan(usual_ms) && scan->slow_count < SLOW_DEPTH &&
		(isnan(outer_ms) || is_slower(usual_ms, outer_ms))) {
		struct gp_episode *slow = &scan->slow[scan->slow_count++];
		*slow = begin_at(scan, GP_EPISODE_SLOW, row);
		slow->usual_ms = usual_ms;
	}
	for (size_t i = 0; i < scan->slow_count; i++) {
		extend(scan, &scan->slow[i], row + 1);
	}
}

static void end_uneven_pace(struct gp_frame_scan *scan) {
	struct uneven_pace *pace = &scan->uneven;
	struct gp_episode *episode = &pace->episode;
	if (pace->open) {
		episode->usual_ms = pace->sums_ms[0] / pace->counts[0];
		episode->frame_ms = pace->sums_ms[1] / pace->counts[1];
		episode->lost_ms = (episode->frame_ms - episode->usual_ms) *
			pace->counts[1] / 2;
	}
	if (pace->open && episode->lost_ms > 0) {
		gp_episode_list_add(
			&scan->found.of[GP_EPISODE_UNEVEN], episode);
	}
	*pace = (struct uneven_pace){0};
}

static void add_swing(struct gp_frame_scan *scan, size_t row) {
	struct uneven_pace *pace = &scan->uneven;
	bool is_long = at(scan, row)->ms > at(scan, row - 1)->ms;
	pace->sums_ms[is_long] += at(scan, row)->ms;
	pace->counts[is_long]++;
	extend(scan, &pace->episode, row + 1);
}

static void follow_uneven_pace(struct gp_frame_scan *scan, size_t row) {
	struct uneven_pace *pace = &scan->uneven;
	double ms = at(scan, row)->ms;
	double last_ms = row > scan->play_from ? at(scan, row - 1)->ms : NAN;
	bool swings = (is_slower(ms, last_ms) || is_slower(last_ms, ms)) &&
		fmax(ms, last_ms) < GP_FREEZE_MS;
	pace->swings = pace->swings << 1 | swings;
	pace->swing_count += swings - (int)(pace->swings >> SWING_FRAMES & 1);
	if (pace->open && pace->swing_count <= SWINGS_TO_END) {
		end_uneven_pace(scan);
	} else if (pace->open && swings) {
		add_swing(scan, row);
	} else if (!pace->open && pace->swing_count >= SWINGS_TO_BEGIN) {
		for (size_t back = SWING_FRAMES; back-- > 0;) {
			if (!(pace->swings >> back & 1)) {
				continue;
			}
			if (!pace->open) {
				pace->episode = begin_at(
					scan, GP_EPISODE_UNEVEN, row - back);
				pace->open = true;
			}
			add_swing(scan, row - back);
		}
	}
}

static void end_play(struct gp_frame_scan *scan) {
	while (scan->slow_count > 0) {
		end_slow_stretch(scan);
	}
	end_uneven_pace(scan);
}

/* The frames that follow a row. */
struct scene {
	double long_ms; /* far longer than they are */
	double draw_calls;
};

/* False unless the row is long beside them. */
static bool find_scene_after(
	const struct gp_frame_scan *scan, size_t row, struct scene *scene) {
	double frame_ms = at(scan, row)->ms;
	size_t count = scan->added - row - 1, as_long = 0;
	if (!(frame_ms >= LONG_MS) || count < LEAST_AHEAD) {
		return false;
	}
	double ms[AHEAD], draw_calls[AHEAD];
	for (size_t i = 0; i < count; i++) {
		ms[i] = at(scan, row + 1 + i)->ms;
		draw_calls[i] = at(scan, row + 1 + i)->draw_calls;
		as_long += !(frame_ms >= LONG_FACTOR * ms[i]);
		if (2 * as_long >= count) {
			return false;
		}
	}
	scene->long_ms = fmax(LONG_MS, LONG_FACTOR * median(ms, count));
	scene->draw_calls = median(draw_calls, count);
	return true;
}

/* What lies before a long frame, as far back as it could be loading. */
struct run_up {
	size_t first; /* the earliest long frame, or the window's first */
	size_t scene_frames;
	double long_ms;
	bool has_screen, opens_window, joins_loading;
};

static struct run_up trace_back(
	const struct gp_frame_scan *scan, size_t row, struct scene scene) {
	struct run_up run_up = {.first = row};
	size_t scene_frames = 0, long_scene_frames = 0;
	double gap_ms = 0;
	for (size_t i = row; scan->added - i <= KEPT_FRAMES; i--) {
		const struct gp_scanned_frame *frame = at(scan, i);
		bool is_long = frame->ms >= scene.long_ms;
		bool is_screen =
			frame->draw_calls * SCENE_FACTOR < scene.draw_calls;
		scene_frames += !is_long && !is_screen;
		long_scene_frames += is_long && !is_screen;
		gap_ms = is_long ? 0 : gap_ms + fmax(frame->ms, 0);
		run_up.has_screen |= is_screen && !is_long;
		if (scene_frames > SCENE_FRAMES_MOST ||
			long_scene_frames > LONG_SCENE_FRAMES_MOST ||
			gap_ms > SCREEN_GAP_MS) {
			break;
		}
		run_up.opens_window = frame->number <= 1;
		run_up.joins_loading = i > 0 && i == scan->play_from &&
			scene_frames + scan->loading_scene_frames <=
				SCENE_FRAMES_MOST;
		if (is_long || run_up.opens_window || run_up.joins_loading) {
			run_up.first = i;
			run_up.scene_frames = scene_frames;
			run_up.long_ms += is_long ? frame->ms : 0;
		}
		if (run_up.opens_window || i == scan->play_from) {
			break;
		}
	}
	return run_up;
}

/* What seemed to be play that ran into the loading was its beginning. */
static void forget_play_after(struct gp_frame_scan *scan, size_t row) {
	end_play(scan);
	const enum gp_episode_kind kinds[] = {
		GP_EPISODE_SLOW, GP_EPISODE_UNEVEN};
	for (size_t i = 0; i < 2; i++) {
		struct gp_episode_list *list = &scan->found.of[kinds[i]];
		while (list->count > 0 &&
			list->items[list->count - 1].end > row) {
			list->count--;
		}
	}
}

/* Whether the row is the last of a loading, so far. */
static bool follow_loading(struct gp_frame_scan *scan, size_t row) {
	struct scene scene;
	if (!find_scene_after(scan, row, &scene)) {
		return false;
	}
	struct run_up run_up = trace_back(scan, row, scene);
	struct gp_episode_list *list = &scan->found.of[GP_EPISODE_LOADING];
	if (run_up.joins_loading) {
		scan->loading_scene_frames += run_up.scene_frames;
	} else if (run_up.opens_window ||
		(run_up.has_screen && run_up.long_ms >= LATE_LOADING_MS)) {
		struct gp_episode loading =
			begin_at(scan, GP_EPISODE_LOADING, run_up.first);
		gp_episode_list_add(list, &loading);
		scan->loading_scene_frames = run_up.scene_frames;
	} else {
		return false;
	}
	extend(scan, &list->items[list->count - 1], row + 1);
	forget_play_after(scan, run_up.first);
	scan->play_from = row + 1;
	return true;
}

static void judge_next(struct gp_frame_scan *scan) {
	size_t row = scan->judged++;
	if (!follow_loading(scan, row)) {
		follow_slow_stretches(scan, row);
		follow_uneven_pace(scan, row);
	}
	double *quickest_ms = &scan->quickest_ms[row / BEHIND % 2];
	double ms = at(scan, row)->ms;
	*quickest_ms = row % BEHIND == 0 ? INFINITY : *quickest_ms;
	*quickest_ms = ms < *quickest_ms ? ms : *quickest_ms;
}

struct gp_frame_scan *gp_frame_scan_create(void) {
	return gp_alloc(1, sizeof(struct gp_frame_scan));
}

void gp_frame_scan_add(
	struct gp_frame_scan *scan, const struct gp_scanned_frame *frame) {
	scan->frames[scan->added++ % KEPT_FRAMES] = *frame;
	scan->elapsed_ms += frame->ms > 0 ? frame->ms : 0;
	if (scan->added - scan->judged > AHEAD) {
		judge_next(scan);
	}
}

/*
 * A stretch that takes most of the play and lasts to its end, or takes nearly
 * all, is the game's pace. One inside another is part of it, and came first.
 */
static void thin_slow_stretches(
	struct gp_episode_list *list, double play_s, size_t rows) {
	size_t kept = 0;
	for (size_t i = 0; i < list->count; i++) {
		struct gp_episode slow = list->items[i];
		if (slow.duration_s >
			play_s * (slow.end == rows ? 0.5 : 0.75)) {
			continue;
		}
		while (kept > 0 && list->items[kept - 1].first >= slow.first) {
			kept--;
		}
		list->items[kept++] = slow;
	}
	list->count = kept;
}

struct gp_episodes gp_frame_scan_end(struct gp_frame_scan *scan) {
	while (scan->judged < scan->added) {
		judge_next(scan);
	}
	end_play(scan);
	struct gp_episodes found = scan->found;
	thin_slow_stretches(&found.of[GP_EPISODE_SLOW],
		scan->elapsed_ms / 1e3 -
			gp_episode_list_duration_s(
				&found.of[GP_EPISODE_LOADING]),
		scan->added);
	free(scan);
	return found;
}
