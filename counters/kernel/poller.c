#include "counters/kernel/poller.h"
#include "util/array.h"
#include "util/clock.h"
#include "util/log.h"

#define IDLE_NS (3600 * GP_NS_PER_S)

static void run(struct gp_thread *thread) {
	struct gp_poller *poller =
		GP_CONTAINER_OF(thread, struct gp_poller, thread);
	while (!atomic_load(&poller->stopping)) {
		if (gp_bell_wait(&poller->bell, IDLE_NS) &&
			gp_poller_holds_frames(poller)) {
			poller->poll(poller);
		}
	}
}

bool gp_poller_start(struct gp_poller *poller, const char *name,
	void (*poll)(struct gp_poller *poller)) {
	if (!poller->started) {
		poller->poll = poll;
		poller->started = gp_thread_start(&poller->thread, name, run);
	}
	if (!poller->started) {
		gp_log("cannot start a thread, so the kernel's figures stay "
		       "empty (check 'ulimit -u')");
	}
	return poller->started;
}

bool gp_poller_stop(struct gp_poller *poller) {
	atomic_store(&poller->stopping, true);
	gp_bell_ring(&poller->bell);
	return !poller->started ||
		gp_thread_join(&poller->thread, gp_now_ns() + GP_NS_PER_S);
}

void gp_poller_leave(struct gp_poller *poller, struct gp_frame *frame) {
	gp_frame_hold(frame);
	atomic_fetch_add(&poller->held, 1);
	struct gp_frame *missed =
		atomic_exchange(&poller->trays[gp_poller_tray(frame)], frame);
	if (missed) {
		gp_poller_finish(poller, missed);
	} else {
		gp_bell_ring(&poller->bell);
	}
}

struct gp_frame *gp_poller_take(struct gp_poller *poller, size_t tray) {
	return atomic_load(&poller->trays[tray])
		? atomic_exchange(&poller->trays[tray], NULL)
		: NULL;
}

void gp_poller_finish(struct gp_poller *poller, struct gp_frame *frame) {
	gp_frame_release(frame);
	atomic_fetch_sub(&poller->held, 1);
}
