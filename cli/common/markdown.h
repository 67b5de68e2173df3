#ifndef GP_CLI_COMMON_MARKDOWN_H
#define GP_CLI_COMMON_MARKDOWN_H

#include <stdio.h>

/*
 * Writes text that stays text inside a line or a table's cell: it makes no
 * markup, and mentions no user or issue.
 */
void gp_markdown_text(FILE *out, const char *text);

#endif
