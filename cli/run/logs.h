#ifndef GP_CLI_RUN_LOGS_H
#define GP_CLI_RUN_LOGS_H

#include "cli/run/roster.h"

/* Sums up the game's log on standard error, and says what became of it. */
void gp_sum_up_game(const struct gp_run_game *game);

#endif
