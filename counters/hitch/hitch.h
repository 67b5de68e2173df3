#ifndef GP_COUNTERS_HITCH_HITCH_H
#define GP_COUNTERS_HITCH_HITCH_H

#include <stdbool.h>
#include <stdint.h>

/*
 * The one rule for hitches, their causes and a frame's limit, which the overlay
 * and the report share. docs/hitches.md states it in words.
 */

/* The columns that the rule reads. Only frame_ms is needed. */
enum gp_fact {
	GP_FACT_FRAME_MS,
	GP_FACT_CPU_MS,
	GP_FACT_SWAP_MS,
	GP_FACT_GPU_MS,
	GP_FACT_GPU_LATENCY_MS,
	GP_FACT_GPU_BUSY_MS,
	GP_FACT_SHADER_MS,
	GP_FACT_SHADER_BACKGROUND_MS,
	GP_FACT_PROGRAMS_FIRST_USED,
	GP_FACT_FIRST_DRAW_MS,
	GP_FACT_UPLOAD_MS,
	GP_FACT_UPLOAD_BACKGROUND_MS,
	GP_FACT_UPLOAD_BYTES,
	GP_FACT_SYNC_MS,
	GP_FACT_SYNC_BACKGROUND_MS,
	GP_FACT_BLOCKED_MS,
	GP_FACT_CORE_WAIT_MS,
	GP_FACT_MAJOR_FAULTS,
	GP_FACT_COUNT,
};

/* The name of the log's column that holds `fact`. */
const char *gp_fact_column(enum gp_fact fact);

/* What is known of one frame. */
struct gp_facts {
	uint64_t frame; /* its number, only ever shown */
	double values[GP_FACT_COUNT]; /* NaN where unknown */
};

enum gp_cause {
	GP_CAUSE_UNKNOWN,
	GP_CAUSE_SHADER,
	GP_CAUSE_UPLOAD,
	GP_CAUSE_SYNC,
	GP_CAUSE_GPU,
	GP_CAUSE_CPU,
	GP_CAUSE_WAIT,
	GP_CAUSE_PRESENT,
	GP_CAUSE_COUNT,
};

const char *gp_cause_name(enum gp_cause cause);

struct gp_hitch {
	uint64_t index; /* how many frames were added before it */
	uint64_t frame;
	double time_s; /* left to the caller */
	double frame_ms;
	double usual_ms; /* the median of the frames around it */
	enum gp_cause cause;
	char evidence[96]; /* ASCII, such as "212 ms compiling and linking" */
};

/* A frame is judged against this many on each side, so that much later. */
#define GP_HITCH_REACH 12

/* Finds the hitches among one surface's frames. All zero is a fresh one. */
struct gp_hitch_finder {
	struct gp_facts recent[32];
	uint64_t added;
	uint64_t judged;
	bool ended;
};

/*
 * Add every row in order, even one without a frame_ms, and after each call
 * gp_hitch_finder_next until it returns false.
 */
void gp_hitch_finder_add(
	struct gp_hitch_finder *finder, const struct gp_facts *facts);

/* No more frames will come, so that `next` may judge the last ones. */
void gp_hitch_finder_end(struct gp_hitch_finder *finder);

bool gp_hitch_finder_next(
	struct gp_hitch_finder *finder, struct gp_hitch *hitch);

enum gp_limit {
	GP_LIMIT_UNKNOWN,
	GP_LIMIT_CPU,
	GP_LIMIT_GPU,
	GP_LIMIT_PRESENT,
	GP_LIMIT_COUNT,
};

/* "unknown", "cpu", "gpu" or "present". */
const char *gp_limit_name(enum gp_limit limit);

/*
 * The kernel's busy time is right only over several frames. These are sums in
 * which older frames fade. All zero is a fresh one.
 */
struct gp_busy_window {
	double busy_ms, frame_ms;
};

/*
 * What kept this frame from being shorter. Call it for each of a surface's
 * frames in order. For a stretch, count the answers.
 */
enum gp_limit gp_frame_limit(
	struct gp_busy_window *window, const struct gp_facts *facts);

#endif
