#ifndef GP_CLI_COMMON_CAPTURE_CELL_H
#define GP_CLI_COMMON_CAPTURE_CELL_H

#include <stdbool.h>

/*
 * Reads a finite decimal number that is all of `text`. `mark` is set to its
 * decimal mark, '.' or ',', or to '\0' if it has none.
 */
bool gp_cell_number(const char *text, double *value, char *mark);

#endif
