#ifndef GP_COUNTERS_QUEUE_H
#define GP_COUNTERS_QUEUE_H

#include <stdbool.h>
#include <stdint.h>

/* Where a game's work goes to the GPU, in any API: so far, a GL context. */
struct gp_queue {
	const struct gp_queue_impl *impl;
};

enum gp_fence_result {
	GP_FENCE_PASSED,
	GP_FENCE_PENDING,
	GP_FENCE_LOST,
};

/* A fence is the API's own handle, and never 0. */
struct gp_queue_impl {
	/*
	 * On the game's thread, right after a present. It never waits. 0 if
	 * the work is done already, or the queue cannot tell when it will be.
	 */
	uint64_t (*place_fence)(struct gp_queue *queue);
	/* On any thread. It may end early, but holds up none of the game's
	 * calls. */
	enum gp_fence_result (*wait_fence)(
		struct gp_queue *queue, uint64_t fence, int64_t timeout_ns);
	/* On any thread. */
	void (*destroy_fence)(struct gp_queue *queue, uint64_t fence);
};

#endif
