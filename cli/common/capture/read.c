#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/cell.h"
#include "cli/common/capture/header.h"
#include "cli/common/capture/order.h"
#include "cli/common/memory.h"
#include "counters/name.h"
#include "util/array.h"
#include "util/log.h"
#include "util/table.h"

/* Far above any capture, and small enough to be exact in a double. */
#define BASE_VALUE_MAX 1e15

/* A surface of a file that names its surfaces in place of numbering them. */
struct named_surface {
	char *key, *label;
	size_t id;
	UT_hash_handle hh;
};

/* A column is either numbers or, like a spreadsheet's notes, text alone. */
struct column_content {
	bool has_number;
	size_t text_line;
	char *text;
};

struct reader {
	struct gp_csv *csv;
	struct gp_capture *capture;
	struct gp_header header;
	struct column_content contents[GP_CSV_COLUMNS_MAX + GP_FIRST_COUNTER];
	size_t capacity;
	size_t *lines; /* of each row */
	char decimal_mark;
	size_t decimal_mark_line;
	struct named_surface *named_surfaces;
	/* A row that is cut short is an error only if another follows it. */
	size_t short_line, short_cell_count;
};

static void grow(struct reader *reader) {
	struct gp_capture *capture = reader->capture;
	reader->capacity = reader->capacity * 2 + 16;
	reader->lines = gp_resize(
		reader->lines, reader->capacity, sizeof(*reader->lines));
	for (size_t i = 0; i < capture->column_count; i++) {
		capture->columns[i].values =
			gp_resize(capture->columns[i].values, reader->capacity,
				sizeof(double));
	}
}

static bool is_blank(const struct gp_log_format *format, const char *text) {
	for (size_t i = 0; i < GP_LENGTH(format->blanks); i++) {
		if (format->blanks[i] &&
			gp_name_equals(format->blanks[i], text)) {
			return true;
		}
	}
	return false;
}

/* The column's name in the file, which is what the user must look for. */
static const char *heading_of(const struct reader *reader, size_t column) {
	for (size_t i = 0; i < reader->header.field_count; i++) {
		const struct gp_field *field = &reader->header.fields[i];
		if (field->wanted && field->column == column && field->rule) {
			return field->rule->heading;
		}
	}
	return reader->capture->columns[column].name;
}

static bool refuse_text(struct reader *reader, size_t column) {
	const struct column_content *content = &reader->contents[column];
	return gp_csv_fail(reader->csv, content->text_line,
		"%.60s is '%s', which is not a number",
		heading_of(reader, column), content->text);
}

static bool take_text(
	struct reader *reader, const struct gp_field *field, const char *text) {
	struct column_content *content = &reader->contents[field->column];
	if (is_blank(reader->header.format, text)) {
		return true;
	}
	if (!content->text) {
		content->text = gp_format("%.40s", text);
		content->text_line = reader->csv->line_number;
	}
	/* "1 234" and "5 ms" are numbers gone wrong, not notes. */
	bool is_note = !content->has_number && !field->rule &&
		!strchr("0123456789+-", content->text[0]);
	return is_note || refuse_text(reader, field->column);
}

/* With both marks in one file, one of them may be grouping thousands. */
static bool take_mark(struct reader *reader, char mark, const char *text) {
	if (reader->decimal_mark) {
		return gp_csv_fail(reader->csv, reader->csv->line_number,
			"'%.40s' has a '%c', but line %zu has '%c' as its decimal mark; "
			"save the file without thousands separators",
			text, mark, reader->decimal_mark_line,
			reader->decimal_mark);
	}
	reader->decimal_mark = mark;
	reader->decimal_mark_line = reader->csv->line_number;
	return true;
}

static bool read_cell(struct reader *reader, const struct gp_field *field,
	const char *text, double *value) {
	char mark;
	if (*text == '\0' || !gp_cell_number(text, value, &mark)) {
		*value = NAN;
		return *text == '\0' || take_text(reader, field, text);
	}
	if (field->rule && field->rule->divisor > 0) {
		*value /= field->rule->divisor;
	}
	struct column_content *content = &reader->contents[field->column];
	content->has_number = true;
	if (content->text) {
		return refuse_text(reader, field->column);
	}
	return !mark || mark == reader->decimal_mark ||
		take_mark(reader, mark, text);
}

static size_t find_named_surface(struct reader *reader) {
	const struct gp_header *header = &reader->header;
	const char *parts[GP_LENGTH(header->surface_cells)] = {"", "", ""};
	for (size_t i = 0; i < header->surface_cell_count; i++) {
		parts[i] = reader->csv->cells[header->surface_cells[i]];
	}
	char *key = gp_format("%s\n%s\n%s", parts[0], parts[1], parts[2]);
	struct named_surface *surface;
	HASH_FIND_STR(reader->named_surfaces, key, surface);
	if (surface) {
		free(key);
		return surface->id;
	}
	surface = gp_alloc(1, sizeof(*surface));
	surface->key = key;
	surface->label = gp_format("%s", parts[0]);
	surface->id = HASH_COUNT(reader->named_surfaces) + 1;
	HASH_ADD_STR(reader->named_surfaces, key, surface);
	return surface->id;
}

