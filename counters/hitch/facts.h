#ifndef GP_COUNTERS_HITCH_FACTS_H
#define GP_COUNTERS_HITCH_FACTS_H

#include <stdbool.h>
#include <stdint.h>

/* The columns that the rule reads. Only frame_ms is needed. */
enum gp_fact {
	GP_FACT_FRAME_MS,
	GP_FACT_CPU_MS,
	GP_FACT_SWAP_MS,
	GP_FACT_GPU_MS,
	GP_FACT_GPU_LATENCY_MS,
	GP_FACT_GPU_BUSY_MS,
	GP_FACT_DRAW_CALLS,
	GP_FACT_VERTICES,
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
	GP_FACT_GAME_CPU_MS,
	GP_FACT_DRAW_CPU_MS,
	GP_FACT_SLOW_DRAW_MS,
	GP_FACT_UPLOAD_CPU_MS,
	GP_FACT_DRIVER_WAIT_MS,
	GP_FACT_SLEEP_MS,
	GP_FACT_DRIVER_THREADS_MS,
	GP_FACT_COMPILER_THREADS_MS,
	GP_FACT_TRANSLATOR_WAIT_MS,
	GP_FACT_COUNT,
};

/* What is known of one frame. */
struct gp_facts {
	uint64_t frame; /* its number, only ever shown */
	bool software; /* as in struct gp_driver */
	double values[GP_FACT_COUNT]; /* NaN where unknown */
};

/* The name of the log's column that holds `fact`. */
const char *gp_fact_column(enum gp_fact fact);

#endif
