#ifndef GP_CLI_COMMON_CAPTURE_EVENTS_H
#define GP_CLI_COMMON_CAPTURE_EVENTS_H

#include "cli/common/capture/span.h"
#include "counters/event.h"

/* The slow calls of a span's frames, by frame and then by time. */
struct gp_events {
	size_t count;
	struct gp_slow_call *calls;
	size_t *rows; /* for each, its frame's row in the span */
	char **names; /* which the calls point to */
};

/*
 * Of the span's rows that are `wanted`, or of all if that is NULL. Empty if the
 * capture has none, and after a message if they are damaged.
 */
struct gp_events gp_events_read(const struct gp_span *span, const bool *wanted);
void gp_events_finish(struct gp_events *events);

/*
 * Whether the slow calls beside the log are at other times than its frames, as
 * when only the log was copied over an earlier capture.
 */
bool gp_events_are_of_another_run(const struct gp_capture *capture);

/* Those of the frame in that row of the span, for gp_call_culprits. */
const struct gp_slow_call *gp_events_of_row(
	const struct gp_events *events, size_t row, size_t *count);

#endif
