#ifndef GP_SHIM_PANEL_TRACKER_H
#define GP_SHIM_PANEL_TRACKER_H

#include <stddef.h>

#include "counters/event.h"
#include "counters/hitch/hitch.h"

#define GP_PANEL_WINDOWS 16
#define GP_PANEL_ROWS 16
#define GP_GRAPH_COLUMNS 72

/* 0xRRGGBB, as in the HTML report. */
enum gp_colour {
	GP_COLOUR_PANEL = 0x161b24,
	GP_COLOUR_DARK = 0x0e1117,
	GP_COLOUR_LINE = 0x273041,
	GP_COLOUR_TEXT = 0xe6eaf2,
	GP_COLOUR_QUIET = 0x8f9bb0,
	GP_COLOUR_FRAME = 0x6cb6ff,
	GP_COLOUR_FRAME_AREA = 0x23354a,
	GP_COLOUR_GPU_AREA = 0x1e3d34,
	GP_COLOUR_RECORDING = 0xff5252,
	GP_COLOUR_SHADER = 0xff7eb6,
	GP_COLOUR_UPLOAD = 0xffb454,
	GP_COLOUR_SYNC = 0xc297ff,
	GP_COLOUR_GPU = 0x56d89a,
	GP_COLOUR_CPU = 0xf2d55c,
	GP_COLOUR_WAIT = 0xff7b72,
	GP_COLOUR_PRESENT = 0x4fd1e0,
	GP_COLOUR_UNKNOWN = 0x78849a,
};

static inline enum gp_colour gp_cause_colour(enum gp_cause cause) {
	static const enum gp_colour colours[GP_CAUSE_COUNT] = {
		[GP_CAUSE_UNKNOWN] = GP_COLOUR_UNKNOWN,
		[GP_CAUSE_SHADER] = GP_COLOUR_SHADER,
		[GP_CAUSE_UPLOAD] = GP_COLOUR_UPLOAD,
		[GP_CAUSE_SYNC] = GP_COLOUR_SYNC,
		[GP_CAUSE_GPU] = GP_COLOUR_GPU,
		[GP_CAUSE_CPU] = GP_COLOUR_CPU,
		[GP_CAUSE_WAIT] = GP_COLOUR_WAIT,
		[GP_CAUSE_PRESENT] = GP_COLOUR_PRESENT,
		[GP_CAUSE_DRIVER] = GP_COLOUR_FRAME,
	};
	return colours[cause];
}

/* The slowest of a few frames. 0 is none. */
struct gp_graph_column {
	float frame_ms;
	float gpu_ms;
	uint32_t hitch_colour;
};

/* What is shown as text, and so changes seldom. NaN is unknown. */
struct gp_readings {
	uint32_t version; /* 0 until there are any */
	double fps, low_fps;
	double frame_ms, cpu_ms, gpu_ms, gpu_busy_ms;
	double graph_top_ms;
	enum gp_limit limit;
	uint64_t hitch_count;
	struct gp_hitch hitch; /* the last one */
	double hitch_age_s;
	double rows[GP_PANEL_ROWS];
};

/* What the panel says about one window. */
struct gp_figures {
	uint32_t version;
	struct gp_readings readings;
	uint64_t closed_columns;
	struct gp_graph_column graph[GP_GRAPH_COLUMNS]; /* the oldest first */
};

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
	/* The worst slow call of each of those frames that had any. */
	struct gp_worst_call {
		uint64_t index;
		enum gp_event_kind kind;
		double ms;
		char text[100];
	} worst_calls[GP_HITCH_REACH + 1];
};

/* The slow calls of the frame that is added next. */
void gp_tracker_note_calls(struct gp_tracker *tracker,
	const struct gp_slow_call *calls, size_t count);

/* `rows` has a value or NaN for each of the panel's `row_count` rows. */
void gp_tracker_add(struct gp_tracker *tracker, int64_t ended_ns,
	const struct gp_facts *facts, const double *rows, size_t row_count);

#endif
