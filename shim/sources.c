#include "counters/calls/sources.h"
#include "amd/monitor.h"
#include "amd/sensors.h"
#include "amd/vulkan_monitor.h"
#include "counters/gl/sources.h"
#include "counters/system/fdinfo.h"
#include "counters/system/nvml.h"
#include "counters/system/sysfs.h"
#include "counters/times.h"
#include "counters/vulkan/source.h"
#include "mali/source.h"
#include "shim/sources.h"

const struct gp_source_impl *const gp_sources[] = {
	&gp_times_source,
	&gp_gl_timer_source,
	&gp_vk_timer_source,
	&gp_gl_statistics_source,
	&gp_calls_source,
	&gp_thread_source,
	&gp_fdinfo_source,
	&gp_amdgpu_source,
	&gp_nvml_source,
	&gp_sysfs_source,
	&gp_monitor_source,
	&gp_vk_monitor_source,
	&gp_mali_source,
	NULL,
};
