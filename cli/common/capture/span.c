#include <inttypes.h>

#include "cli/common/capture/span.h"
#include "util/log.h"

struct gp_span gp_span_of_surface(const struct gp_capture *capture,
	const struct gp_capture_surface *surface,
	const struct gp_span_request *request) {
	const double *time_s = capture->columns[GP_COLUMN_TIME_S].values;
	size_t first = surface->first, end = first + surface->count;
	while (first < end && time_s[first] < request->from_s) {
		first++;
	}
	while (end > first && time_s[end - 1] > request->until_s) {
		end--;
	}
	return (struct gp_span){capture, surface, first, end - first};
}

const struct gp_capture_surface *gp_capture_main_surface(
	const struct gp_capture *capture) {
	const struct gp_capture_surface *longest = NULL;
	for (size_t i = 0; i < capture->surface_count; i++) {
		if (!longest || capture->surfaces[i].count > longest->count) {
			longest = &capture->surfaces[i];
		}
	}
	return longest;
}

static const struct gp_capture_surface *find_surface(
	const struct gp_capture *capture, uint64_t id) {
	for (size_t i = 0; i < capture->surface_count; i++) {
		if (capture->surfaces[i].id == id) {
			return &capture->surfaces[i];
		}
	}
	gp_log("%s has no surface %" PRIu64 "; its surfaces run from %" PRIu64
	       " to %" PRIu64,
		capture->path, id, capture->surfaces[0].id,
		capture->surfaces[capture->surface_count - 1].id);
	return NULL;
}

bool gp_span_select(struct gp_span *span, const struct gp_capture *capture,
	const struct gp_span_request *request) {
	if (capture->row_count == 0) {
		gp_log("%s has a header but no frames", capture->path);
		return false;
	}
	const struct gp_capture_surface *surface = request->has_surface
		? find_surface(capture, request->surface)
		: gp_capture_main_surface(capture);
	if (!surface) {
		return false;
	}
	*span = gp_span_of_surface(capture, surface, request);
	if (span->count == 0) {
		const double *time_s =
			capture->columns[GP_COLUMN_TIME_S].values;
		gp_log("%s has no frames in that time range; surface %" PRIu64
		       " runs from %.3f s to %.3f s",
			capture->path, surface->id, time_s[surface->first],
			time_s[surface->first + surface->count - 1]);
		return false;
	}
	if (!gp_span_has_frame_time(span)) {
		gp_log("%s has no frames with a frame time; that takes two swaps",
			capture->path);
		return false;
	}
	return true;
}

bool gp_span_has_frame_time(const struct gp_span *span) {
	const double *frame_ms = gp_span_values(span, GP_COLUMN_FRAME_MS);
	for (size_t row = 0; row < span->count; row++) {
		if (frame_ms[row] > 0) {
			return true;
		}
	}
	return false;
}

/* A mark is a moment of the game, whichever window it was taken on. */
bool gp_span_has_mark(
	const struct gp_span *span, const struct gp_capture_mark *mark) {
	const double *time_s = span->capture->columns[GP_COLUMN_TIME_S].values;
	size_t end = span->first + span->count;
	bool at_start = span->first == span->surface->first;
	bool at_end = end == span->surface->first + span->surface->count;
	return (at_start || mark->time_s > time_s[span->first - 1]) &&
		(at_end || mark->time_s <= time_s[end - 1]);
}

const char *gp_span_program(const struct gp_span *span) {
	const char *label = span->surface->label;
	return label && *label ? label : span->capture->program;
}

const double *gp_span_find(const struct gp_span *span, const char *name) {
	const struct gp_capture_column *column =
		gp_capture_find(span->capture, name);
	return column ? column->values + span->first : NULL;
}
