#ifndef GP_CLI_DOCTOR_EXAM_H
#define GP_CLI_DOCTOR_EXAM_H

#include "cli/common/capture/capture.h"
#include "cli/common/machine.h"
#include "cli/doctor/checks.h"

/* The checks as they apply to one machine, and how they came out. */

enum gp_verdict {
	GP_VERDICT_PASS,
	GP_VERDICT_FAIL,
	GP_VERDICT_UNAVAILABLE,
};

struct gp_finding {
	struct gp_check check; /* its limits in the counter's own unit */
	const char *source; /* NULL if none knows the counter */
	enum gp_verdict verdict;
	double measured; /* NaN if nothing was */
	struct gp_status reason; /* unless it passed */
};

struct gp_exam {
	struct gp_finding *findings; /* one for each of gp_checks */
	char *counters; /* GL's GPUPROF_COUNTERS */
};

const char *gp_verdict_name(enum gp_verdict verdict);

/* A check that can be made here has failed until it is judged. */
void gp_exam_init(struct gp_exam *exam, struct gp_machine *machine);
void gp_exam_finish(struct gp_exam *exam);

/* Whether a run of the schedule in that way would settle any check. */
bool gp_exam_needs(
	const struct gp_exam *exam, enum gp_api api, enum gp_mode mode);

/* Judges the checks that belong to one run of the schedule. */
void gp_exam_judge(struct gp_exam *exam, enum gp_api api, enum gp_mode mode,
	const struct gp_capture *log);

/* Judges a figure from no log. With an `absence`, it is unavailable. */
void gp_exam_give(struct gp_exam *exam, enum gp_api api, enum gp_mode mode,
	const char *counter, double measured, const char *absence);

/* Makes all checks of that API unavailable. */
void gp_exam_excuse(struct gp_exam *exam, enum gp_api api, const char *absence);

size_t gp_exam_count(const struct gp_exam *exam, enum gp_verdict verdict);

#endif
