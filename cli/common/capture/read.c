#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/cell.h"
#include "cli/common/capture/events.h"
#include "cli/common/capture/foreign.h"
#include "cli/common/capture/header.h"
#include "cli/common/capture/order.h"
#include "cli/common/capture/rows.h"
#include "cli/common/capture/sidecar.h"
#include "cli/common/memory.h"
#include "counters/name.h"
#include "counters/util/array.h"
#include "counters/util/capture_file.h"
#include "counters/util/log.h"
#include "counters/util/table.h"

/* Fewer frames than this may add up to the next one by chance. */
#define LEAST_ROWS_OF_A_TOTAL 4

/* The shim keeps at most 16 of a surface waiting. */
#define MOST_WAITING_ROWS 64

/* A surface of a file that names its surfaces in place of numbering them. */
struct named_surface {
	char *key, *label;
	size_t id;
	UT_hash_handle hh;
};

/* A column is either numbers or, like a spreadsheet's notes, text alone. */
struct column_content {
	size_t text_line;
	char *text;
};

struct reader {
	struct gp_csv *csv;
	struct gp_capture *capture;
	struct gp_header header;
	bool has_sidecar;
	struct column_content contents[GP_CSV_COLUMNS_MAX + GP_FIRST_COUNTER];
	double row[GP_CSV_COLUMNS_MAX + GP_FIRST_COUNTER];
	struct gp_series lines; /* of each row */
	size_t capacity; /* of the plain columns */
	double frame_ms_sum;
	bool has_places; /* some row had a frame, a surface or a time */
	bool only_numbers; /* every field is wanted, and has held no text */
	bool converts; /* some field has a divisor */
	char decimal_mark;
	size_t decimal_mark_line;
	struct named_surface *named_surfaces;
	/* A row that is cut short is an error only if another follows it. */
	size_t short_line, short_cell_count;
};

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
	const char *heading = gp_header_heading(&reader->header, column);
	return heading ? heading : reader->capture->columns[column].name;
}

static bool refuse_text(struct reader *reader, size_t column) {
	const struct column_content *content = &reader->contents[column];
	return gp_csv_fail(reader->csv, content->text_line,
		"%.60s is '%s', which is not a number",
		heading_of(reader, column), content->text);
}

static bool has_number(const struct reader *reader, size_t column) {
	for (size_t row = 0; row < reader->capture->row_count; row++) {
		if (!isnan(gp_column_at(
			    &reader->capture->columns[column], row))) {
			return true;
		}
	}
	return false;
}

