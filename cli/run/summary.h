#ifndef GP_CLI_RUN_SUMMARY_H
#define GP_CLI_RUN_SUMMARY_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Prints the short form of the report. False if the log is unreadable, which
 * gets a message, or has no frame times, which gets none.
 */
bool gp_report_summary(FILE *log, const char *path, FILE *out);

#endif
