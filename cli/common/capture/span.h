#ifndef GP_CLI_COMMON_CAPTURE_SPAN_H
#define GP_CLI_COMMON_CAPTURE_SPAN_H

#include <math.h>

#include "cli/common/capture/capture.h"
#include "cli/common/statistics.h"

/* The part of a capture that the user asked for. */
struct gp_span_request {
	bool has_surface; /* otherwise the capture's timeline */
	uint64_t surface;
	double from_s, until_s;
	const char *from_mark, *until_mark; /* labels, in place of the times */
};

#define GP_SPAN_REQUEST_ALL \
	((struct gp_span_request){.from_s = -INFINITY, .until_s = INFINITY})

/* Consecutive rows of one surface, or of the timeline. */
struct gp_span {
	const struct gp_capture *capture;
	const struct gp_capture_surface *surface;
	size_t first, count;
	double from_s, until_s; /* as requested; infinite for an open end */
};

/* The surface's rows that are in the requested time; there may be none. */
struct gp_span gp_span_of_surface(const struct gp_capture *capture,
	const struct gp_capture_surface *surface,
	const struct gp_span_request *request);

/* The timeline; NULL if the capture has no rows. */
const struct gp_capture_surface *gp_capture_main_surface(
	const struct gp_capture *capture);

/* False, after a message, unless some requested row has a frame time. */
bool gp_span_select(struct gp_span *span, const struct gp_capture *capture,
	const struct gp_span_request *request);

/* Sets `row` to that frame's row in the span. False if it has none. */
bool gp_span_find_frame(
	const struct gp_span *span, double surface, double frame, size_t *row);

bool gp_span_has_frame_time(const struct gp_span *span);
bool gp_span_has_mark(
	const struct gp_span *span, const struct gp_capture_mark *mark);

/* NULL if not known. */
const char *gp_span_program(const struct gp_span *span);

/* Seconds: the frames' times added up, or for samples what the clock says. */
double gp_span_duration_s(const struct gp_span *span);

/* Whether it leaves out some rows of its surface. */
static inline bool gp_span_is_range(const struct gp_span *span) {
	return span->count < span->surface->count;
}

/* "frames" or "samples". */
const char *gp_span_noun(const struct gp_span *span);

static inline const double *gp_span_time_s(const struct gp_span *span) {
	return gp_capture_time_s(span->capture) + span->first;
}

static inline const double *gp_span_frame_ms(const struct gp_span *span) {
	return gp_capture_frame_ms(span->capture) + span->first;
}

static inline double gp_span_at(
	const struct gp_span *span, size_t column, size_t row) {
	return gp_column_at(&span->capture->columns[column], span->first + row);
}

struct gp_range gp_span_range(
	const struct gp_span *span, const struct gp_capture_column *column);

#endif
