#ifndef GP_COUNTERS_SYSTEM_FDINFO_H
#define GP_COUNTERS_SYSTEM_FDINFO_H

#include "counters/source.h"

/* This process's GPU time and memory, from the kernel's DRM usage stats. */
extern const struct gp_source_impl gp_fdinfo_source;

#endif
