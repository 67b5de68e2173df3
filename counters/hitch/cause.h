#ifndef GP_COUNTERS_HITCH_CAUSE_H
#define GP_COUNTERS_HITCH_CAUSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/* A hitch outlasts the usual frame by at least this. */
#define GP_LEAST_HITCH_MS 8.0

/* Drivers queue up to this many frames, so work can stall one that far on. */
#define GP_QUEUED_FRAMES 3

/* A hitch and its surroundings. */
struct gp_surroundings {
	/* The hitch itself, then the frames before it, the nearest first. */
	const struct gp_facts *frames[1 + GP_QUEUED_FRAMES];
	size_t frame_count;
	struct gp_facts usual; /* each column's median */
	/* The busy time of the hitch and the frames beside it, above the usual.
	 */
	double busy_rise_ms;
};

/* Fills in the hitch's cause and evidence. */
void gp_find_cause(
	const struct gp_surroundings *around, struct gp_hitch *hitch);

#endif
