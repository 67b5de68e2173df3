#ifndef GP_SHIM_DRAIN_H
#define GP_SHIM_DRAIN_H

#include "shim/context.h"

/*
 * The one time that the game waits for us: when a context ends, for its last
 * results. All of it runs inside a hook.
 */

/* When a wait that begins now must be over. */
int64_t gp_drain_deadline(void);

/* The calling thread's context, if it has one. */
void gp_drain_current(int64_t deadline_ns);

/*
 * A context that is current nowhere. False if it may still be in use, and so
 * must not be freed.
 */
bool gp_drain_idle(struct gp_context *context, int64_t deadline_ns);

/* Has the calling thread drain its context when it ends. Call it once. */
void gp_drain_when_thread_ends(void);

/* Each context that no other thread is using. This one enters the hook. */
void gp_drain_at_exit(void);

#endif
