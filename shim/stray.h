#ifndef GP_SHIM_STRAY_H
#define GP_SHIM_STRAY_H

#include "shim/session.h"

/*
 * A log's columns come from the first context to swap. GLX allows a swap with
 * no context, so the first few such frames wait here for one to come.
 */

/* Whether this swap can wait. If so, gp_stray_keep may follow. */
bool gp_stray_reserve(void);
void gp_stray_keep(const struct gp_frame *frame);

/* Hands the waiting frames to the writer. */
void gp_stray_submit(struct gp_session *session);

/* In a forked child. */
void gp_stray_abandon(void);

#endif
