#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "shim/record/event.h"
#include "shim/record/process.h"

/*
 * Events wait for their frame to end, which may be never. With each this many
 * that wait, a call must be twice as slow to join them.
 */
#define EVENTS_PER_DOUBLING 1024
#define MOST_DOUBLINGS 12

static struct gp_pending_event *_Atomic submitted; /* the latest first */
static _Atomic uint32_t pending_count;

static bool has_room(const struct gp_event *event) {
	uint32_t doublings = pending_count / EVENTS_PER_DOUBLING;
	return doublings <= MOST_DOUBLINGS &&
		(!event->call || event->ns >= GP_SLOW_CALL_NS << doublings);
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
		has_room(&pending->event) ? malloc(sizeof(*copy)) : NULL;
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
	free(pending);
	pending_count--;
}

void gp_events_abandon(void) {
	submitted = NULL;
	pending_count = 0;
}
