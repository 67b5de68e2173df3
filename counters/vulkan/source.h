#ifndef GP_COUNTERS_VULKAN_SOURCE_H
#define GP_COUNTERS_VULKAN_SOURCE_H

#include "counters/source.h"

/* gpu_ms and gpu_latency_ms, from timestamps round each batch of a submit. */
extern const struct gp_source_impl gp_vk_timer_source;

#endif
