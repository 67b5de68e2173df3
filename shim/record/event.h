#ifndef GP_SHIM_RECORD_EVENT_H
#define GP_SHIM_RECORD_EVENT_H

#include "counters/event.h"
#include "counters/util/clock.h"

/*
 * Carries slow calls from any of the game's threads to the writer, with no
 * lock. Everything here keeps errno.
 */

#define GP_SLOW_CALL_NS GP_NS_PER_MS

struct gp_pending_event {
	struct gp_event event; /* with no `call`, only a label that came late */
	int64_t ended_ns;
	uint64_t serial; /* of the object's record, or 0 */
	char *source; /* the object's, or NULL */

	uint32_t thread; /* as in struct gp_frame */
	uint32_t thread_id;
	struct gp_pending_event *next;
};

/* For a call that has just returned, and whose object has no record. */
void gp_event_add(const struct gp_event *event);

/* Takes over `source`, and fills in the thread. */
void gp_event_submit(const struct gp_pending_event *pending);

/* For the writer: those that have come since it last asked, in order. */
struct gp_pending_event *gp_events_fetch(void);
void gp_event_free(struct gp_pending_event *pending);

/* In a forked child. */
void gp_events_abandon(void);

#endif
