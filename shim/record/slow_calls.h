#ifndef GP_SHIM_RECORD_SLOW_CALLS_H
#define GP_SHIM_RECORD_SLOW_CALLS_H

#include "counters/event.h"
#include "shim/record/sink.h"

/* So many of a frame's calls get rows of their own, and so many sums. */
#define GP_OWN_ROWS 16
#define GP_SLOW_FUNCTIONS 48

/* The rows of the frame that the writer is handing out. */
struct gp_slow_rows {
	size_t count;
	struct gp_slow_call calls[GP_OWN_ROWS + GP_SLOW_FUNCTIONS];
	const char *sources[GP_OWN_ROWS + GP_SLOW_FUNCTIONS]; /* or NULL */
};

/*
 * The sink that gives each frame its events, and chooses those that are worth a
 * row. It must come before the sinks that read them.
 */
struct gp_slow_calls;

struct gp_slow_calls *gp_slow_calls_create(void);
struct gp_sink *gp_slow_calls_sink(struct gp_slow_calls *slow);
const struct gp_slow_rows *gp_slow_calls_rows(const struct gp_slow_calls *slow);

#endif
