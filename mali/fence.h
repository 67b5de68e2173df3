#ifndef GP_MALI_FENCE_H
#define GP_MALI_FENCE_H

#include <stdatomic.h>
#include <stdint.h>

#include "counters/gl.h"

/* How one context makes EGL fences. All zero if it cannot. */
struct gp_fence_maker {
	EGLDisplay display;
	PFNEGLCREATESYNCKHRPROC create;
	PFNEGLCLIENTWAITSYNCKHRPROC wait;
	PFNEGLDESTROYSYNCKHRPROC destroy;
	PFNEGLGETERRORPROC get_error;
	bool waiting_blocks_game;
};

/* The end of a frame's GPU work: placed by a game's thread, awaited by ours. */
struct gp_fence {
	_Atomic uint32_t state;
	struct gp_fence_maker maker;
	EGLSyncKHR sync;
	/* When it was passed; until then, when it was last seen not to be. */
	int64_t passed_ns;
};

enum gp_fence_result {
	GP_FENCE_PASSED,
	GP_FENCE_PENDING,
	GP_FENCE_LOST,
};

void gp_fence_maker_init(struct gp_fence_maker *maker, const struct gp_gl *gl);

/* Right after a swap. Without EGL fences it counts as passed at `now_ns`. */
void gp_fence_place(
	struct gp_fence *fence, struct gp_fence_maker *maker, int64_t now_ns);

/* With `wait`, sleeps for a few milliseconds at most. */
enum gp_fence_result gp_fence_check(struct gp_fence *fence, bool wait);

/* For the waiting thread, to give up on a fence that is still pending. */
void gp_fence_discard(struct gp_fence *fence);

/*
 * For any other thread, whose display is about to go: once this returns, the
 * waiting thread makes no more EGL calls on this fence.
 */
void gp_fence_abandon(struct gp_fence *fence);

#endif
