#ifndef GP_CLI_COMMON_OUTPUT_H
#define GP_CLI_COMMON_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Opens the file that is made from a log, or from none if `log_path` is NULL;
 * "-" is standard output. NULL, after a message, if it cannot be written, or is
 * that log or a file of any capture.
 */
FILE *gp_output_open(const char *path, const char *log_path);

/* The same for HTML, which replaces no CSV file at all. */
FILE *gp_output_open_page(const char *path, const char *log_path);

/* The check of gp_output_open alone, for an output made from several logs. */
bool gp_output_is_allowed(const char *path, const char *log_path);

/* False, after a message, if any write failed. */
bool gp_output_close(FILE *file, const char *path);

#endif
