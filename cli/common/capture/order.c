#include <math.h>
#include <stdlib.h>

#include "cli/common/capture/order.h"
#include "cli/common/memory.h"

struct sort_keys {
	const struct gp_capture_column *surface;
	/* frame or time_s; NULL unless every row has one of them */
	const struct gp_capture_column *place;
};

static int compare_cells(
	const struct gp_capture_column *column, size_t a, size_t b) {
	double left = gp_column_at(column, a), right = gp_column_at(column, b);
	return (left > right) - (left < right);
}

static int compare_rows(const void *left, const void *right, void *data) {
	const struct sort_keys *keys = data;
	size_t a = *(const size_t *)left, b = *(const size_t *)right;
	int order = compare_cells(keys->surface, a, b);
	if (order == 0 && keys->place) {
		order = compare_cells(keys->place, a, b);
	}
	return order != 0 ? order : (a > b) - (a < b);
}

static void rearrange(
	struct gp_capture *capture, const size_t *rows, size_t count) {
	for (size_t i = 0; i < capture->column_count; i++) {
		struct gp_capture_column *column = &capture->columns[i];
		struct gp_series moved = {0};
		for (size_t row = 0; row < count; row++) {
			gp_series_append(
				&moved, gp_column_at(column, rows[row]));
		}
		if (column->plain) {
			gp_series_read(&moved, 0, count, column->plain);
			gp_series_finish(&moved);
		}
		gp_series_finish(&column->packed);
		column->packed = moved;
	}
	capture->row_count = count;
}

static bool is_full(const struct gp_capture *capture, size_t column) {
	for (size_t row = 0; row < capture->row_count; row++) {
		if (isnan(gp_column_at(&capture->columns[column], row))) {
			return false;
		}
	}
	return true;
}

/* Returns where each row stood in the file, or NULL if none has moved. */
static size_t *sort(struct gp_capture *capture, bool numbered) {
	struct sort_keys keys = {
		.surface = &capture->columns[GP_COLUMN_SURFACE]};
	if (numbered) {
		keys.place = &capture->columns[GP_COLUMN_FRAME];
	} else if (is_full(capture, GP_COLUMN_TIME_S)) {
		keys.place = &capture->columns[GP_COLUMN_TIME_S];
	}
	size_t sorted = 1;
	while (sorted < capture->row_count &&
		compare_rows(&(size_t){sorted - 1}, &sorted, &keys) < 0) {
		sorted++;
	}
	if (sorted >= capture->row_count) {
		return NULL;
	}
	size_t *rows = gp_alloc(capture->row_count, sizeof(*rows));
	for (size_t row = 0; row < capture->row_count; row++) {
		rows[row] = row;
	}
	qsort_r(rows, capture->row_count, sizeof(*rows), compare_rows, &keys);
	rearrange(capture, rows, capture->row_count);
	return rows;
}

static uint64_t surface_id(const struct gp_capture *capture, size_t row) {
	return (uint64_t)gp_column_at(
		&capture->columns[GP_COLUMN_SURFACE], row);
}

static void list_surfaces(struct gp_capture *capture) {
	struct gp_capture_surface *last = NULL;
	for (size_t row = 0; row < capture->row_count; row++) {
		uint64_t id = surface_id(capture, row);
		if (!last || last->id != id) {
			GP_PUSH(capture->surfaces, capture->surface_count,
				(struct gp_capture_surface){
					.id = id, .first = row});
			last = &capture->surfaces[capture->surface_count - 1];
		}
		last->count++;
	}
}

/* Returns the first row that repeats a frame, or SIZE_MAX. */
static size_t number_frames(struct gp_capture *capture, bool numbered) {
	struct gp_capture_column *column = &capture->columns[GP_COLUMN_FRAME];
	struct gp_series numbers = {0};
	size_t repeated = SIZE_MAX;
	for (size_t i = 0; i < capture->surface_count; i++) {
		const struct gp_capture_surface *surface =
			&capture->surfaces[i];
		double last = 0;
		for (size_t row = 0; row < surface->count; row++) {
			double frame =
				gp_column_at(column, surface->first + row);
			if (row > 0 && frame == last && repeated == SIZE_MAX) {
				repeated = surface->first + row;
			}
			last = isnan(frame) ? last + 1 : frame;
			if (!numbered) {
				gp_series_append(&numbers, last);
			}
		}
	}
	if (!numbered) {
		gp_series_finish(&column->packed);
		column->packed = numbers;
	}
	return repeated;
}

/* As gpuprof writes one window's log: every row has a number, and they rise. */
static bool is_in_order(const struct gp_capture *capture) {
	double surfaces[GP_SERIES_BLOCK], frames[GP_SERIES_BLOCK];
	double surface = -1, frame = -1;
	for (size_t row = 0; row < capture->row_count; row += GP_SERIES_BLOCK) {
		size_t left = capture->row_count - row;
		size_t count = left < GP_SERIES_BLOCK ? left : GP_SERIES_BLOCK;
		gp_column_read(&capture->columns[GP_COLUMN_SURFACE], row, count,
			surfaces);
		gp_column_read(
			&capture->columns[GP_COLUMN_FRAME], row, count, frames);
		for (size_t i = 0; i < count; i++) {
			if (surfaces[i] < surface ||
				!(frames[i] > (surfaces[i] == surface ? frame
								      : -1))) {
				return false;
			}
			surface = surfaces[i];
			frame = frames[i];
		}
	}
	return true;
}

bool gp_capture_order(struct gp_capture *capture, size_t *repeated_row) {
	if (is_in_order(capture)) {
		list_surfaces(capture);
		return true;
	}
	bool numbered = is_full(capture, GP_COLUMN_FRAME);
	size_t *rows = sort(capture, numbered);
	list_surfaces(capture);
	size_t repeated = number_frames(capture, numbered);
	*repeated_row =
		rows && repeated != SIZE_MAX ? rows[repeated] : repeated;
	free(rows);
	return repeated == SIZE_MAX;
}

void gp_capture_fill_times(struct gp_capture *capture) {
	for (size_t i = 0; i < capture->surface_count; i++) {
		size_t first = capture->surfaces[i].first;
		const double *frame_ms = gp_capture_frame_ms(capture) + first;
		double *time_s = gp_capture_time_s(capture) + first;
		for (size_t row = 0; row < capture->surfaces[i].count; row++) {
			if (isnan(time_s[row])) {
				time_s[row] = (row > 0 ? time_s[row - 1] : 0) +
					fmax(frame_ms[row], 0) / 1e3;
			}
		}
	}
}

static int compare_ids(const void *left, const void *right) {
	const struct gp_capture_surface *a = left, *b = right;
	return (a->id > b->id) - (a->id < b->id);
}

void gp_capture_keep_rows(
	struct gp_capture *capture, const size_t *rows, size_t count) {
	rearrange(capture, rows, count);
	for (size_t i = 0; i < capture->surface_count; i++) {
		capture->surfaces[i].count = 0;
	}
	for (size_t row = count; row-- > 0;) {
		struct gp_capture_surface key = {
			.id = surface_id(capture, row)};
		struct gp_capture_surface *surface =
			bsearch(&key, capture->surfaces, capture->surface_count,
				sizeof(key), compare_ids);
		surface->first = row;
		surface->count++;
	}
	size_t left = 0;
	for (size_t i = 0; i < capture->surface_count; i++) {
		if (capture->surfaces[i].count > 0) {
			capture->surfaces[left++] = capture->surfaces[i];
		} else {
			free(capture->surfaces[i].label);
		}
	}
	capture->surface_count = left;
}
