#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/common/capture/csv.h"
#include "cli/common/memory.h"
#include "counters/name.h"
#include "counters/util/log.h"

/* The longest line and its CRLF. */
#define BUFFER_SIZE (GP_CSV_LINE_MAX + 2)
/* So much text stays in the cache while it is read. */
#define USUAL_READ (1 << 16)

bool gp_csv_fail(struct gp_csv *csv, size_t line, const char *format, ...) {
	char cause[512];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	gp_progress_clear(&csv->progress);
	gp_log("%s, line %zu: %s", csv->path, line, cause);
	csv->failed = true;
	return false;
}

static void refill(struct gp_csv *csv, size_t most) {
	size_t kept = (size_t)(csv->end - csv->next);
	memmove(csv->buffer, csv->next, kept);
	size_t room = BUFFER_SIZE - kept;
	size_t got = fread(
		csv->buffer + kept, 1, room < most ? room : most, csv->file);
	if (ferror(csv->file)) {
		gp_csv_fail(csv, csv->line_number + 1, "cannot read: %s",
			strerror(errno));
	}
	csv->next = csv->buffer;
	csv->end = csv->buffer + kept + got;
	/* After a power cut, file systems pad a file with zeros. */
	while (feof(csv->file) && csv->end > csv->next && !csv->end[-1]) {
		csv->end--;
	}
	*csv->end = '\0';
	csv->bytes_read += got;
	gp_progress_update(&csv->progress, csv->bytes_read);
}

struct gp_csv *gp_csv_create(FILE *file, const char *path) {
	struct gp_csv *csv = gp_alloc(1, sizeof(*csv));
	struct stat status = {0};
	fstat(fileno(file), &status);
	csv->path = path;
	csv->file = file;
	csv->progress = gp_progress_start("reading", (uint64_t)status.st_size);
	csv->buffer = csv->next = csv->end =
		gp_resize(NULL, BUFFER_SIZE + 1, 1);
	csv->cell_text = gp_resize(NULL, BUFFER_SIZE, 1);
	csv_init(&csv->parser, CSV_STRICT | CSV_STRICT_FINI);
	refill(csv, BUFFER_SIZE);
	if (strncmp(csv->next, GP_BYTE_ORDER_MARK,
		    strlen(GP_BYTE_ORDER_MARK)) == 0) {
		csv->next += strlen(GP_BYTE_ORDER_MARK);
	}
	return csv;
}

void gp_csv_destroy(struct gp_csv *csv) {
	gp_progress_clear(&csv->progress);
	csv_free(&csv->parser);
	free(csv->cell_text);
	free(csv->buffer);
	free(csv);
}

/* Up to a CR, an LF or a NUL. strcspn takes several times as long. */
static size_t measure_line(const struct gp_csv *csv) {
	const char *end = strchrnul(csv->next, csv->ends_in_cr ? '\r' : '\n');
	const char *other = memchr(csv->next, csv->ends_in_cr ? '\n' : '\r',
		(size_t)(end - csv->next));
	return (size_t)((other ? other : end) - csv->next);
}

/* The line may go on, or its CR may have an LF still to come. */
static bool may_go_on(const struct gp_csv *csv, size_t length) {
	return !csv->failed &&
		(csv->next + length + 1 >= csv->end ||
			csv->next[length] == '\0');
}

bool gp_csv_next_line(struct gp_csv *csv) {
	size_t length = measure_line(csv);
	for (int try = 0; try < 2 && may_go_on(csv, length); try++) {
		refill(csv, try == 0 ? USUAL_READ : BUFFER_SIZE);
		length = measure_line(csv);
	}
	if (csv->failed || csv->next == csv->end) {
		return false;
	}
	csv->line_number++;
	if (length > GP_CSV_LINE_MAX) {
		return gp_csv_fail(csv, csv->line_number,
			"longer than the limit of %d bytes", GP_CSV_LINE_MAX);
	}
	csv->line = csv->next;
	csv->line_length = length;
	csv->next += length;
	if (csv->next == csv->end) {
		return true;
	}
	if (*csv->next == '\0') {
		return gp_csv_fail(csv, csv->line_number,
			"a NUL byte: the file is binary or UTF-16; save it as CSV in UTF-8");
	}
	csv->next += csv->next[0] == '\r' && csv->next[1] == '\n' ? 2 : 1;
	csv->ends_in_cr = csv->next[-1] == '\r';
	return true;
}

