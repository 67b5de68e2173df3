#ifndef GP_MALI_WORKER_H
#define GP_MALI_WORKER_H

#include "mali/backlog.h"
#include "mali/reader.h"

/* A dump divides the GPU's work in two, ideally right between two frames. */
struct gp_mali_cut {
	int64_t at_ns;
	/* How long the GPU can have been at the next frame by then. */
	int64_t overlap_ns;
	int64_t swap_returned_ns;
};

/* The thread that dumps the counters as the GPU finishes each frame. */
struct gp_mali_worker {
	struct gp_worker base;
	const struct gp_source_impl *source;
	struct gp_mali_device device;
	const struct gp_request *request;

	/* Shared with the game's threads. */
	struct gp_mali_backlog backlog;
	_Atomic uint32_t users; /* with none, the counters are switched off */
	_Atomic int64_t last_swap_called_ns;
	_Atomic bool silent; /* until a dump works, no frame waits for one */

	/* The thread's own. */
	struct gp_mali_reader reader;
	struct gp_mali_sample sample;
	struct gp_mali_cut last_cut;
	int64_t next_start_ns, start_delay_ns; /* 0 after a good dump */
	uint64_t filled_rows, late_rows;
	bool driver_failed;
};

struct gp_mali_worker *gp_mali_worker_create(
	const struct gp_source_impl *source,
	const struct gp_mali_device *device, const struct gp_request *request);

/* For the game's threads: whether the driver has stopped answering. */
bool gp_mali_worker_is_stuck(struct gp_mali_worker *worker);

#endif
