#ifndef GP_CLI_RUN_WATCH_H
#define GP_CLI_RUN_WATCH_H

#include "cli/common/launch.h"
#include "cli/run/roster.h"
#include "cli/run/silence.h"

/* A program, and all that it starts, from the launch to the last game's end. */
struct gp_watch {
	struct gp_signals signals;
	struct gp_roster roster;
	pid_t program; /* 0 once it has ended */
	int status; /* the wait status with which we are to end */
	struct gp_clue clue;

	/* What started before the latest game drew is taken for a service. */
	uint64_t newcomers_since;
	uint64_t newcomers_cpu_time;
	int64_t idle_since_ns; /* when the program and all games had ended */
	int64_t loading_ns; /* when a newcomer last looked like a game */
	int64_t next_look_ns, look_period_ns;
	bool interrupted;
};

/*
 * Runs the program, and returns when it and every game that it started have
 * ended. False, after a message, if it could not be started.
 */
bool gp_watch_run(struct gp_watch *watch, const struct gp_launch *launch,
	char *const argv[]);

#endif
