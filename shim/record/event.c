#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counters/util/array.h"
#include "counters/util/text.h"
#include "shim/record/event.h"
#include "shim/record/process.h"

/*
 * Events wait for their frame to end, which may be never. With each this many
 * that wait, a call must be twice as slow to join them.
 */
#define EVENTS_PER_DOUBLING 1024
#define MOST_DOUBLINGS 12
#define SLOTS (EVENTS_PER_DOUBLING * (MOST_DOUBLINGS + 1))

/* Only the slots that have been used take memory. */
static struct gp_pending_event slots[SLOTS];
static _Atomic uint32_t taken[SLOTS / 32];

static struct gp_pending_event *_Atomic submitted; /* the latest first */
static _Atomic uint32_t pending_count;

static bool has_room(const struct gp_event *event) {
	uint32_t doublings = pending_count / EVENTS_PER_DOUBLING;
	return doublings <= MOST_DOUBLINGS &&
		(!event->call || event->ns >= GP_SLOW_CALL_NS << doublings);
}

/* Not malloc, whose lock the game may hold on another thread. */
static struct gp_pending_event *claim_slot(void) {
	for (size_t word = 0; word < GP_LENGTH(taken); word++) {
		for (uint32_t bits = taken[word]; bits != UINT32_MAX;) {
			size_t bit = (size_t)__builtin_ctz(~bits);
			bits = atomic_fetch_or(&taken[word], 1U << bit);
			if (!(bits & 1U << bit)) {
				return &slots[32 * word + bit];
			}
		}
	}
	return NULL;
}

void gp_event_add(const struct gp_event *event) {
	struct gp_pending_event pending = {
		.event = *event, .ended_ns = gp_now_ns()};
	gp_copy_plain(pending.event.object.label, GP_OBJECT_LABEL_SIZE,
		event->object.label, GP_OBJECT_LABEL_SIZE);
	gp_event_submit(&pending);
}

void gp_event_submit(const struct gp_pending_event *pending) {
	int game_errno = errno;
	struct gp_pending_event *copy =
		has_room(&pending->event) ? claim_slot() : NULL;
	if (copy) {
		*copy = *pending;
		copy->thread = gp_thread_serial();
		long id = syscall(SYS_gettid);
		copy->thread_id = id > 0 ? (uint32_t)id : 0;
		pending_count++;
		copy->next = submitted;
		while (!atomic_compare_exchange_weak(
			&submitted, &copy->next, copy)) {
		}
	} else {
		free(pending->source);
	}
	errno = game_errno;
}

struct gp_pending_event *gp_events_fetch(void) {
	if (!atomic_load_explicit(&submitted, memory_order_relaxed)) {
		return NULL;
	}
	struct gp_pending_event *oldest = NULL;
	struct gp_pending_event *pending = atomic_exchange(&submitted, NULL);
	while (pending) {
		struct gp_pending_event *next = pending->next;
		pending->next = oldest;
		oldest = pending;
		pending = next;
	}
	return oldest;
}

void gp_event_free(struct gp_pending_event *pending) {
	free(pending->source);
	size_t slot = (size_t)(pending - slots);
	atomic_fetch_and(&taken[slot / 32], ~(1U << slot % 32));
	pending_count--;
}

void gp_events_abandon(void) {
	for (size_t word = 0; pending_count > 0 && word < GP_LENGTH(taken);
		word++) {
		taken[word] = 0;
	}
	submitted = NULL;
	pending_count = 0;
}
