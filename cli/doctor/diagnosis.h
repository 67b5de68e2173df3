#ifndef GP_CLI_DOCTOR_DIAGNOSIS_H
#define GP_CLI_DOCTOR_DIAGNOSIS_H

#include "cli/doctor/cost.h"
#include "cli/doctor/exam.h"

/* All that one run of doctor found. */
struct gp_diagnosis {
	struct json_object *machine; /* as 'gpuprof info --json' prints it */
	char *gpu; /* NULL if there is no GL context */
	bool software;
	struct gp_exam exam;
	struct gp_capture *free_log, *synced_log; /* NULL if the run failed */
	bool has_costs;
	struct gp_cost costs[GP_COST_SETTINGS];
	struct json_object *messages;
};

/* Takes some seconds. False, after a message, without `node` or the shim. */
bool gp_diagnosis_init(
	struct gp_diagnosis *diagnosis, const char *node, bool with_costs);
void gp_diagnosis_finish(struct gp_diagnosis *diagnosis);

/* Something was checked, and nothing failed. */
bool gp_diagnosis_passed(const struct gp_diagnosis *diagnosis);

void gp_diagnosis_print(FILE *out, const struct gp_diagnosis *diagnosis);
struct json_object *gp_diagnosis_to_json(const struct gp_diagnosis *diagnosis);

#endif
