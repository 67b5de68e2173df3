#ifndef GP_COUNTERS_SYSTEM_GPUS_H
#define GP_COUNTERS_SYSTEM_GPUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A GPU as the kernel's DRM subsystem shows it. */
struct gp_drm_device {
	char render_node[32]; /* "/dev/dri/renderD128" */
	char card_node[32]; /* "/dev/dri/card0", or empty */
	char sysfs[64]; /* "/sys/class/drm/renderD128/device" */
	char driver[32]; /* as sysfs has it: "amdgpu", "panfrost", ... */
	char pci_address[16]; /* "0000:03:00.0"; empty on another bus */
	uint16_t vendor_id, device_id; /* 0 on another bus */
	char label[96]; /* for a status: "amdgpu 0000:03:00.0 (renderD128)" */
};

/* The DRM devices that can render, in the order of their render nodes. */
struct gp_gpus {
	struct gp_drm_device devices[16];
	size_t count;
};

void gp_gpus_list(struct gp_gpus *gpus);

/* Whether `name` is one of its nodes, a link to one, or its PCI address. */
bool gp_gpu_is_named(const struct gp_drm_device *device, const char *name);

#endif
