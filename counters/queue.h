#ifndef GP_COUNTERS_QUEUE_H
#define GP_COUNTERS_QUEUE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "counters/driver.h"

#define GP_UUID_SIZE 16

/* One of the game's threads. */
struct gp_render_thread {
	pid_t id;
	uint32_t serial; /* as in struct gp_frame */
	struct gp_tally *tally;
};

/* Where a game's work goes to the GPU: a GL context or a VkQueue. */
struct gp_queue {
	const struct gp_queue_impl *impl;
	/*
	 * Where a translator's worker presents for it, the thread whose time
	 * explains the frames. Otherwise all zero: that is the one that swaps.
	 */
	struct gp_render_thread relayed_thread;
	/* Counts the rounds of `collect`. The game makes no call within one. */
	uint64_t collection;
};

/* What an API says of its GPU. The texts last as long as the queue. */
struct gp_gpu_info {
	const char *api; /* as the sidecar has it */
	const char *name, *vendor, *version;
	struct gp_driver driver;

	/* Clues to which of the kernel's devices it is; zero if unknown. */
	bool has_uuid;
	uint8_t uuid[GP_UUID_SIZE];
	const char *device; /* its node or its PCI address */
	unsigned device_id;
};

enum gp_fence_result {
	GP_FENCE_PASSED,
	GP_FENCE_PENDING,
	GP_FENCE_LOST,
};

/* A fence is a number that the queue gives it, and never 0. */
struct gp_queue_impl {
	bool compiles_ahead; /* so a program's first draw is like any other */

	/* These two are for the game's thread, next to a present. */
	struct gp_gpu_info (*describe)(const struct gp_queue *queue);
	void (*wait_idle)(struct gp_queue *queue);

	/*
	 * On the game's thread, right after a present. It never waits. 0 if
	 * the work is done already, or the queue cannot tell when it will be.
	 */
	uint64_t (*place_fence)(struct gp_queue *queue);
	/* On any thread. It may end early, and never holds the game up. */
	enum gp_fence_result (*wait_fence)(
		struct gp_queue *queue, uint64_t fence, int64_t timeout_ns);
	/* On any thread. */
	void (*destroy_fence)(struct gp_queue *queue, uint64_t fence);
};

#endif
