#include "counters/kernel/poller.h"
#include "util/array.h"
#include "util/clock.h"
#include "util/log.h"

#define IDLE_NS (3600 * GP_NS_PER_S)
#define STUCK_MS 1000

/* Never 0. */
static uint32_t now_ms(void) {
	return (uint32_t)(gp_now_ns() / GP_NS_PER_MS) | 1;
}

static bool has_work(struct gp_poller *poller) {
	for (size_t slot = 0; slot < GP_POLLER_SLOTS; slot++) {
		if (atomic_load(&poller->slots[slot])) {
			return true;
		}
	}
	return false;
}

static void run(struct gp_thread *thread) {
	struct gp_poller *poller =
		GP_CONTAINER_OF(thread, struct gp_poller, thread);
	for (;;) {
		if (gp_bell_wait(&poller->bell, IDLE_NS) && has_work(poller)) {
			poller->polling_since_ms = now_ms();
			poller->poll(poller);
			poller->polling_since_ms = 0;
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
		gp_bell_ring(&poller->bell);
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

static bool is_stuck(struct gp_poller *poller) {
	uint32_t since_ms = poller->polling_since_ms;
	return since_ms != 0 && now_ms() - since_ms > STUCK_MS;
}

bool gp_poller_collect(struct gp_poller_user *user) {
	struct gp_poller *poller = user->poller;
	bool stuck = user->slots != 0 && is_stuck(poller);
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
