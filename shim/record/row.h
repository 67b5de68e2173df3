#ifndef GP_SHIM_RECORD_ROW_H
#define GP_SHIM_RECORD_ROW_H

#include "counters/plan.h"

/* The lines of the log. Names and numbers hold nothing that CSV must quote. */

/* How each column is written, worked out once. It is one block of memory. */
struct gp_row_layout;

struct gp_row_layout *gp_row_layout_create(const struct gp_plan *plan);

/* The most bytes in any one line. */
size_t gp_row_max_length(const struct gp_plan *plan);

/* Both return the end of the line, which is after its newline. */
char *gp_row_put_header(char *out, const struct gp_plan *plan);
char *gp_row_put(char *out, const struct gp_row_layout *layout,
	const struct gp_value *values);

/* The most bytes that a text of this length takes as a cell. */
#define GP_TEXT_CELL_MAX(length) (2 * (length) + 3)

/*
 * One cell of the game's text, with no comma after it. It stays on one line, is
 * valid UTF-8, and is no formula to a spreadsheet.
 */
char *gp_row_put_text(char *out, const char *text);

#endif
