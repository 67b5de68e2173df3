#ifndef GP_CLI_LIVE_COMMANDS_H
#define GP_CLI_LIVE_COMMANDS_H

#include "cli/command.h"

extern const struct gp_command gp_top_command;
extern const struct gp_command gp_start_command;
extern const struct gp_command gp_stop_command;
extern const struct gp_command gp_mark_command;

#endif
