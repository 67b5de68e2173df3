#ifndef GP_COUNTERS_KERNEL_POLLER_H
#define GP_COUNTERS_KERNEL_POLLER_H

#include "counters/source.h"
#include "util/thread.h"

/* Surfaces whose numbers are this far apart share a tray. */
#define GP_POLLER_TRAYS 8

/*
 * A thread that asks the kernel on a source's behalf. A render thread leaves a
 * frame in its surface's tray, with no lock and no wait; the poller takes it
 * and fills it. It sleeps while no frames come. All zero is not yet started.
 */
struct gp_poller {
	struct gp_thread thread;
	struct gp_bell bell;
	void (*poll)(struct gp_poller *poller);
	bool started;
	atomic_bool stopping;
	_Atomic(struct gp_frame *) trays[GP_POLLER_TRAYS];
	_Atomic uint32_t
		held[GP_POLLER_TRAYS]; /* left there, and not finished */
	_Atomic uint32_t polling_since_ms; /* 0 between polls; it wraps */
};

/* One sampler's dealings with a poller. Set `poller`; the rest starts as 0. */
struct gp_poller_user {
	struct gp_poller *poller;
	unsigned trays; /* bit n: it may have a frame in tray n */
};

/* Starts it unless it runs. `poll` is called after frames are left. */
bool gp_poller_start(struct gp_poller *poller, const char *name,
	void (*poll)(struct gp_poller *poller));

/* False if the thread is stuck in a driver: leave its memory alone. */
bool gp_poller_stop(struct gp_poller *poller);

static inline size_t gp_poller_tray(const struct gp_frame *frame) {
	return frame->surface % GP_POLLER_TRAYS;
}

/* A frame that still lies in the tray is given up, unfilled. */
void gp_poller_leave(struct gp_poller_user *user, struct gp_frame *frame);

/* The tray's frame, or NULL. Pass it to gp_poller_finish once it is filled. */
struct gp_frame *gp_poller_take(struct gp_poller *poller, size_t tray);
void gp_poller_finish(struct gp_poller *poller, struct gp_frame *frame);

/*
 * Whether the user's frames are worth waiting for. Once a poll has hung for a
 * second they are not, and those in the trays are given up.
 */
bool gp_poller_collect(struct gp_poller_user *user);

#endif
