#ifndef GP_SHIM_RECORD_UNENDED_H
#define GP_SHIM_RECORD_UNENDED_H

#include <stdint.h>

/*
 * The frame that the game is in. One that never ends gets no row, so the writer
 * notes it in the sidecar while it lasts, where it outlives a SIGKILL.
 */
struct gp_unended {
	uint32_t surface;
	uint64_t frame;
	int64_t from_ns;
	int64_t lasted_ns; /* 0 if there is none */
};

/* From the render threads, one at a time. */
void gp_unended_begin(uint32_t surface, uint64_t frame, int64_t ns);

/* A window that is gone owes no frame. */
void gp_unended_forget(uint32_t surface);

/* None, unless it had lasted long enough by then to be a freeze. */
struct gp_unended gp_unended_at(int64_t ns);

#endif
