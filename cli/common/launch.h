#ifndef GP_CLI_COMMON_LAUNCH_H
#define GP_CLI_COMMON_LAUNCH_H

#include <stdbool.h>

/* Running a program under the shim. */
struct gp_launch {
	char *folder; /* private and temporary */
	char *preload; /* LD_PRELOAD: the shim, then what was there */
};

/* False, after a message, if the shim is not to be found. */
bool gp_launch_init(struct gp_launch *launch);

/* Removes the folder, with whatever the caller put in it. */
void gp_launch_finish(struct gp_launch *launch);

/*
 * Runs the program to its end, passing on the signals that are sent to us, and
 * returns its wait status. `settings` are "NAME=value" or, to unset, "NAME".
 * Both lists end with NULL. One that cannot start gets a message, and exits
 * with 126 or 127 as in a shell.
 */
int gp_launch_run(const struct gp_launch *launch, char *const argv[],
	char *const settings[]);

#endif
