#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/span.h"
#include "cli/common/lookup.h"
#include "cli/common/memory.h"
#include "counters/util/log.h"

#define LABELS_SHOWN 8

struct gp_span gp_span_of_surface(const struct gp_capture *capture,
	const struct gp_capture_surface *surface,
	const struct gp_span_request *request) {
	const double *time_s = gp_capture_time_s(capture);
	size_t first = surface->first, end = first + surface->count;
	while (first < end && time_s[first] < request->from_s) {
		first++;
	}
	while (end > first && time_s[end - 1] > request->until_s) {
		end--;
	}
	return (struct gp_span){
		.capture = capture,
		.surface = surface,
		.first = first,
		.count = end - first,
		.from_s = request->from_s,
		.until_s = request->until_s,
	};
}

const struct gp_capture_surface *gp_capture_main_surface(
	const struct gp_capture *capture) {
	return capture->row_count > 0 ? &capture->timeline : NULL;
}

static void refuse_label(
	const struct gp_capture *capture, const char *label, bool later) {
	char *labels = NULL;
	for (size_t i = 0; i < capture->mark_count && i < LABELS_SHOWN; i++) {
		gp_append(&labels, "%s'%.40s'", i > 0 ? ", " : "its marks are ",
			capture->marks[i].label);
	}
	gp_log("%s has no %smark '%s'; %s%s. A time is in seconds, such as 12.5",
		capture->path, later ? "later " : "", label,
		labels ? labels : "it has no marks",
		capture->mark_count > LABELS_SHOWN ? " and more" : "");
	free(labels);
}

/* Takes the time of the first such mark after `after_s`, given a label. */
static bool find_mark(const struct gp_capture *capture, const char *label,
	double after_s, double *time_s) {
	if (!label) {
		return true;
	}
	for (size_t i = 0; i < capture->mark_count; i++) {
		const struct gp_capture_mark *mark = &capture->marks[i];
		if (mark->time_s > after_s && strcmp(mark->label, label) == 0) {
			*time_s = mark->time_s;
			return true;
		}
	}
	refuse_label(capture, label, isfinite(after_s));
	return false;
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
	struct gp_span_request times = *request;
	if (!surface ||
		!find_mark(
			capture, times.from_mark, -INFINITY, &times.from_s) ||
		!find_mark(capture, times.until_mark, times.from_s,
			&times.until_s)) {
		return false;
	}
	*span = gp_span_of_surface(capture, surface, &times);
	if (span->count == 0) {
		const double *time_s = gp_capture_time_s(capture);
		gp_log("%s has no frames in that time range; %s runs from %.3f s to %.3f s",
			capture->path,
			request->has_surface ? "that surface" : "it",
			time_s[surface->first],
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

static int compare_surface(const void *key, const void *member) {
	double wanted = *(const double *)key;
	double id = (double)((const struct gp_capture_surface *)member)->id;
	return wanted == id ? 0 : wanted < id ? -1 : 1;
}

bool gp_span_find_frame(
	const struct gp_span *span, double surface, double frame, size_t *row) {
	const struct gp_capture *capture = span->capture;
	const struct gp_capture_column *frames =
		&capture->columns[GP_COLUMN_FRAME];
	const struct gp_capture_surface *rows =
		bsearch(&surface, capture->surfaces, capture->surface_count,
			sizeof(*rows), compare_surface);
	if (!rows) {
		return false;
	}
	size_t low = rows->first, high = rows->first + rows->count - 1;
	/* Unless rows are missing, the number gives the place. */
	double steps = frame - gp_column_at(frames, low);
	if (steps >= 0 && steps < (double)rows->count &&
		gp_column_at(frames, low + (size_t)steps) == frame) {
		low = high = low + (size_t)steps;
	}
	low = GP_BISECT(i, low, high, gp_column_at(frames, i) < frame);
	*row = low - span->first;
	return low >= span->first && *row < span->count &&
		gp_column_at(frames, low) == frame;
}

bool gp_span_has_frame_time(const struct gp_span *span) {
	const double *frame_ms = gp_span_frame_ms(span);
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
	const double *time_s = gp_capture_time_s(span->capture);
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

double gp_span_duration_s(const struct gp_span *span) {
	if (span->capture->sampled && span->count > 1) {
		const double *time_s = gp_span_time_s(span);
		double steps = (double)(span->count - 1);
		return (time_s[span->count - 1] - time_s[0]) * (steps + 1) /
			steps;
	}
	const double *frame_ms = gp_span_frame_ms(span);
	struct gp_range ms = gp_range_of(frame_ms, span->count);
	double slowed_ms = 0;
	for (size_t row = 0;
		span->capture->slowed_frames > 0 && row < span->count; row++) {
		if (isnan(frame_ms[row])) {
			slowed_ms += fmax(gp_capture_elapsed_ms(span->capture,
						  span->first + row),
				0);
		}
	}
	return (ms.mean * (double)ms.count + slowed_ms) / 1e3;
}

struct gp_range gp_span_range(
	const struct gp_span *span, const struct gp_capture_column *column) {
	double *values = gp_column_copy(column, span->first, span->count);
	struct gp_range range = gp_range_of(values, span->count);
	free(values);
	return range;
}

const char *gp_span_noun(const struct gp_span *span) {
	return span->capture->sampled ? "samples" : "frames";
}
