#ifndef GP_COUNTERS_CALLS_SOURCES_H
#define GP_COUNTERS_CALLS_SOURCES_H

#include "counters/source.h"

/* The game's draws, compiles, uploads and waits, as the hooks tally them. */
extern const struct gp_source_impl gp_calls_source;

/* Where the swapping thread ran and waited, and the driver's threads. */
extern const struct gp_source_impl gp_thread_source;

#endif
