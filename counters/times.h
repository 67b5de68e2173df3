#ifndef GP_COUNTERS_TIMES_H
#define GP_COUNTERS_TIMES_H

#include "counters/source.h"

/* The six columns that every log starts with. */
enum gp_time_column {
	GP_COLUMN_FRAME,
	GP_COLUMN_SURFACE,
	GP_COLUMN_TIME_S,
	GP_COLUMN_FRAME_MS,
	GP_COLUMN_CPU_MS,
	GP_COLUMN_SWAP_MS,
	GP_TIME_COLUMNS,
};

/* The column that GPUPROF_PASSES adds. */
#define GP_SLOWED_COLUMN "slowed"

/* The six need no sampler: a frame carries its own times, context or none. */
extern const struct gp_source_impl gp_times_source;

const char *gp_time_column_name(enum gp_time_column column);

void gp_times_read(const struct gp_frame *frame, int64_t process_started_ns,
	struct gp_value values[GP_TIME_COLUMNS]);

#endif
