#ifndef GP_CLI_EXPORT_CSV_H
#define GP_CLI_EXPORT_CSV_H

#include "cli/export/export.h"

/* What the two CSV formats share. */

/* Writes a cell that needs no quotes and is no formula. NULL is empty. */
void gp_export_text(FILE *out, const char *text);

/* Writes a comma and the cell, which is `unknown` for NaN. */
void gp_export_number(FILE *out, double value, const char *unknown);

void gp_export_say_which_surface(const struct gp_export *job);

/*
 * Neither format has marks, but their readers find columns by name. So a span
 * with marks gets a last column, with each in the first row to end after it.
 */
struct gp_mark_column {
	const struct gp_span *span;
	bool present;
	size_t next; /* the first of the capture's marks that is not written */
	size_t last_row; /* with a frame time; it takes the last marks */
};

struct gp_mark_column gp_mark_column_of(const struct gp_span *span);

/* These end a line. Rows come in order. */
void gp_mark_column_end_header(const struct gp_mark_column *column, FILE *out);
void gp_mark_column_end_row(
	struct gp_mark_column *column, size_t row, FILE *out);

#endif
