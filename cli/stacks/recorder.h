#ifndef GP_CLI_STACKS_RECORDER_H
#define GP_CLI_STACKS_RECORDER_H

#include "counters/util/control.h"

/*
 * Samples one game from outside. Samples wait in memory until the log has a row
 * for their frame, so that what is not logged leaves no stacks either.
 */
struct gp_recorder;

/* The log stays open as `log_fd`, and `log` is the game's name for it. */
struct gp_recorder *gp_recorder_create(pid_t pid, int log_fd, const char *log);

/* Writes the rest. Takes NULL. */
void gp_recorder_destroy(struct gp_recorder *recorder);

void gp_recorder_tell(
	struct gp_recorder *recorder, const struct gp_thread_notice *notice);

/* Returns the milliseconds until it should be called again. */
int gp_recorder_step(struct gp_recorder *recorder);

#endif
