#ifndef GP_AMD_MONITOR_H
#define GP_AMD_MONITOR_H

#include "counters/source.h"

/* Hardware counters through GL_AMD_performance_monitor, on any driver. */
extern const struct gp_source_impl gp_monitor_source;

#endif
