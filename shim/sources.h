#ifndef GP_SHIM_SOURCES_H
#define GP_SHIM_SOURCES_H

#include "counters/source.h"

/* Every kind of source, in the order of their columns, then NULL. */
extern const struct gp_source_impl *const gp_sources[];

#endif
