#ifndef GP_COUNTERS_GL_SOURCES_H
#define GP_COUNTERS_GL_SOURCES_H

#include "counters/source.h"

/* gpu_ms and gpu_latency_ms, from a timestamp at each edge of the frame. */
extern const struct gp_source_impl gp_gl_timer_source;

/* GL_ARB_pipeline_statistics_query. */
extern const struct gp_source_impl gp_gl_statistics_source;

#endif
