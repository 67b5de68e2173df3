#ifndef GP_CLI_COMMON_TERMINAL_H
#define GP_CLI_COMMON_TERMINAL_H

#include <stdio.h>

/*
 * Text from a game, a driver or a file must not steer the terminal. In it,
 * whatever is not a printable UTF-8 character is shown as '?'.
 */

void gp_print_text(FILE *out, const char *text);

/* The same for a line of a CSV file, whose tabs stay. Adds the newline. */
void gp_print_row(FILE *out, const char *row);

/*
 * In JSON such characters are escaped instead, so nothing is lost. So is '<',
 * which could end a script element.
 */
void gp_print_json_text(FILE *out, const char *json);

/* Takes exactly `width` columns: padded with spaces, or cut with a '~'. */
void gp_print_cell(FILE *out, const char *text, int width);

/*
 * Prints a space and the word at `column`, or the word at `indent` on a new
 * line if it would pass 80 columns. Returns the column after it.
 */
int gp_print_word(FILE *out, const char *word, int column, int indent);

/* Wraps `text` after `prefix`, with later lines indented as far. */
void gp_print_paragraph(FILE *out, const char *prefix, const char *text);

/* The columns that gp_print_text would take. */
int gp_text_width(const char *text);

/* A copy that is valid UTF-8, with U+FFFD for each bad byte. Free it. */
char *gp_text_to_utf8(const char *text);

#endif
