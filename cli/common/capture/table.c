#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/common/capture/cell.h"
#include "cli/common/capture/header.h"
#include "cli/common/capture/table.h"
#include "cli/common/memory.h"
#include "counters/name.h"
#include "counters/util/log.h"

/* One that a spreadsheet has saved no longer begins as ours do. */
static bool find_file(char path[PATH_MAX], const struct gp_capture *capture,
	enum gp_file_kind kind) {
	struct stat status;
	return !capture->alone &&
		(gp_capture_file_find(path, capture->path, kind) ||
			(gp_capture_file_usual_name(
				 path, capture->path, kind) &&
				stat(path, &status) == 0 &&
				S_ISREG(status.st_mode) && status.st_size > 0));
}

static bool find_header(struct gp_table_reader *table, const char *heading) {
	struct gp_csv *csv = table->csv;
	while (csv->line_number < GP_HEADER_LINES_MAX &&
		gp_csv_next_line(csv)) {
		for (const char *next = GP_CSV_SEPARATORS; *next; next++) {
			if (gp_csv_split(csv, *next) && csv->filled_count > 1 &&
				gp_csv_find(csv, heading) != SIZE_MAX) {
				table->separator = *next;
				return gp_csv_check_headings(csv);
			}
		}
	}
	return !csv->failed &&
		gp_csv_fail(csv, 1,
			"none of the first %d lines is a header with '%s'",
			GP_HEADER_LINES_MAX, heading);
}

struct gp_table_reader *gp_table_open(const struct gp_span *span,
	enum gp_file_kind kind, const char *heading) {
	struct gp_table_reader *table = gp_alloc(1, sizeof(*table));
	if (find_file(table->path, span->capture, kind)) {
		table->file = fopen(table->path, "re");
		if (!table->file) {
			gp_log("cannot open %s: %s", table->path,
				strerror(errno));
		}
	}
	if (!table->file) {
		free(table);
		return NULL;
	}
	table->span = span;
	table->csv = gp_csv_create(table->file, table->path);
	if (!find_header(table, heading)) {
		gp_table_close(table);
		return NULL;
	}
	table->column_count = table->csv->filled_count;
	table->headings =
		gp_alloc(table->column_count, sizeof(*table->headings));
	for (size_t i = 0; i < table->column_count; i++) {
		table->headings[i] = gp_format("%s", table->csv->cells[i]);
	}
	table->frame_column = gp_table_column(table, "frame");
	table->surface_column = gp_table_column(table, "surface");
	table->frame = NAN;
	return table;
}

bool gp_table_close(struct gp_table_reader *table) {
	bool sound = !table->csv->failed;
	gp_csv_destroy(table->csv);
	if (!sound) {
		gp_log("going on without %s", table->path);
	}
	for (size_t i = 0; i < table->column_count; i++) {
		free(table->headings[i]);
	}
	free(table->headings);
	fclose(table->file);
	free(table);
	return sound;
}

size_t gp_table_column(const struct gp_table_reader *table, const char *name) {
	for (size_t i = 0; i < table->column_count; i++) {
		if (gp_name_equals(table->headings[i], name)) {
			return i;
		}
	}
	return GP_NO_COLUMN;
}

const char *gp_table_text(const struct gp_table_reader *table, size_t column) {
	const char *text =
		column == GP_NO_COLUMN ? "" : table->csv->cells[column];
	/* The shim puts this before text that a spreadsheet would run. */
	bool is_escaped =
		text[0] == '\'' && text[1] != '\0' && strchr("=+-@", text[1]);
	return text + is_escaped;
}

void gp_table_refuse(
	struct gp_table_reader *table, size_t column, const char *fault) {
	if (!table->csv->failed) {
		gp_csv_fail(table->csv, table->csv->line_number,
			"%.60s is '%.40s', which is %s",
			table->headings[column], gp_table_text(table, column),
			fault);
	}
}

double gp_table_number(struct gp_table_reader *table, size_t column) {
	const char *text = gp_table_text(table, column);
	double value;
	char mark;
	if (*text == '\0') {
		return NAN;
	}
	if (!gp_cell_number(text, &value, &mark)) {
		gp_table_refuse(table, column, "not a number");
		return NAN;
	}
	if (mark && table->decimal_mark && mark != table->decimal_mark) {
		gp_table_refuse(table, column,
			"written with another decimal mark than those above it; "
			"save the file without thousands separators");
		return NAN;
	}
	if (mark) {
		table->decimal_mark = mark;
	}
	return value;
}

static bool next_filled_line(struct gp_table_reader *table, bool *split) {
	while (gp_csv_next_line(table->csv)) {
		*split = gp_csv_split(table->csv, table->separator);
		if (!*split || table->csv->filled_count > 0) {
			return true;
		}
	}
	return false;
}

/* A row that is cut short is a fault only if another follows it. */
static bool next_whole_row(struct gp_table_reader *table) {
	struct gp_csv *csv = table->csv;
	bool split, next_split;
	if (!next_filled_line(table, &split)) {
		return false;
	}
	size_t line = csv->line_number, cells = csv->cell_count;
	bool is_short = !split || cells < table->column_count;
	if (!is_short && csv->filled_count <= table->column_count) {
		return true;
	}
	if (is_short && !next_filled_line(table, &next_split)) {
		gp_progress_clear(&csv->progress);
		gp_log("%s, line %zu: the last row was cut short, and is left out",
			table->path, line);
		return false;
	}
	if (!split) {
		return gp_csv_fail(csv, line,
			"a quote is not closed, or stands inside a cell");
	}
	return gp_csv_fail(csv, line, "%zu cells where the header has %zu",
		cells, table->column_count);
}

/* A spreadsheet's total has no frame, or a word in place of one. */
static bool is_total(const struct gp_table_reader *table) {
	const char *frame = gp_table_text(table, table->frame_column);
	return *frame == '\0' || !strchr("0123456789+-", *frame);
}

static bool is_in_span(struct gp_table_reader *table) {
	if (is_total(table)) {
		gp_progress_clear(&table->csv->progress);
		gp_log("%s, line %zu: this row is a total or a note, and is left out",
			table->path, table->csv->line_number);
		return false;
	}
	double frame = gp_table_number(table, table->frame_column);
	double surface = table->surface_column == GP_NO_COLUMN
		? (double)table->span->surface->id
		: gp_table_number(table, table->surface_column);
	if (frame != table->frame || surface != table->surface) {
		table->frame = frame;
		table->surface = surface;
		table->in_span = gp_span_find_frame(
			table->span, surface, frame, &table->span_row);
	}
	return table->in_span;
}

bool gp_table_next(struct gp_table_reader *table) {
	while (!table->csv->failed && next_whole_row(table)) {
		if (table->frame_column == GP_NO_COLUMN || is_in_span(table)) {
			return !table->csv->failed;
		}
	}
	return false;
}
