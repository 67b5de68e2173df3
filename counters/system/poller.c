#include "counters/system/poller.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

#define STUCK_NS GP_NS_PER_S

static bool has_work(struct gp_poller *poller) {
	for (size_t slot = 0; slot < GP_POLLER_SLOTS; slot++) {
		if (atomic_load(&poller->slots[slot])) {
			return true;
		}
	}
	return false;
}

static int64_t work(struct gp_worker *worker, bool woken) {
	struct gp_poller *poller =
		GP_CONTAINER_OF(worker, struct gp_poller, worker);
	if (has_work(poller)) {
		worker->in_call_since_ns = gp_now_ns();
		poller->poll(poller);
		worker->in_call_since_ns = 0;
	}
	return GP_UNTIL_WOKEN;
}

bool gp_poller_start(struct gp_poller *poller, const char *name,
	void (*poll)(struct gp_poller *poller)) {
	if (!poller->poll) {
		poller->poll = poll;
	}
	bool started = gp_worker_start(&poller->worker, name, work);
	if (!started) {
		gp_log("cannot start a thread, so the kernel's figures stay "
		       "empty (check 'ulimit -u')");
	}
	return started;
}

void gp_poller_leave(struct gp_poller_user *user, struct gp_frame *frame) {
	struct gp_poller *poller = user->poller;
	size_t slot = gp_poller_slot(frame);
	user->slots |= 1U << slot;
	gp_frame_hold(frame);
	atomic_fetch_add(&poller->held[slot], 1);
	struct gp_frame *missed = atomic_exchange(&poller->slots[slot], frame);
	if (missed) {
		gp_poller_finish(poller, missed);
	} else {
		gp_wakeup_send(&poller->worker.wakeup);
	}
}

struct gp_frame *gp_poller_take(struct gp_poller *poller, size_t slot) {
	return atomic_load(&poller->slots[slot])
		? atomic_exchange(&poller->slots[slot], NULL)
		: NULL;
}

void gp_poller_finish(struct gp_poller *poller, struct gp_frame *frame) {
	size_t slot = gp_poller_slot(frame);
	gp_frame_release(frame);
	atomic_fetch_sub(&poller->held[slot], 1);
}

bool gp_poller_collect(struct gp_poller_user *user) {
	struct gp_poller *poller = user->poller;
	bool stuck = user->slots != 0 &&
		gp_worker_is_stuck(&poller->worker, STUCK_NS);
	for (unsigned rest = user->slots; rest != 0; rest &= rest - 1) {
		size_t slot = (size_t)__builtin_ctz(rest);
		struct gp_frame *frame =
			stuck ? gp_poller_take(poller, slot) : NULL;
		if (frame) {
			gp_poller_finish(poller, frame);
		}
		if (stuck || poller->held[slot] == 0) {
			user->slots &= ~(1U << slot);
		}
	}
	return user->slots != 0;
}
