#ifndef GP_MALI_BACKLOG_H
#define GP_MALI_BACKLOG_H

#include "counters/source.h"
#include "counters/util/thread.h"
#include "mali/fence.h"

#define GP_MALI_BACKLOG_LENGTH 32

/* A swap that waits for its dump. */
struct gp_mali_swap {
	_Atomic uint32_t published; /* its ticket + 1, once it is filled in */
	_Atomic(struct gp_frame *) frame; /* held; whoever takes it releases */
	_Atomic(const struct gp_sampler *) owner;
	int64_t started_ns, called_ns, returned_ns;
	bool after_gap; /* swaps before it found the backlog full */
	struct gp_fence fence;
	struct gp_wakeup served;
};

/* Swaps in order, from any of the game's threads to ours, with no lock. */
struct gp_mali_backlog {
	struct gp_mali_swap swaps[GP_MALI_BACKLOG_LENGTH];
	_Atomic uint32_t head, tail;
	_Atomic bool gap;
};

/* NULL if the backlog is full. Fill the swap in, then publish it. */
struct gp_mali_swap *gp_mali_backlog_reserve(
	struct gp_mali_backlog *backlog, uint32_t *ticket);
void gp_mali_backlog_publish(struct gp_mali_swap *swap, uint32_t ticket);

/* The swap so many places behind the oldest, or NULL. */
struct gp_mali_swap *gp_mali_backlog_peek(
	struct gp_mali_backlog *backlog, uint32_t places);

/* Removes the oldest, and releases its frame if nobody has taken it. */
void gp_mali_backlog_pop(struct gp_mali_backlog *backlog);

bool gp_mali_backlog_has(struct gp_mali_backlog *backlog, uint32_t ticket);

/* Whether it holds any frame of that sampler's. */
bool gp_mali_backlog_holds(
	struct gp_mali_backlog *backlog, const struct gp_sampler *owner);

/* Releases the sampler's frames with their cells empty. */
void gp_mali_backlog_release(
	struct gp_mali_backlog *backlog, const struct gp_sampler *owner);

/* The same, and leaves its queue alone from then on. */
void gp_mali_backlog_abandon(
	struct gp_mali_backlog *backlog, const struct gp_sampler *owner);

#endif
