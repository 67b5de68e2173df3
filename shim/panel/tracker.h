#ifndef GP_SHIM_PANEL_TRACKER_H
#define GP_SHIM_PANEL_TRACKER_H

#include <stddef.h>

#include "shim/panel/figures.h"

/* The 1% low is of this many frames. */
#define GP_TRACKER_HISTORY 1000

/* Of the values since the last refresh; failing those, the mean before. */
struct gp_mean {
	double sum;
	uint32_t count;
	double last;
	int64_t last_ns; /* 0 if there has been none */
};

/* Turns one window's frames into its figures. All zero is a fresh one. */
struct gp_tracker {
	uint32_t surface;
	struct gp_figures figures;

	struct gp_hitch_finder finder;
	struct gp_busy_window busy;
	int64_t refreshed_ns;
	int64_t hitch_ns;
	struct gp_mean frame_ms, cpu_ms, gpu_ms, gpu_busy_ms;
	struct gp_mean rows[GP_PANEL_ROWS];
	double limited_ms[GP_LIMIT_COUNT];
	float history[GP_TRACKER_HISTORY];
	uint64_t timed_frames;

	struct gp_graph_column open_column;
	double open_ms;
	/* Of the frames that the finder has yet to judge. */
	struct gp_unjudged_frame {
		uint64_t column;
		int64_t ended_ns;
	} unjudged[32];
};

/* `rows` has a value or NaN for each of the panel's `row_count` rows. */
void gp_tracker_add(struct gp_tracker *tracker, int64_t ended_ns,
	const struct gp_facts *facts, const double *rows, size_t row_count);

#endif
