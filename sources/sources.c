#include "counters/calls/sources.h"
#include "amd/monitor.h"
#include "mali/source.h"
#include "sources/sources.h"

const struct gp_source_impl *const gp_sources[] = {
	&gp_calls_source,
	&gp_thread_source,
	&gp_monitor_source,
	&gp_mali_source,
	NULL,
};
