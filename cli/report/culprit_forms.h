#ifndef GP_CLI_REPORT_CULPRIT_FORMS_H
#define GP_CLI_REPORT_CULPRIT_FORMS_H

#include "cli/report/report.h"

/* Culprits, and the code behind ordinary frames, in each form of the report. */

/* At most `most` culprits, to go under the hitch's own line. */
void gp_report_print_hitch_culprits(const struct gp_report *report,
	const struct gp_hitch *hitch, size_t most, FILE *out);

/* Sections of at most `most` rows. Each prints nothing if it would add none. */
void gp_report_print_culprits(
	const struct gp_report *report, size_t most, FILE *out);
void gp_report_print_profile(
	const struct gp_report *report, size_t most, FILE *out);

void gp_report_print_culprits_markdown(
	const struct gp_report *report, FILE *out);

void gp_report_add_hitch_culprits_json(struct json_object *entry,
	const struct gp_report *report, const struct gp_hitch *hitch);
void gp_report_add_culprits_json(
	struct json_object *root, const struct gp_report *report);

/* For the page: a `tree` for each of the first of `hitches`, worst first. */
void gp_report_add_call_trees(
	struct json_object *hitches, const struct gp_report *report);

#endif
