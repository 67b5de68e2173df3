#ifndef GP_COUNTERS_SYSTEM_NVML_H
#define GP_COUNTERS_SYSTEM_NVML_H

#include "counters/source.h"

/* Load, clocks, power and temperature under NVIDIA's own driver. */
extern const struct gp_source_impl gp_nvml_source;

#endif
