#ifndef GP_COUNTERS_SYSTEM_GPUS_H
#define GP_COUNTERS_SYSTEM_GPUS_H

#include "counters/system/drm_device.h"

/* The DRM devices that can render, in the order of their render nodes. */
struct gp_gpus {
	struct gp_drm_device devices[16];
	size_t count;
};

void gp_gpus_list(struct gp_gpus *gpus);

/* Whether `name` is one of its nodes, a link to one, or its PCI address. */
bool gp_gpu_is_named(const struct gp_drm_device *device, const char *name);

#endif
