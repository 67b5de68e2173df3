#ifndef GP_AMD_SENSORS_THROTTLING_H
#define GP_AMD_SENSORS_THROTTLING_H

#include "counters/kernel/file.h"
#include "counters/kernel/sensors.h"

/* Why the firmware holds the clock down, from amdgpu's gpu_metrics file. */
struct gp_amd_throttling {
	struct gp_kernel_file metrics;
	/* Newer APUs count the time spent throttled, for each reason. */
	uint32_t residencies[7];
	bool has_residencies;
};

/* Whether the GPU with this sysfs folder tells of throttling. */
bool gp_amd_throttling_init(
	struct gp_amd_throttling *throttling, const char *device);
void gp_amd_throttling_finish(struct gp_amd_throttling *throttling);

void gp_amd_throttling_read(struct gp_amd_throttling *throttling,
	struct gp_sensor_reading *reading);

#endif
