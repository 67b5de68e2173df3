#ifndef GP_AMD_SENSORS_H
#define GP_AMD_SENSORS_H

#include "counters/source.h"

/* Clocks, power, temperature and throttling, from the amdgpu kernel driver. */
extern const struct gp_source_impl gp_amdgpu_source;

#endif
