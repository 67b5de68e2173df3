#ifndef GP_CLI_COMMON_CAPTURE_CSV_H
#define GP_CLI_COMMON_CAPTURE_CSV_H

#include <csv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "cli/common/progress.h"

#define GP_BYTE_ORDER_MARK "\xef\xbb\xbf"

#define GP_CSV_LINE_MAX (1 << 20)
#define GP_CSV_COLUMNS_MAX 2048
#define GP_CSV_SEPARATORS ",;\t"

/* A CSV file, one line at a time. No cell of a log spans lines. */
struct gp_csv {
	const char *path;
	size_t line_number;
	bool failed;

	/* The line that was last split. Empty cells at its end are counted. */
	size_t cell_count;
	size_t filled_count; /* up to the last cell that is not empty */
	const char *cells[GP_CSV_COLUMNS_MAX];

	FILE *file;
	struct gp_progress progress;
	uint64_t bytes_read;
	char *buffer, *next, *end;
	const char *line;
	size_t line_length;
	bool ends_in_cr; /* the last line did, with no LF */
	struct csv_parser parser;
	char *cell_text, *cell_text_end;
};

struct gp_csv *gp_csv_create(FILE *file, const char *path);
void gp_csv_destroy(struct gp_csv *csv);

/* False at the end of the file, and after a failure. */
bool gp_csv_next_line(struct gp_csv *csv);

/* Passes over all but the whole lines in the file's last `bytes`. */
void gp_csv_skip_to_tail(struct gp_csv *csv, long bytes);

/* Fills `cells`, without quotes or outer spaces. False if a quote is amiss. */
bool gp_csv_split(struct gp_csv *csv, char separator);

/* The first cell that equals `text` in any letter case, or SIZE_MAX. */
size_t gp_csv_find(const struct gp_csv *csv, const char *text);

/* Fails if the cells are too many for a header, or two are the same. */
bool gp_csv_check_headings(struct gp_csv *csv);

/* Prints "PATH, line N: ...", sets `failed` and returns false. */
bool gp_csv_fail(struct gp_csv *csv, size_t line, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

#endif
