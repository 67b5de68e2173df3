#ifndef GP_CLI_RUN_SUMMARY_H
#define GP_CLI_RUN_SUMMARY_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Prints the short form of the report, of a log that the shim wrote, in memory
 * that does not grow with it. `path` leads to the sidecar. False if the log has
 * no frame times.
 */
bool gp_report_summary(FILE *log, const char *path, FILE *out);

#endif
