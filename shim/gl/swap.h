#ifndef GP_SHIM_GL_SWAP_H
#define GP_SHIM_GL_SWAP_H

#include "shim/gl/winsys.h"

/* The frame loop: what happens on either side of one real swap. */
struct gp_swap {
	enum gp_api api;
	uintptr_t origin;
	uintptr_t display;
	uintptr_t surface;

	struct gp_session *session; /* NULL if the swap is not followed */
	struct gp_context *context;
	struct gp_frame
		*frame; /* NULL if nobody wants a row, or none is free */
	bool early; /* it waits for the session to start */
	bool samplers_ended;
	int64_t cpu_ns;
	int64_t entered_ns;
};

void gp_swap_before(struct gp_swap *swap);
void gp_swap_after(struct gp_swap *swap, bool succeeded);

#endif
