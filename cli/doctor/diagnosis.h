#ifndef GP_CLI_DOCTOR_DIAGNOSIS_H
#define GP_CLI_DOCTOR_DIAGNOSIS_H

#include "cli/doctor/cost.h"
#include "cli/doctor/exam.h"
#include "counters/driver.h"

struct gp_api_diagnosis {
	char *gpu; /* with its driver's version; NULL if the API is not here */
	struct gp_driver driver;
	struct gp_trial trials[GP_MODE_COUNT];
	struct gp_costs costs;
};

/* All that one run of doctor found. */
struct gp_diagnosis {
	struct json_object *machine; /* as 'gpuprof info --json' prints it */
	struct gp_exam exam;
	struct gp_api_diagnosis apis[GP_API_COUNT];
	struct json_object *messages;
};

/* Takes some seconds. False, after a message, without `node` or the shim. */
bool gp_diagnosis_init(
	struct gp_diagnosis *diagnosis, const char *node, bool with_costs);
void gp_diagnosis_finish(struct gp_diagnosis *diagnosis);

/* Something was drawn, and nothing failed. */
bool gp_diagnosis_passed(const struct gp_diagnosis *diagnosis);

void gp_diagnosis_print(FILE *out, const struct gp_diagnosis *diagnosis);
struct json_object *gp_diagnosis_to_json(const struct gp_diagnosis *diagnosis);

#endif