void gp_csv_skip_to_tail(struct gp_csv *csv, long bytes) {
	struct stat status;
	if (fstat(fileno(csv->file), &status) == 0 &&
		status.st_size > BUFFER_SIZE + bytes &&
		fseek(csv->file, -bytes, SEEK_END) == 0) {
		csv->next = csv->end;
		gp_csv_next_line(csv);
	}
}

/* Trims the cell and ends it with a NUL, in place. */
static inline void add_cell(struct gp_csv *csv, char *start, char *end) {
	while (start < end && (*start == ' ' || *start == '\t')) {
		start++;
	}
	while (end > start && (end[-1] == ' ' || end[-1] == '\t')) {
		end--;
	}
	*end = '\0';
	if (csv->cell_count < GP_CSV_COLUMNS_MAX) {
		csv->cells[csv->cell_count] = start;
	}
	csv->cell_count++;
	if (end > start) {
		csv->filled_count = csv->cell_count;
	}
}

static void take_cell(void *text, size_t length, void *data) {
	struct gp_csv *csv = data;
	char *start = csv->cell_text_end;
	if (length > 0) {
		memcpy(start, text, length);
	}
	add_cell(csv, start, start + length);
	csv->cell_text_end += length + 1;
}

/* libcsv's own choice would swallow tabs that are separators. */
static int is_space(unsigned char byte) {
	return byte == ' ';
}

static bool split_quoted(struct gp_csv *csv, char separator) {
	struct csv_parser *parser = &csv->parser;
	csv->cell_text_end = csv->cell_text;
	csv_set_delim(parser, (unsigned char)separator);
	csv_set_space_func(parser, is_space);
	if (csv_parse(parser, csv->line, csv->line_length, take_cell, NULL,
		    csv) == csv->line_length &&
		csv_fini(parser, take_cell, NULL, csv) == 0) {
		return true;
	}
	csv_free(parser);
	csv_init(parser, CSV_STRICT | CSV_STRICT_FINI);
	return false;
}

/* On a long log libcsv would double a report's time, only to find commas. */
static void split_unquoted(struct gp_csv *csv, char separator) {
	char *start = csv->cell_text;
	char *line_end = mempcpy(start, csv->line, csv->line_length);
	*line_end = separator;
	while (start <= line_end) {
		char *end = memchr(
			start, separator, (size_t)(line_end - start) + 1);
		add_cell(csv, start, end);
		start = end + 1;
	}
}

bool gp_csv_split(struct gp_csv *csv, char separator) {
	csv->cell_count = csv->filled_count = 0;
	if (memchr(csv->line, '"', csv->line_length)) {
		return split_quoted(csv, separator);
	}
	split_unquoted(csv, separator);
	return true;
}

size_t gp_csv_find(const struct gp_csv *csv, const char *text) {
	for (size_t i = 0; i < csv->cell_count && i < GP_CSV_COLUMNS_MAX; i++) {
		if (gp_name_equals(csv->cells[i], text)) {
			return i;
		}
	}
	return SIZE_MAX;
}

bool gp_csv_check_headings(struct gp_csv *csv) {
	if (csv->filled_count > GP_CSV_COLUMNS_MAX) {
		return gp_csv_fail(csv, csv->line_number,
			"%zu columns are more than the limit of %d",
			csv->filled_count, GP_CSV_COLUMNS_MAX);
	}
	for (size_t i = 0; i < csv->filled_count; i++) {
		const char *name = csv->cells[i];
		if (name[0] != '\0' && gp_csv_find(csv, name) != i) {
			return gp_csv_fail(csv, csv->line_number,
				"two columns are named '%.60s'", name);
		}
	}
	return true;
}
