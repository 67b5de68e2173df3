#ifndef GP_CLI_COMMON_CAPTURE_TABLE_H
#define GP_CLI_COMMON_CAPTURE_TABLE_H

#include "cli/common/capture/csv.h"
#include "cli/common/capture/span.h"
#include "counters/util/capture_file.h"

#define GP_NO_COLUMN SIZE_MAX

/*
 * Reads a table that lies beside a log, such as its passes, and holds one row
 * at a time. If the table has the column `frame`, only the rows of the span's
 * frames come. They come in the file's order, which a spreadsheet may have
 * changed.
 */
struct gp_table_reader {
	char **headings;
	size_t column_count;
	size_t span_row; /* of the present row's frame */

	const struct gp_span *span;
	char path[PATH_MAX];
	FILE *file;
	struct gp_csv *csv;
	char separator, decimal_mark;
	size_t frame_column, surface_column;
	double frame, surface; /* those that span_row was found for */
	bool in_span;
};

/*
 * The header is the first line that has the cell `heading`. NULL if the log has
 * no such table, and after a message if that cannot be read.
 */
struct gp_table_reader *gp_table_open(const struct gp_span *span,
	enum gp_file_kind kind, const char *heading);

/* False if there was a fault, which has had its message: use none of it. */
bool gp_table_close(struct gp_table_reader *table);

/* In any letter case. GP_NO_COLUMN if there is none; its cells are empty. */
size_t gp_table_column(const struct gp_table_reader *table, const char *name);

/* False at the end, and after a fault. A torn last row is left out. */
bool gp_table_next(struct gp_table_reader *table);

/* Valid until the next row. */
const char *gp_table_text(const struct gp_table_reader *table, size_t column);

/* NaN if the cell is empty. Text in it is a fault. */
double gp_table_number(struct gp_table_reader *table, size_t column);

/* A fault in the present row's cell: "NAME is 'TEXT', which is FAULT". */
void gp_table_refuse(
	struct gp_table_reader *table, size_t column, const char *fault);

#endif
