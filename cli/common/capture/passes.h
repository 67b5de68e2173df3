#ifndef GP_CLI_COMMON_CAPTURE_PASSES_H
#define GP_CLI_COMMON_CAPTURE_PASSES_H

#include "cli/common/capture/span.h"
#include "counters/pass.h"

/* The figures of a row. The counters follow these. */
enum {
	GP_PASS_GPU_MS,
	GP_PASS_DRAW_CALLS,
	GP_PASS_FIRST_COUNTER,
};

struct gp_pass_column {
	const char *name, *unit;
	struct gp_series values; /* NaN where unknown */
};

/* One pass, over all the frames that had it. */
struct gp_pass_summary {
	char name[GP_PASS_NAME_SIZE];
	struct gp_pass pass; /* with its usual label and draw calls */
	size_t frames;
	double presence; /* the estimated share of frames that have it */
	double *medians; /* for each column */
};

/* A span's part of x.passes.csv. */
struct gp_passes {
	struct gp_pass_summary *items; /* in the frame's order */
	size_t count;
	size_t frame_count; /* of those that were broken into passes */

	/* The rows, in order of frame. */
	size_t row_count;
	struct gp_series span_rows, item_indices;
	struct gp_pass_column *columns;
	size_t column_count;

	/* What passes are ranked by: time, or cycles where that is unknown. */
	size_t cost_column;
};

/* NULL if the span has none, and after a message if they cannot be read. */
struct gp_passes *gp_passes_read(const struct gp_span *span);

/* The same from only the end of the file, for a span at the end of its log. */
struct gp_passes *gp_passes_read_tail(const struct gp_span *span);

void gp_passes_destroy(struct gp_passes *passes);

/* The rows of one frame. */
struct gp_pass_rows {
	size_t span_row;
	size_t first, end;
};

/* Steps to the next frame, from all zero. False after the last. */
bool gp_passes_next_frame(
	const struct gp_passes *passes, struct gp_pass_rows *rows);

/* There are none if that frame was not broken into passes. */
struct gp_pass_rows gp_passes_of_frame(
	const struct gp_passes *passes, size_t span_row);

static inline size_t gp_passes_item_at(
	const struct gp_passes *passes, size_t row) {
	return (size_t)gp_series_at(&passes->item_indices, row);
}

static inline double gp_passes_value_at(
	const struct gp_passes *passes, size_t column, size_t row) {
	return gp_series_at(&passes->columns[column].values, row);
}

/* A column's values by pass: `frames` of each, in order of time. Free it. */
double *gp_passes_by_item(const struct gp_passes *passes, size_t column);

/* Whether it is too rare to be part of the usual frame, as loading is. */
bool gp_pass_is_rare(
	const struct gp_passes *passes, const struct gp_pass_summary *item);

/* Its name, after its label if it has one. Free it. */
char *gp_pass_full_name(const struct gp_pass_summary *item);

#endif
