#ifndef GP_MALI_FENCE_H
#define GP_MALI_FENCE_H

#include <stdatomic.h>

#include "counters/queue.h"

/* The end of a frame's GPU work: placed by a game's thread, awaited by ours. */
struct gp_fence {
	_Atomic uint32_t state;
	struct gp_queue *queue;
	uint64_t handle;
	/* When it was passed; until then, when it was last seen not to be. */
	int64_t passed_ns;
};

/* Right after a swap. With no queue or fence it is passed at `now_ns`. */
void gp_fence_place(
	struct gp_fence *fence, struct gp_queue *queue, int64_t now_ns);

/* With `wait`, sleeps for a few milliseconds at most. */
enum gp_fence_result gp_fence_check(struct gp_fence *fence, bool wait);

/* For the waiting thread, to give up on a fence that is still pending. */
void gp_fence_discard(struct gp_fence *fence);

/* For any other thread: after this, the waiting one leaves the queue alone. */
void gp_fence_abandon(struct gp_fence *fence);

#endif
