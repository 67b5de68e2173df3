#ifndef GP_CLI_EXPORT_COMMAND_H
#define GP_CLI_EXPORT_COMMAND_H

#include "cli/command.h"

extern const struct gp_command gp_export_command;

#endif
