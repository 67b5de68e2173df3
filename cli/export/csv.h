#ifndef GP_CLI_EXPORT_CSV_H
#define GP_CLI_EXPORT_CSV_H

#include "cli/export/export.h"

/* What the two CSV formats share. */

/* Writes a cell that needs no quotes and is no formula. NULL is empty. */
void gp_export_text(FILE *out, const char *text);

/* Writes a comma and the cell, which is `unknown` for NaN. */
void gp_export_number(FILE *out, double value, const char *unknown);

void gp_export_say_what_is_left_out(const struct gp_export *job);

#endif
