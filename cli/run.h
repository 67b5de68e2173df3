#ifndef GP_CLI_RUN_H
#define GP_CLI_RUN_H

#include "cli/command.h"

extern const struct gp_command gp_run_command;

#endif
