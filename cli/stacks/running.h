#ifndef GP_CLI_STACKS_RUNNING_H
#define GP_CLI_STACKS_RUNNING_H

#include <linux/perf_event.h>
#include <sys/types.h>

#include "cli/stacks/snapshot.h"

/*
 * Of the thread's CPU time. It gives a culprit of 12 ms three samples, and no
 * common frame rate is in step with it.
 */
#define GP_RUNNING_PERIOD_US 3907

/* The snapshots that the kernel takes of a thread while it runs. */
struct gp_running {
	int fd;
	struct perf_event_mmap_page *ring; /* NULL while closed */
	size_t ring_bytes;
	bool mapped_code; /* set when the thread has loaded a library */
};

/* False with errno. */
bool gp_running_open(struct gp_running *running, pid_t thread);
void gp_running_close(struct gp_running *running);

/* False if none is waiting. */
bool gp_running_next(struct gp_running *running, struct gp_snapshot *snapshot);

#endif
