#include <math.h>
#include <stdlib.h>

#include "cli/common/capture/order.h"
#include "cli/common/memory.h"

struct sort_keys {
	const double *surface;
	const double *frame; /* NULL unless every row has its number */
};

static int compare_rows(const void *left, const void *right, void *data) {
	const struct sort_keys *keys = data;
	size_t a = *(const size_t *)left, b = *(const size_t *)right;
	if (keys->surface[a] != keys->surface[b]) {
		return keys->surface[a] < keys->surface[b] ? -1 : 1;
	}
	if (keys->frame && keys->frame[a] != keys->frame[b]) {
		return keys->frame[a] < keys->frame[b] ? -1 : 1;
	}
	return a < b ? -1 : 1;
}

static void rearrange(struct gp_capture *capture, const size_t *rows) {
	double *spare = gp_alloc(capture->row_count, sizeof(*spare));
	for (size_t i = 0; i < capture->column_count; i++) {
		double *values = capture->columns[i].values;
		for (size_t row = 0; row < capture->row_count; row++) {
			spare[row] = values[rows[row]];
		}
		capture->columns[i].values = spare;
		spare = values;
	}
	free(spare);
}

static void sort(struct gp_capture *capture, size_t *rows) {
	struct sort_keys keys = {capture->columns[GP_COLUMN_SURFACE].values,
		capture->columns[GP_COLUMN_FRAME].values};
	for (size_t row = 0; row < capture->row_count; row++) {
		rows[row] = row;
		if (keys.frame && isnan(keys.frame[row])) {
			keys.frame = NULL;
		}
	}
	for (size_t row = 1; row < capture->row_count; row++) {
		if (compare_rows(&rows[row - 1], &rows[row], &keys) > 0) {
			qsort_r(rows, capture->row_count, sizeof(*rows),
				compare_rows, &keys);
			rearrange(capture, rows);
			return;
		}
	}
}

static void list_surfaces(struct gp_capture *capture) {
	const double *ids = capture->columns[GP_COLUMN_SURFACE].values;
	size_t count = 0;
	for (size_t row = 0; row < capture->row_count; row++) {
		count += row == 0 || ids[row] != ids[row - 1];
	}
	capture->surfaces = gp_alloc(count, sizeof(*capture->surfaces));
	for (size_t row = 0; row < capture->row_count; row++) {
		if (row == 0 || ids[row] != ids[row - 1]) {
			capture->surfaces[capture->surface_count++] =
				(struct gp_capture_surface){
					.id = (uint64_t)ids[row],
					.first = row,
				};
		}
		capture->surfaces[capture->surface_count - 1].count++;
	}
}

bool gp_capture_order(struct gp_capture *capture, size_t *repeated_row) {
	size_t *rows = gp_alloc(capture->row_count, sizeof(*rows));
	sort(capture, rows);
	list_surfaces(capture);

	const double *ids = capture->columns[GP_COLUMN_SURFACE].values;
	double *frame = capture->columns[GP_COLUMN_FRAME].values;
	bool unique = true;
	for (size_t row = 0; row < capture->row_count && unique; row++) {
		bool follows = row > 0 && ids[row] == ids[row - 1];
		if (isnan(frame[row])) {
			frame[row] = follows ? frame[row - 1] + 1 : 1;
		} else if (follows && frame[row] == frame[row - 1]) {
			*repeated_row = rows[row];
			unique = false;
		}
	}
	free(rows);
	return unique;
}

void gp_capture_fill_times(struct gp_capture *capture) {
	const double *ids = capture->columns[GP_COLUMN_SURFACE].values;
	const double *frame_ms = capture->columns[GP_COLUMN_FRAME_MS].values;
	double *time_s = capture->columns[GP_COLUMN_TIME_S].values;
	for (size_t row = 0; row < capture->row_count; row++) {
		if (!isnan(time_s[row])) {
			continue;
		}
		bool follows = row > 0 && ids[row] == ids[row - 1];
		time_s[row] = (follows ? time_s[row - 1] : 0) +
			(isnan(frame_ms[row]) ? 0 : frame_ms[row] / 1e3);
	}
}
