#ifndef GP_CLI_REPORT_PASSES_H
#define GP_CLI_REPORT_PASSES_H

#include "cli/report/report.h"

/* After gp_report_init, for a report that is to have them. */
void gp_report_read_passes(struct gp_report *report);

/* The render passes in each form. They show nothing if the report has none. */

void gp_report_print_passes(
	const struct gp_report *report, size_t most, FILE *out);
void gp_report_print_passes_markdown(const struct gp_report *report, FILE *out);
void gp_report_add_passes_json(
	struct json_object *root, const struct gp_report *report);

/* Adds what the page draws to its data. */
void gp_report_add_pass_chart(
	struct json_object *root, const struct gp_report *report);

/* Which pass costs most, as a sentence, or NULL. Free it. */
char *gp_report_dearest_pass(const struct gp_report *report);

#endif