static bool take_text(
	struct reader *reader, const struct gp_field *field, const char *text) {
	struct column_content *content = &reader->contents[field->column];
	if (is_blank(reader->header.format, text)) {
		return true;
	}
	reader->only_numbers = false;
	if (content->text) {
		return true;
	}
	content->text = gp_format("%.40s", text);
	content->text_line = reader->csv->line_number;
	/* "1 234" and "5 ms" are numbers gone wrong, not notes. */
	bool is_note = !field->rule && !strchr("0123456789+-", text[0]) &&
		!has_number(reader, field->column);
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

static double convert(const struct gp_field *field, double value) {
	return field->rule && field->rule->divisor > 0
		? value / field->rule->divisor
		: value;
}

static bool read_cell(struct reader *reader, const struct gp_field *field,
	const char *text, double *value) {
	char mark;
	if (*text == '\0' || !gp_cell_number(text, value, &mark)) {
		*value = NAN;
		return *text == '\0' ||
			(field->column == GP_COLUMN_TIME_S &&
				gp_cell_date(text, value)) ||
			(field->rule && field->rule->is_date) ||
			take_text(reader, field, text);
	}
	if (field->rule && field->rule->is_date) {
		*value = NAN;
		return true;
	}
	*value = convert(field, *value);
	if (reader->contents[field->column].text) {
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

static bool check_base_cells(struct reader *reader) {
	size_t line = reader->csv->line_number;
	if (isnan(reader->row[GP_COLUMN_SURFACE])) {
		return gp_csv_fail(reader->csv, line, "surface is empty");
	}
	for (size_t i = 0; i < GP_FIRST_COUNTER; i++) {
		double value = reader->row[i];
		const char *fault = NULL;
		if (fabs(value) > GP_BASE_VALUE_MAX) {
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

static void leave_out_total(struct reader *reader, size_t line) {
	gp_progress_clear(&reader->csv->progress);
	gp_log("%s, line %zu: this row is a total or a note, not a frame, and is left out",
		reader->capture->path, line);
}

/* Whether the row says which frame it is, or when. */
static bool has_place(const struct reader *reader) {
	return !isnan(reader->row[GP_COLUMN_FRAME]) ||
		!isnan(reader->row[GP_COLUMN_TIME_S]);
}

static void grow(struct reader *reader) {
	reader->capacity = reader->capacity * 2 + 16;
	for (size_t i = GP_COLUMN_TIME_S; i <= GP_COLUMN_FRAME_MS; i++) {
		struct gp_capture_column *column = &reader->capture->columns[i];
		column->plain = gp_resize(
			column->plain, reader->capacity, sizeof(double));
	}
}

static bool add_row(struct reader *reader) {
	struct gp_capture *capture = reader->capture;
	if (reader->has_places && !has_place(reader)) {
		leave_out_total(reader, reader->csv->line_number);
		return true;
	}
	reader->has_places = has_place(reader);
	capture->has_times |= !isnan(reader->row[GP_COLUMN_TIME_S]);
	if (!check_base_cells(reader)) {
		return false;
	}
	if (reader->header.surface_cell_count > 0) {
		reader->row[GP_COLUMN_SURFACE] =
			(double)find_named_surface(reader);
	}
	gp_series_append(&reader->lines, (double)reader->csv->line_number);
	if (capture->row_count == reader->capacity) {
		grow(reader);
	}
	struct gp_capture_column *columns = capture->columns;
	const double *row = reader->row;
	gp_series_append(
		&columns[GP_COLUMN_FRAME].packed, row[GP_COLUMN_FRAME]);
	gp_series_append(
		&columns[GP_COLUMN_SURFACE].packed, row[GP_COLUMN_SURFACE]);
	gp_capture_time_s(capture)[capture->row_count] = row[GP_COLUMN_TIME_S];
	gp_capture_frame_ms(capture)[capture->row_count] =
		row[GP_COLUMN_FRAME_MS];
	for (size_t i = GP_FIRST_COUNTER, end = capture->column_count; i < end;
		i++) {
		gp_series_append(&columns[i].packed, row[i]);
	}
	reader->frame_ms_sum += fmax(reader->row[GP_COLUMN_FRAME_MS], 0);
	capture->row_count++;
	return true;
}

/* Reads a line of plain numbers in one pass. False if it is anything else. */
static bool scan_numbers(struct reader *reader) {
	const struct gp_header *header = &reader->header;
	const char *next = reader->csv->line;
	const char *end = next + reader->csv->line_length;
	char separator = header->separator;
	char mark = reader->decimal_mark;
	if (mark == separator) {
		return false;
	}
	const struct gp_field *last = &header->fields[header->field_count - 1];
	for (const struct gp_field *field = header->fields;; field++) {
		double value = NAN;
		next = gp_cell_scan(next, mark, &value);
		reader->row[field->column] = value;
		if (field == last) {
			break;
		}
		if (*next != separator) {
			return false;
		}
		next++;
	}
	if (next != end) {
		return false;
	}
	for (size_t i = 0; reader->converts && i < header->field_count; i++) {
		double *value = &reader->row[header->fields[i].column];
		*value = convert(&header->fields[i], *value);
	}
	return !isnan(reader->row[GP_COLUMN_FRAME_MS]);
}

static bool is_text(const struct reader *reader, const char *cell) {
	double value;
	char mark;
	return *cell != '\0' && !gp_cell_number(cell, &value, &mark) &&
		!is_blank(reader->header.format, cell);
}

/* A word such as "Total" in the first column, where a number belongs. */
static bool is_labelled(const struct reader *reader) {
	const struct gp_header *header = &reader->header;
	const char *label = reader->csv->cells[0];
	if (!header->fields[0].rule || strchr("0123456789+-", *label) ||
		!is_text(reader, label)) {
		return false;
	}
	for (size_t i = 0; i < header->field_count; i++) {
		if (header->fields[i].wanted &&
			header->fields[i].column == GP_COLUMN_FRAME_MS) {
			return !is_text(reader, reader->csv->cells[i]);
		}
	}
	return false;
}

static bool read_cells(struct reader *reader) {
	const struct gp_header *header = &reader->header;
	if (is_labelled(reader)) {
		leave_out_total(reader, reader->csv->line_number);
		return true;
	}
	for (size_t i = 0; i < header->field_count; i++) {
		const struct gp_field *field = &header->fields[i];
		if (field->wanted &&
			!read_cell(reader, field, reader->csv->cells[i],
				&reader->row[field->column])) {
			return false;
		}
	}
	if (header->has_machine_cells) {
		gp_header_read_machine(header, reader->csv, reader->capture);
	}
	return add_row(reader);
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
	if (reader->only_numbers && reader->short_line == 0 &&
		scan_numbers(reader)) {
		return add_row(reader);
	}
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
	if (csv->filled_count > wanted && !reader->header.has_machine_cells) {
		return gp_csv_fail(csv, csv->line_number,
			"%zu cells where the header has %zu", csv->filled_count,
			wanted);
	}
	return read_cells(reader);
}

static void drop_what_is_unusable(struct reader *reader) {
	struct gp_capture *capture = reader->capture;
	gp_progress_clear(&reader->csv->progress);
	if (reader->short_line > 0) {
		capture->unfinished = true;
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

/* A total without a label may have added up the clock too. */
static void leave_out_last_if_total(struct reader *reader) {
	struct gp_capture *capture = reader->capture;
	if (capture->row_count <= LEAST_ROWS_OF_A_TOTAL) {
		return;
	}
	size_t last = capture->row_count - 1;
	const double *time_s = gp_capture_time_s(capture);
	double ms = gp_capture_frame_ms(capture)[last];
	double step_ms = (time_s[last] - time_s[last - 1]) * 1e3;
	if (fabs(reader->frame_ms_sum - 2 * ms) < 1e-4 * ms &&
		!(fabs(step_ms - ms) < 0.1 * ms)) {
		leave_out_total(
			reader, (size_t)gp_series_at(&reader->lines, last));
		capture->row_count--;
	}
}

/* Not if the log has gone on since, or the user has trimmed it. */
static bool is_next_frame(const struct reader *reader) {
	const struct gp_capture *capture = reader->capture;
	double last = NAN;
	for (size_t i = 0; i < capture->row_count; i++) {
		if (gp_column_at(&capture->columns[GP_COLUMN_SURFACE], i) ==
			reader->row[GP_COLUMN_SURFACE]) {
			last = fmax(last,
				gp_column_at(
					&capture->columns[GP_COLUMN_FRAME], i));
		}
	}
	return reader->row[GP_COLUMN_FRAME] == last + 1;
}

/* By name, since the user may have moved or deleted the log's columns. */
static void add_waiting_row(
	struct reader *reader, const struct gp_rows *waiting) {
	const struct gp_capture *capture = reader->capture;
	const double *cells = gp_rows_at(waiting, waiting->count - 1);
	for (size_t i = 0; i < capture->column_count; i++) {
		const struct gp_capture_column *column = gp_capture_find(
			waiting->capture, capture->columns[i].name);
		reader->row[i] = column
			? cells[column - waiting->capture->columns]
			: NAN;
	}
	if (is_next_frame(reader)) {
		add_row(reader);
	}
}

static void add_waiting_rows(struct reader *reader) {
	char *text = reader->capture->waiting_rows;
	const char *header = strsep(&text, "\n");
	struct gp_rows waiting = {0};
	if (header && gp_is_shim_header(header) &&
		gp_rows_init(&waiting, header, reader->capture->path)) {
		for (size_t i = 0; text && *text && i < MOST_WAITING_ROWS;
			i++) {
			gp_rows_add(&waiting, strsep(&text, "\n"));
			if (waiting.count > i) {
				add_waiting_row(reader, &waiting);
			}
		}
	}
	gp_rows_finish(&waiting);
}

static void start_rows(struct reader *reader) {
	const struct gp_header *header = &reader->header;
	for (size_t i = 0; i < GP_FIRST_COUNTER; i++) {
		reader->row[i] = i == GP_COLUMN_SURFACE ? 1 : NAN;
	}
	reader->only_numbers = !header->format->only_ruled_columns;
	for (size_t i = 0; i < header->field_count; i++) {
		reader->only_numbers &= header->fields[i].wanted;
		reader->converts |= convert(&header->fields[i], 1) != 1;
	}
}

static bool read_rows(struct reader *reader) {
	struct gp_capture *capture = reader->capture;
	const struct gp_log_format *format = reader->header.format;
	start_rows(reader);
	grow(reader);
	while (gp_csv_next_line(reader->csv) && read_line(reader)) {
	}
	if (reader->csv->failed) {
		return false;
	}
	capture->alone = format != &gp_format_gpuprof;
	if (reader->has_sidecar && !capture->alone &&
		!gp_capture_load_sidecar(capture)) {
		return false;
	}
	add_waiting_rows(reader);
	drop_what_is_unusable(reader);
	leave_out_last_if_total(reader);
	size_t repeated_row;
	if (!gp_capture_order(capture, &repeated_row)) {
		return gp_csv_fail(reader->csv,
			(size_t)gp_series_at(&reader->lines, repeated_row),
			"an earlier row has the same frame and surface");
	}
	for (struct named_surface *surface = reader->named_surfaces;
		surface && surface->id <= capture->surface_count;
		surface = surface->hh.next) {
		capture->surfaces[surface->id - 1].label = surface->label;
		surface->label = NULL;
	}
	if (format->finish && capture->row_count > 0) {
		format->finish(capture, &reader->header);
	}
	gp_capture_fill_times(capture);
	if (format != &gp_format_gpuprof) {
		gp_capture_check_foreign(capture, format);
	}
	gp_capture_join_timeline(capture);
	gp_capture_leave_out_slowed(capture);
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
	gp_series_finish(&reader->lines);
	free(reader);
}

static struct gp_capture *read_log(
	FILE *file, const char *path, bool has_sidecar) {
	struct gp_capture *capture = gp_alloc(1, sizeof(*capture));
	capture->path = gp_format("%s", path);
	struct reader *reader = gp_alloc(1, sizeof(*reader));
	reader->capture = capture;
	reader->has_sidecar = has_sidecar;
	reader->csv = gp_csv_create(file, path);
	if (!gp_header_read(&reader->header, reader->csv, capture) ||
		!read_rows(reader)) {
		gp_capture_destroy(capture);
		capture = NULL;
	}
	destroy_reader(reader);
	return capture;
}

struct gp_capture *gp_capture_read(FILE *file, const char *path) {
	return read_log(file, path, false);
}

/* A log that was deleted in play leaves its sidecar to say so. */
static void explain_missing(const char *path) {
	int error = errno;
	char sidecar[PATH_MAX];
	struct gp_capture *capture = gp_alloc(1, sizeof(*capture));
	capture->path = gp_format("%s", path);
	if (error == ENOENT &&
		gp_capture_file_find(sidecar, path, GP_FILE_SIDECAR)) {
		gp_capture_load_sidecar(capture);
	}
	if (capture->cut_short) {
		gp_log("cannot open %s: %s; it %s while the game ran", path,
			strerror(error), capture->cut_short);
	} else {
		gp_log("cannot open %s: %s", path, strerror(error));
	}
	gp_capture_destroy(capture);
}

static struct gp_capture *read_alone(FILE *file, const char *path) {
	struct gp_capture *capture = gp_capture_read(file, path);
	if (capture) {
		capture->alone = true;
	}
	return capture;
}

struct gp_capture *gp_capture_open(const char *path) {
	if (strcmp(path, "-") == 0) {
		return read_alone(stdin, "standard input");
	}
	FILE *file = fopen(path, "re");
	if (!file) {
		explain_missing(path);
		return NULL;
	}
	struct gp_capture *capture = read_log(file, path, true);
	if (capture && capture->has_times &&
		gp_events_are_of_another_run(capture) &&
		fseek(file, 0, SEEK_SET) == 0) {
		gp_log("the files beside %s are from another run, since their times do not fit its frames; going on without them",
			path);
		gp_capture_destroy(capture);
		capture = read_alone(file, path);
	}
	fclose(file);
	return capture;
}
