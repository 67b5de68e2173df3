#ifndef GP_CLI_RUN_ROSTER_H
#define GP_CLI_RUN_ROSTER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "cli/stacks/recorder.h"

/* A process that has begun to draw under this run. */
struct gp_run_game {
	pid_t pid; /* as we see it, which a sandbox may not */
	uint64_t started; /* tells it from a later process with that pid */
	bool ended;
	char *program;
	char *log; /* as the game sees it; empty if it has no log file */
	int log_fd; /* O_PATH, so it follows the file; negative if none */
	struct gp_recorder *recorder; /* NULL unless it is being sampled */
};

/* The games, each as it announces itself. counters/util/control.h says how. */
struct gp_roster {
	int inherited, listener; /* for poll */
	int games_end;
	bool takes_stacks;
	struct gp_run_game *games;
	size_t count;
};

/* Sets GPUPROF_NOTIFY. False after a message. */
bool gp_roster_init(struct gp_roster *roster);
void gp_roster_finish(struct gp_roster *roster);

/* Notes which games have ended, and then adds the new ones. */
void gp_roster_update(struct gp_roster *roster);

/* Returns the milliseconds until it should be called again, or -1. */
int gp_roster_sample(struct gp_roster *roster);
void gp_roster_stop_sampling(struct gp_roster *roster);

/* NULL if all have ended. */
const struct gp_run_game *gp_roster_living(const struct gp_roster *roster);

#endif
