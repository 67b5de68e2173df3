#ifndef GP_CLI_REPORT_COMMAND_H
#define GP_CLI_REPORT_COMMAND_H

#include "cli/command.h"

extern const struct gp_command gp_report_command;

#endif
