#ifndef GP_SHIM_SESSION_SESSION_H
#define GP_SHIM_SESSION_SESSION_H

#include "shim/record/logger.h"
#include "shim/record/settings.h"
#include "shim/record/writer.h"
#include "shim/session/stream.h"

/* The profiling of one process, from its first swap to its end. */
struct gp_session {
	struct gp_settings settings;
	struct gp_plan *plan;
	struct gp_log_origin origin;
	struct gp_writer *writer;
	struct gp_logger *logger;
	bool has_passes;
	struct gp_panel *panel; /* NULL unless the overlay or the keys are on */
};

/* False once it is known that this process is not profiled. */
bool gp_session_is_wanted(void);

/*
 * Starts the session if need be, and opens the samplers of `stream`, which
 * may be NULL. Returns NULL if this process is not profiled.
 */
struct gp_session *gp_session_join(struct gp_stream *stream);

/* NULL until it has started. */
struct gp_session *gp_session_get(void);

/*
 * A log's columns come from the first context to swap. GLX allows a swap with
 * no context, so the first few such frames wait for one to come. If this one
 * can wait, gp_session_keep_early may follow.
 */
bool gp_session_can_wait(void);
void gp_session_keep_early(const struct gp_frame *frame);

/* Starts the session if frames are still waiting for it. May return NULL. */
struct gp_session *gp_session_at_exit(void);

/* In a forked child, which starts a session of its own if it ever swaps. */
void gp_session_abandon(void);

#endif
