#ifndef GP_NVIDIA_SENSORS_H
#define GP_NVIDIA_SENSORS_H

#include "counters/source.h"

/* Load, clocks, power and temperature under NVIDIA's own driver. */
extern const struct gp_source_impl gp_nvml_source;

#endif
