#ifndef GP_SHIM_SESSION_PRESENT_H
#define GP_SHIM_SESSION_PRESENT_H

#include "shim/session/session.h"

/*
 * The frame loop: what happens on either side of one real swap, in any API.
 * A front end calls start, end_frame, its overlay, ready, the swap, and finish.
 */
struct gp_present {
	/* From the front end, by gp_present_end_frame. */
	uintptr_t display;
	uintptr_t surface;
	struct gp_stream *stream; /* NULL if there is no context */
	bool refuses_commands; /* as inside a display list */

	struct gp_session *session; /* NULL if the swap is not followed */
	struct gp_frame *frame; /* NULL if no row is wanted, or none is free */
	bool early; /* it waits for the session to start */
	bool samplers_ended;
	int64_t called_ns;
	int64_t cpu_ns;
	int64_t entered_ns;
	uint64_t number; /* the frame's, once it is finished */
};

void gp_present_start(struct gp_present *present);
void gp_present_end_frame(struct gp_present *present);
void gp_present_ready(struct gp_present *present);
void gp_present_finish(struct gp_present *present, bool succeeded);

#endif
