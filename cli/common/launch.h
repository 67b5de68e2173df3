#ifndef GP_CLI_COMMON_LAUNCH_H
#define GP_CLI_COMMON_LAUNCH_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* Running a program under the shim. */
struct gp_launch {
	char *folder; /* private and temporary; NULL until it is needed */
	char *preload; /* LD_PRELOAD: the shim, then what was there */
};

/* Each is false after a message. */
bool gp_launch_init(struct gp_launch *launch);
bool gp_launch_make_folder(struct gp_launch *launch);

/* Removes the folder, with whatever the caller put in it. */
void gp_launch_finish(struct gp_launch *launch);

/* While a child runs, the signals that would end us are read instead. */
struct gp_signals {
	int fd; /* for poll */
	sigset_t old_mask;
	sighandler_t old_child_action;
};

void gp_signals_catch(struct gp_signals *signals);

/* Forgets those that have come, and makes all as it was. */
void gp_signals_release(struct gp_signals *signals);

/*
 * Takes one that has come, or returns 0. `pass_on` says whether it has yet to
 * reach `child`.
 */
int gp_signals_take(
	const struct gp_signals *signals, pid_t child, bool *pass_on);

/* Passes signals on to the child until it ends, and returns its wait status. */
int gp_signals_wait(const struct gp_signals *signals, pid_t child);

/*
 * `settings` are "NAME=value" or, to unset, "NAME". Both lists end with NULL.
 * A program that cannot start gets a message; the result is then negative, and
 * `status` is a shell's 126 or 127 as a wait status.
 */
pid_t gp_launch_start(const struct gp_launch *launch,
	const struct gp_signals *signals, char *const argv[],
	char *const settings[], int *status);

/* Starts the program, waits for it, and returns its wait status. */
int gp_launch_run(const struct gp_launch *launch, char *const argv[],
	char *const settings[]);

#endif