static bool check_base_cells(struct reader *reader, size_t row) {
	const struct gp_capture_column *columns = reader->capture->columns;
	size_t line = reader->csv->line_number;
	if (isnan(columns[GP_COLUMN_SURFACE].values[row])) {
		return gp_csv_fail(reader->csv, line, "surface is empty");
	}
	for (size_t i = 0; i < GP_FIRST_COUNTER; i++) {
		double value = columns[i].values[row];
		const char *fault = NULL;
		if (fabs(value) > BASE_VALUE_MAX) {
			fault = "too large";
		} else if (value < 0 && i != GP_COLUMN_TIME_S) {
			fault = "negative";
		} else if (i <= GP_COLUMN_SURFACE && value > floor(value)) {
			fault = "not a whole number";
		}
		if (fault) {
			return gp_csv_fail(reader->csv, line,
				"%s is %.15g, which is %s",
				heading_of(reader, i), value, fault);
		}
	}
	return true;
}

static bool add_row(struct reader *reader) {
	const struct gp_header *header = &reader->header;
	struct gp_capture_column *columns = reader->capture->columns;
	size_t row = reader->capture->row_count++;
	if (row == reader->capacity) {
		grow(reader);
	}
	reader->lines[row] = reader->csv->line_number;
	for (size_t i = 0; i < GP_FIRST_COUNTER; i++) {
		columns[i].values[row] = NAN;
	}
	columns[GP_COLUMN_SURFACE].values[row] = header->surface_cell_count > 0
		? (double)find_named_surface(reader)
		: 1;
	for (size_t i = 0; i < header->field_count; i++) {
		const struct gp_field *field = &header->fields[i];
		if (field->wanted &&
			!read_cell(reader, field, reader->csv->cells[i],
				&columns[field->column].values[row])) {
			return false;
		}
	}
	return check_base_cells(reader, row);
}

static bool refuse_short_row(struct reader *reader) {
	if (reader->short_cell_count == SIZE_MAX) {
		return gp_csv_fail(reader->csv, reader->short_line,
			"a quote is not closed, or stands inside a cell");
	}
	return gp_csv_fail(reader->csv, reader->short_line,
		"%zu cells where the header has %zu", reader->short_cell_count,
		reader->header.field_count);
}

static bool read_line(struct reader *reader) {
	struct gp_csv *csv = reader->csv;
	size_t wanted = reader->header.field_count;
	bool split = gp_csv_split(csv, reader->header.separator);
	if (split && csv->filled_count == 0) {
		return true;
	}
	if (reader->short_line > 0) {
		return refuse_short_row(reader);
	}
	if (!split || csv->cell_count < wanted) {
		reader->short_line = csv->line_number;
		reader->short_cell_count = split ? csv->cell_count : SIZE_MAX;
		return true;
	}
	if (csv->filled_count > wanted) {
		return gp_csv_fail(csv, csv->line_number,
			"%zu cells where the header has %zu", csv->filled_count,
			wanted);
	}
	return add_row(reader);
}

static void drop_what_is_unusable(struct reader *reader) {
	struct gp_capture *capture = reader->capture;
	gp_progress_clear(&reader->csv->progress);
	if (reader->short_line > 0) {
		gp_log("%s, line %zu: the last row was cut short, and is left out",
			capture->path, reader->short_line);
	}
	for (size_t i = capture->column_count; i-- > GP_FIRST_COUNTER;) {
		if (reader->contents[i].text) {
			gp_log("%s: column '%.60s' holds only text, and is left out",
				capture->path, capture->columns[i].name);
			gp_capture_remove_column(capture, i);
		}
	}
}

static bool read_rows(struct reader *reader) {
	struct gp_capture *capture = reader->capture;
	grow(reader);
	while (gp_csv_next_line(reader->csv) && read_line(reader)) {
	}
	if (reader->csv->failed) {
		return false;
	}
	drop_what_is_unusable(reader);
	size_t repeated_row;
	if (!gp_capture_order(capture, &repeated_row)) {
		return gp_csv_fail(reader->csv, reader->lines[repeated_row],
			"an earlier row has the same frame and surface");
	}
	for (struct named_surface *surface = reader->named_surfaces; surface;
		surface = surface->hh.next) {
		capture->surfaces[surface->id - 1].label = surface->label;
		surface->label = NULL;
	}
	if (reader->header.format->finish) {
		reader->header.format->finish(capture, &reader->header);
	}
	gp_capture_fill_times(capture);
	return true;
}

static void destroy_reader(struct reader *reader) {
	struct named_surface *surface, *next;
	HASH_ITER (hh, reader->named_surfaces, surface, next) {
		HASH_DEL(reader->named_surfaces, surface);
		free(surface->key);
		free(surface->label);
		free(surface);
	}
	for (size_t i = 0; i < GP_LENGTH(reader->contents); i++) {
		free(reader->contents[i].text);
	}
	gp_csv_destroy(reader->csv);
	free(reader->lines);
	free(reader);
}

struct gp_capture *gp_capture_read(FILE *file, const char *path) {
	struct gp_capture *capture = gp_alloc(1, sizeof(*capture));
	capture->path = gp_format("%s", path);
	struct reader *reader = gp_alloc(1, sizeof(*reader));
	reader->capture = capture;
	reader->csv = gp_csv_create(file, path);
	if (!gp_header_read(&reader->header, reader->csv, capture) ||
		!read_rows(reader)) {
		gp_capture_destroy(capture);
		capture = NULL;
	}
	destroy_reader(reader);
	return capture;
}
