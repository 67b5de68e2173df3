#ifndef GP_COUNTERS_SYSTEM_DRM_DEVICE_H
#define GP_COUNTERS_SYSTEM_DRM_DEVICE_H

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>

#include "counters/source.h"
#include "counters/system/gpus.h"

/*
 * How gpuprof opens a node. No driver does, as it could not map buffers, so
 * ours are told from the game's clients and cost the fdinfo source nothing.
 */
#define GP_DRM_OBSERVER_ACCESS O_WRONLY

/* The outcome of looking for the GPU to read. */
struct gp_gpu {
	bool found;
	struct gp_drm_device device; /* all zero unless found */
	struct gp_status why_not;

	/* What the context says of it; all zero without one. */
	struct gp_driver driver;
	bool has_uuid;
	uint8_t uuid[GP_UUID_SIZE];
};

/*
 * The GPU that the current context renders on, or the one that GPUPROF_DEVICE
 * names. With no `queue`, the first. There is none for a software renderer, a
 * driver outside DRM, or GPUs that nothing tells apart. It opens no device, so
 * it wakes none. Sources get the outcome in their host.
 */
void gp_gpu_find(struct gp_gpu *gpu, const struct gp_queue *queue);

/*
 * For a vendor's source: the device, if this kernel driver has it. If not,
 * `status` says why, but leaves any cure for the sources of all GPUs to tell.
 */
const struct gp_drm_device *gp_gpu_under(
	const struct gp_gpu *gpu, const char *driver, struct gp_status *status);

/* What GPUPROF_DEVICE says; NULL if it is unset or empty. */
const char *gp_drm_device_override(void);

/* Whether a descriptor of this process is open on one of the device's nodes. */
bool gp_drm_device_owns(const struct gp_drm_device *device, int descriptor);

#endif
