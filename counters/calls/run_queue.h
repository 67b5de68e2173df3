#ifndef GP_COUNTERS_CALLS_RUN_QUEUE_H
#define GP_COUNTERS_CALLS_RUN_QUEUE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "counters/calls/driver_threads.h"
#include "counters/util/fd.h"
#include "counters/util/thread.h"

/*
 * How long a thread has waited for a core. The kernel tells that only through
 * a file, which a render thread must not read, so a thread of ours does.
 */

struct gp_run_queue_reading {
	int64_t waited_ns; /* since the thread began; negative if unknown */
	int64_t read_ns;
};

/* One asker's line to the reader. */
struct gp_run_queue_line {
	_Atomic bool claimed;
	_Atomic pid_t asked; /* a thread id, until `answer` is ready */
	struct gp_run_queue_reading answer;
	/* The reader's own. */
	pid_t open_thread;
	struct gp_fd file;
};

/* All zero is ready for use. Its thread starts with the first claim. */
struct gp_run_queue_reader {
	struct gp_worker worker;
	_Atomic size_t lines_used;
	struct gp_run_queue_line lines[16];
	/* It also keeps this list fresh, which takes files too. */
	struct gp_driver_threads driver_threads;
};

/* One caller at a time. NULL if there is no line free, or no thread. */
struct gp_run_queue_line *gp_run_queue_claim(
	struct gp_run_queue_reader *reader);
void gp_run_queue_release(struct gp_run_queue_line *line);

/* Only while the line is not busy. */
void gp_run_queue_ask(struct gp_run_queue_reader *reader,
	struct gp_run_queue_line *line, pid_t thread);

static inline bool gp_run_queue_is_busy(const struct gp_run_queue_line *line) {
	return line->asked != 0;
}

#endif
