#ifndef GP_CLI_LIST_H
#define GP_CLI_LIST_H

#include "cli/command.h"

extern const struct gp_command gp_list_command;

#endif
