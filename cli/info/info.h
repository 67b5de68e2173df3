#ifndef GP_CLI_INFO_INFO_H
#define GP_CLI_INFO_INFO_H

#include "cli/command.h"

extern const struct gp_command gp_info_command;

#endif
