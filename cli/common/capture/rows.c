#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/cell.h"
#include "cli/common/capture/rows.h"
#include "cli/common/memory.h"
#include "counters/util/log.h"

bool gp_is_shim_header(const char *line) {
	static const char start[] = "frame,surface,time_s,frame_ms,";
	return strncmp(line, start, strlen(start)) == 0;
}

bool gp_rows_init(struct gp_rows *rows, const char *header, const char *path) {
	char *text = gp_format("%s\n", header);
	FILE *file = fmemopen(text, strlen(text), "r");
	*rows = (struct gp_rows){0};
	if (file) {
		rows->capture = gp_capture_read(file, path);
		fclose(file);
	}
	free(text);
	return rows->capture != NULL;
}

void gp_rows_finish(struct gp_rows *rows) {
	gp_capture_destroy(rows->capture);
	free(rows->cells);
}

bool gp_row_parse(const char *line, double *cells, size_t count) {
	for (size_t i = 0; i < count; i++) {
		cells[i] = NAN;
		const char *end = gp_cell_scan(line, '.', &cells[i]);
		if (*end != ',' && *end != '\0') {
			char *long_end;
			cells[i] = strtod(line, &long_end);
			end = long_end;
		}
		bool is_last = i + 1 == count;
		if ((*end != ',' && !(is_last && *end == '\0')) ||
			isinf(cells[i])) {
			return false;
		}
		line = end + 1;
	}
	for (size_t i = 0; i < GP_FIRST_COUNTER; i++) {
		bool is_unknown = i == GP_COLUMN_FRAME_MS && isnan(cells[i]);
		if (!is_unknown &&
			!(cells[i] >= 0 && cells[i] <= GP_BASE_VALUE_MAX)) {
			return false;
		}
	}
	return true;
}

void gp_rows_add(struct gp_rows *rows, const char *line) {
	size_t width = rows->capture->column_count;
	if (rows->count == rows->capacity) {
		rows->capacity = rows->capacity * 2 + 16;
		rows->cells = gp_resize(
			rows->cells, rows->capacity, width * sizeof(double));
	}
	if (!gp_row_parse(line, gp_rows_at(rows, rows->count), width)) {
		gp_log("%s has rows that were changed, which are left out; 'gpuprof report' says more",
			rows->capture->path);
		return;
	}
	rows->count++;
}

void gp_rows_forget_oldest(struct gp_rows *rows, size_t count) {
	if (count > 0) {
		rows->count -= count;
		memmove(rows->cells, gp_rows_at(rows, count),
			rows->count * rows->capture->column_count *
				sizeof(double));
	}
}

void gp_rows_fill_capture(struct gp_rows *rows) {
	struct gp_capture *capture = rows->capture;
	for (size_t i = 0; i < capture->column_count; i++) {
		struct gp_capture_column *column = &capture->columns[i];
		double *values = gp_alloc(rows->count, sizeof(*values));
		for (size_t row = 0; row < rows->count; row++) {
			values[row] = gp_rows_at(rows, row)[i];
		}
		if (column->plain) {
			free(column->plain);
			column->plain = values;
		} else {
			gp_column_replace(column, values, rows->count);
			free(values);
		}
	}
	capture->row_count = rows->count;
	gp_capture_leave_out_slowed(capture);
	free(capture->surfaces);
	capture->surfaces = NULL;
	capture->surface_count = capture->timeline_surface_count = 0;
	capture->timeline = (struct gp_capture_surface){0};
}
