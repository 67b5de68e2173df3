#ifndef GP_MALI_DRIVER_H
#define GP_MALI_DRIVER_H

#include "mali/device.h"

/* What finding a device and reading its counters need of the two drivers. */

struct gp_mali_properties {
	uint64_t raw_id, core_mask, l2_slices, l2_features;
};

void gp_mali_device_describe(struct gp_mali_device *device,
	const struct gp_mali_properties *properties);

/* A new descriptor on its node, or -1 and errno. */
int gp_mali_device_open(const struct gp_mali_device *device);

/* The handshake that each new descriptor needs. Sets the driver and ABI. */
bool gp_kbase_connect(struct gp_mali_device *device, int file);

/* A call of a driver before r21. `argument` starts with a legacy header. */
struct gp_kbase_legacy_header;
bool gp_kbase_legacy_call(int file, unsigned long request,
	struct gp_kbase_legacy_header *argument);

/* These fill `status` if they fail or leave the device with no interface. */
bool gp_kbase_probe(
	struct gp_mali_device *device, int file, struct gp_status *status);
bool gp_panfrost_probe(
	struct gp_mali_device *device, int file, struct gp_status *status);

#endif
