#ifndef GP_CLI_COMPARE_COMMAND_H
#define GP_CLI_COMPARE_COMMAND_H

#include "cli/command.h"

extern const struct gp_command gp_compare_command;

#endif
