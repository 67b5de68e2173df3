#ifndef GP_COUNTERS_SYSTEM_POLLER_H
#define GP_COUNTERS_SYSTEM_POLLER_H

#include "counters/source.h"
#include "counters/util/thread.h"

/* Surfaces whose numbers are this far apart share a slot. */
#define GP_POLLER_SLOTS 8

/*
 * A thread that asks the kernel on a source's behalf. A render thread leaves a
 * frame in its surface's slot, with no lock and no wait; the poller takes it
 * and fills it. It sleeps while no frames come, and lasts as long as the
 * process. All zero is not yet started.
 */
struct gp_poller {
	struct gp_worker worker;
	void (*poll)(struct gp_poller *poller);
	_Atomic(struct gp_frame *) slots[GP_POLLER_SLOTS];
	_Atomic uint32_t
		held[GP_POLLER_SLOTS]; /* left there, and not finished */
};

/* One sampler's dealings with a poller. Set `poller`; the rest starts as 0. */
struct gp_poller_user {
	struct gp_poller *poller;
	unsigned slots; /* bit n: it may have a frame in slot n */
};

/* Starts it unless it runs. `poll` is called after frames are left. */
bool gp_poller_start(struct gp_poller *poller, const char *name,
	void (*poll)(struct gp_poller *poller));

static inline size_t gp_poller_slot(const struct gp_frame *frame) {
	return frame->surface % GP_POLLER_SLOTS;
}

/* A frame that still lies in the slot is given up, unfilled. */
void gp_poller_leave(struct gp_poller_user *user, struct gp_frame *frame);

/* The slot's frame, or NULL. Pass it to gp_poller_finish once it is filled. */
struct gp_frame *gp_poller_take(struct gp_poller *poller, size_t slot);
void gp_poller_finish(struct gp_poller *poller, struct gp_frame *frame);

/*
 * Whether the user's frames are worth waiting for. Once a poll has hung for a
 * second they are not, and those in the slots are given up.
 */
bool gp_poller_collect(struct gp_poller_user *user);

#endif
