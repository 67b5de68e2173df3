#ifndef GP_CLI_DOCTOR_STACKS_H
#define GP_CLI_DOCTOR_STACKS_H

#include "cli/doctor/exam.h"

/* Samples a child as 'gpuprof run' does a game, and judges those checks. */
void gp_examine_stacks(struct gp_exam *exam);

#endif
