#ifndef TESTS_DRIVERS_KERNEL_GPU_H
#define TESTS_DRIVERS_KERNEL_GPU_H

#include <stdbool.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

/*
 * A GPU that is slower than the game, with no clock, so that its counts hold on
 * a loaded machine. Jobs are numbered from 1 and finish in order: when the game
 * waits for one, or else a few frames after it came. Job 0 is always finished.
 */
typedef uint32_t job_id;

job_id gpu_submit(unsigned passes);

/* Adds to a sum that grows with each draw that reaches the kernel. */
void gpu_add_geometry(unsigned amount);

/*
 * Whether the job finished by the deadline, which is on CLOCK_MONOTONIC. The
 * game's thread never sleeps here: its wait is counted, and ends the job.
 */
bool gpu_wait(job_id job, int64_t deadline_ns);

/* Counts another kind of call that sleeps in the kernel. */
void gpu_count_sleep(void);

int64_t deadline_after(uint64_t timeout_ns);

/* What a wait can name. A buffer, like a plain sync object, has point 0. */
struct object {
	enum {
		BUFFER,
		SYNC
	} kind;
	uint32_t handle;
	uint64_t point;
};

void object_set_job(struct object object, job_id job);
job_id object_job(struct object object);

int sync_file_create(job_id job);

/* False if the descriptor is some other kind of file. */
bool sync_file_job(int fd, job_id *job);

#endif
