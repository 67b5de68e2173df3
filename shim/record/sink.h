#ifndef GP_SHIM_RECORD_SINK_H
#define GP_SHIM_RECORD_SINK_H

#include <stdbool.h>

#include "counters/frame.h"

/* Something that takes finished frames from the writer thread. */
struct gp_sink {
	const struct gp_sink_impl *impl;
};

/*
 * Each is optional. They run on the writer thread, but for the last two and the
 * first `wants_frames`.
 */
struct gp_sink_impl {
	/* While no sink does, nothing is measured. */
	bool (*wants_frames)(struct gp_sink *sink);

	/* Each surface's frames come in order, with a value for each slot. */
	void (*take)(struct gp_sink *sink, const struct gp_frame *frame,
		const struct gp_value *values);

	/*
	 * Before each tick, the frames that have long been waiting
	 * for the GPU, as they stand. `take` still follows, unless a kill
	 * comes.
	 */
	void (*preview)(struct gp_sink *sink, const struct gp_frame *frame,
		const struct gp_value *values);

	/* At the start and after each batch, at least every 20 ms. */
	void (*tick)(struct gp_sink *sink, uint64_t dropped_rows);

	/* At exit, after the last tick. */
	void (*finish)(struct gp_sink *sink);

	/* At exit, if the writer is stuck: rows taken but not out. */
	uint32_t (*unwritten_rows)(struct gp_sink *sink);

	/* In a forked child: closes its descriptors, and no more. */
	void (*abandon)(struct gp_sink *sink);
};

#endif
