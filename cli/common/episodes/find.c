#include "cli/common/episodes/find.h"
#include "cli/common/episodes/frames.h"
#include "cli/common/statistics.h"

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
	return ms.count > 0;
}

static bool fills_span(
	const struct gp_episode_list *list, const struct gp_span *span) {
	size_t frames = 0;
	for (size_t i = 0; i < list->count; i++) {
		frames += list->items[i].frames;
	}
	return frames > 0 &&
		frames ==
		gp_range_of(gp_span_frame_ms(span), span->count).count;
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
	/* Whoever asks for the loading alone wants it judged. */
	if (fills_span(&episodes.of[GP_EPISODE_LOADING], span)) {
		episodes.of[GP_EPISODE_LOADING].count = 0;
	}
	return episodes;
}
