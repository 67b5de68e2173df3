#ifndef GP_CLI_DOCTOR_DOCTOR_H
#define GP_CLI_DOCTOR_DOCTOR_H

#include "cli/command.h"

extern const struct gp_command gp_doctor_command;

#endif
