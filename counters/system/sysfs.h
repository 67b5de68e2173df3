#ifndef GP_COUNTERS_SYSTEM_SYSFS_H
#define GP_COUNTERS_SYSTEM_SYSFS_H

#include "counters/source.h"

/* Sensors from hwmon, devfreq, thermal zones and Intel's frequency files. */
extern const struct gp_source_impl gp_sysfs_source;

#endif
