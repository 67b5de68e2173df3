#ifndef GP_MALI_SOURCE_H
#define GP_MALI_SOURCE_H

#include "counters/source.h"

/* Hardware counters of Arm's Mali GPUs, under kbase or panfrost. */
extern const struct gp_source_impl gp_mali_source;

#endif
