#ifndef GP_COUNTERS_CALLS_DRIVER_THREADS_H
#define GP_COUNTERS_CALLS_DRIVER_THREADS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "counters/system/file.h"

/* The threads that Mesa works on, which are known by their names. */

enum gp_driver_job {
	GP_DRIVER_COMMANDS,
	GP_DRIVER_COMPILES,
	GP_DRIVER_JOBS,
};

#define GP_DRIVER_THREADS_MAX 32
#define GP_NAMED_THREADS_MAX 1024

/* All zero is ready for use. */
struct gp_driver_threads {
	_Atomic bool is_mesa; /* so that finding none means there are none */
	_Atomic size_t counts[GP_DRIVER_JOBS];
	_Atomic pid_t ids[GP_DRIVER_JOBS][GP_DRIVER_THREADS_MAX];

	/* The searching thread's own. */
	int64_t next_search_ns;
	struct gp_kernel_file folder;
	size_t named_count;
	struct gp_named_thread {
		pid_t id;
		uint8_t queue;
		bool is_settled;
	} named[GP_NAMED_THREADS_MAX];
};

/* Looks again unless it just has. It reads files: not for a render thread. */
void gp_driver_threads_find(struct gp_driver_threads *threads);

/* One reader's last look at one job's threads. All zero is none. */
struct gp_driver_clocks {
	pid_t ids[GP_DRIVER_THREADS_MAX];
	int64_t cpu_ns[GP_DRIVER_THREADS_MAX];
};

/* The CPU time that they have used since that look. */
int64_t gp_driver_threads_read(const struct gp_driver_threads *threads,
	enum gp_driver_job job, struct gp_driver_clocks *clocks);

#endif
