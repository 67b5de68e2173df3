#include <stdlib.h>

#include "cli/common/episodes/frames.h"
#include "cli/common/memory.h"
#include "cli/common/statistics.h"

const char *gp_episode_kind_name(enum gp_episode_kind kind) {
	static const char *const names[GP_EPISODE_KIND_COUNT] = {
		[GP_EPISODE_LOADING] = "loading",
		[GP_EPISODE_SLOW] = "slow",
		[GP_EPISODE_UNEVEN] = "uneven",
		[GP_EPISODE_PERIODIC] = "periodic",
		[GP_EPISODE_FREEZE] = "freeze",
	};
	return names[kind];
}

void gp_episode_list_add(
	struct gp_episode_list *list, const struct gp_episode *episode) {
	/* It doubles whenever its length is a power of two. */
	if ((list->count & (list->count - 1)) == 0) {
		list->items = gp_resize(
			list->items, 2 * list->count + 1, sizeof(*episode));
	}
	list->items[list->count++] = *episode;
}

void gp_episodes_finish(struct gp_episodes *episodes) {
	for (size_t kind = 0; kind < GP_EPISODE_KIND_COUNT; kind++) {
		free(episodes->of[kind].items);
	}
}

/* How many of the list's episodes are over before that row. */
static size_t count_before(const struct gp_episode_list *list, size_t row) {
	size_t low = 0, high = list->count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (list->items[middle].end <= row) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low;
}

const struct gp_episode *gp_episode_at(
	const struct gp_episode_list *list, size_t row) {
	size_t i = count_before(list, row);
	return i < list->count && list->items[i].first <= row ? &list->items[i]
							      : NULL;
}

const struct gp_episode *gp_episodes_unended(
	const struct gp_episodes *episodes) {
	const struct gp_episode_list *list = &episodes->of[GP_EPISODE_FREEZE];
	bool found =
		list->count > 0 && list->items[list->count - 1].never_ended;
	return found ? &list->items[list->count - 1] : NULL;
}

void gp_episodes_blank_loading(const struct gp_episodes *episodes, size_t first,
	size_t count, double *values) {
	const struct gp_episode_list *list = &episodes->of[GP_EPISODE_LOADING];
	for (size_t i = count_before(list, first);
		i < list->count && list->items[i].first < first + count; i++) {
		const struct gp_episode *loading = &list->items[i];
		for (size_t row = loading->first > first ? loading->first
							 : first;
			row < loading->end && row < first + count; row++) {
			values[row - first] = NAN;
		}
	}
}

double gp_episode_list_duration_s(const struct gp_episode_list *list) {
	double duration_s = 0;
	for (size_t i = 0; i < list->count; i++) {
		duration_s += list->items[i].duration_s;
	}
	return duration_s;
}

static int compare_starts(const void *left, const void *right) {
	const struct gp_episode *a = left, *b = right;
	if (a->first != b->first) {
		return a->first < b->first ? -1 : 1;
	}
	return (int)a->kind - (int)b->kind;
}

struct gp_episode_list gp_episodes_in_order(
	const struct gp_episodes *episodes) {
	struct gp_episode_list all = {0};
	for (size_t kind = 0; kind < GP_EPISODE_KIND_COUNT; kind++) {
		for (size_t i = 0; i < episodes->of[kind].count; i++) {
			gp_episode_list_add(&all, &episodes->of[kind].items[i]);
		}
	}
	if (all.count > 0) {
		qsort(all.items, all.count, sizeof(*all.items), compare_starts);
	}
	return all;
}

static void add_block(struct gp_frame_scan *scan,
	const struct gp_capture *capture, size_t first, size_t count) {
	const struct gp_capture_column *draw_calls =
		gp_capture_find(capture, GP_SCENE_COLUMN);
	double numbers[GP_SERIES_BLOCK], draws[GP_SERIES_BLOCK];
	gp_column_read(
		&capture->columns[GP_COLUMN_FRAME], first, count, numbers);
	if (draw_calls) {
		gp_column_read(draw_calls, first, count, draws);
	}
	for (size_t i = 0; i < count; i++) {
		gp_frame_scan_add(scan,
			&(struct gp_scanned_frame){
				.number = numbers[i],
				.time_s = gp_capture_time_s(capture)[first + i],
				.ms = gp_capture_frame_ms(capture)[first + i],
				.draw_calls = draw_calls ? draws[i] : NAN,
			});
	}
}

/* False if nothing of it is left. */
static bool cut_to_span(
	struct gp_episode *episode, const struct gp_span *span) {
	size_t skipped = span->first - span->surface->first;
	if (episode->end <= skipped ||
		episode->first >= skipped + span->count) {
		return false;
	}
	size_t rows = episode->end - episode->first;
	size_t first = episode->first > skipped ? episode->first - skipped : 0;
	size_t end = episode->end - skipped;
	episode->first = first;
	episode->end = end = end < span->count ? end : span->count;
	if (end - first == rows) {
		return true;
	}
	const double *frame_ms = gp_span_frame_ms(span);
	struct gp_range ms = gp_range_of(frame_ms + first, end - first);
	double duration_s = ms.mean * (double)ms.count / 1e3;
	episode->lost_ms *= duration_s / episode->duration_s;
	episode->duration_s = duration_s;
	episode->frames = ms.count;
	episode->from_s =
		gp_span_time_s(span)[first] - fmax(frame_ms[first], 0) / 1e3;
	episode->from_frame =
		(uint64_t)gp_span_at(span, GP_COLUMN_FRAME, first);
	episode->until_frame =
		(uint64_t)gp_span_at(span, GP_COLUMN_FRAME, end - 1);
	/* Whoever asks for the loading alone wants it judged. */
	bool is_all_loading = episode->kind == GP_EPISODE_LOADING &&
		end - first == span->count;
	return ms.count > 0 && !is_all_loading;
}

struct gp_episodes gp_span_find_episodes(const struct gp_span *span) {
	if (span->capture->sampled) {
		return (struct gp_episodes){0};
	}
	struct gp_frame_scan *scan = gp_frame_scan_create();
	size_t end = span->surface->first + span->surface->count;
	for (size_t row = span->surface->first; row < end;
		row += GP_SERIES_BLOCK) {
		size_t left = end - row;
		add_block(scan, span->capture, row,
			left < GP_SERIES_BLOCK ? left : GP_SERIES_BLOCK);
	}
	struct gp_episodes episodes = gp_frame_scan_end(scan);
	for (size_t kind = 0; kind < GP_EPISODE_KIND_COUNT; kind++) {
		struct gp_episode_list *list = &episodes.of[kind];
		size_t kept = 0;
		for (size_t i = 0; i < list->count; i++) {
			if (cut_to_span(&list->items[i], span)) {
				list->items[kept++] = list->items[i];
			}
		}
		list->count = kept;
	}
	return episodes;
}
