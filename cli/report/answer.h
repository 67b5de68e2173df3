#ifndef GP_CLI_REPORT_ANSWER_H
#define GP_CLI_REPORT_ANSWER_H

#include "cli/report/report.h"

/* A limit of fewer frames than this is not put into words. */
#define GP_NAMED_LIMIT_PERCENT 25

/* What a report leads with. Free each sentence. */
struct gp_answer {
	char *sentences[4];
	size_t count;
};

struct gp_answer gp_answer_of(const struct gp_report *report);

#endif
