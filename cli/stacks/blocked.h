#ifndef GP_CLI_STACKS_BLOCKED_H
#define GP_CLI_STACKS_BLOCKED_H

#include <limits.h>
#include <sys/types.h>

#include "cli/stacks/snapshot.h"

/* Looking at a thread through /proc, which works only while it is blocked. */
struct gp_blocked {
	pid_t thread;
	int call_fd, schedule_fd;
	struct gp_blocked_state {
		char call[256], schedule[96];
	} last;
};

enum gp_look {
	GP_LOOK_RUNNING,
	GP_LOOK_BLOCKED, /* the snapshot and the wait are filled in */
	GP_LOOK_STILL_BLOCKED, /* it has not run since */
	GP_LOOK_REFUSED,
	GP_LOOK_ENDED,
};

struct gp_wait {
	char call[32]; /* the system call; empty in a page fault */
	char file[NAME_MAX + 1]; /* without its folder; empty if it has none */
};

void gp_blocked_open(struct gp_blocked *blocked, pid_t process, pid_t thread);
void gp_blocked_close(struct gp_blocked *blocked);

enum gp_look gp_blocked_look(struct gp_blocked *blocked, bool is_32_bit,
	struct gp_snapshot *snapshot, struct gp_wait *wait);

#endif
