#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "counters/system/drm_device.h"
#include "counters/util/array.h"
#include "mali/drivers/backends.h"
#include "mali/drivers/drivers.h"

#define KBASE_NODE "/dev/mali0"

/* kbase counts whatever GL_RENDERER says, as layers like gl4es hide the GPU. */
static const struct gp_mali_driver drivers[] = {
	{
		.name = "kbase",
		.node = KBASE_NODE,
		.access = O_RDWR,
		.probe = gp_kbase_probe,
	},
	{
		.name = "panfrost",
		.access = GP_DRM_OBSERVER_ACCESS,
		.probe = gp_panfrost_probe,
	},
};

/* Takes over `file`, which is the result of opening the device's node. */
static bool probe(
	struct gp_mali_device *device, int file, struct gp_status *status) {
	status->curable = true;
	if (file < 0) {
		bool denied = errno == EACCES || errno == EPERM;
		gp_status_set(status,
			"cannot open %s: %s, so no Mali counters; %s",
			device->node, strerror(errno),
			denied ? "join the group that owns it (usually 'sudo usermod "
				 "-aG video,render $USER') and log in again"
			       : "see dmesg for the driver's reason");
		return false;
	}
	bool found = device->driver->probe(device, file, status);
	close(file);
	if (!found || !gp_mali_device_is_known(device, status)) {
		device->interfaces[0] = NULL;
	}
	if (device->interfaces[0]) {
		status->curable = false;
		gp_status_set(status,
			"%s, %u core%s, %s %u.%u through %s; counts the whole "
			"GPU, compositor included",
			device->model->name, device->core_count,
			device->core_count == 1 ? "" : "s",
			device->driver->name, device->abi_major,
			device->abi_minor, device->interfaces[0]->name);
	}
	return found;
}

static void explain_absence(
	const struct gp_gpu *gpu, struct gp_status *status) {
	const struct gp_drm_device *drm = &gpu->device;
	if (!gpu->found) {
		gp_status_set(status,
			"no " KBASE_NODE ", and %s; Mali counters need a Mali "
			"GPU under kbase or panfrost",
			gpu->why_not.text);
	} else if (strcmp(drm->driver, "panthor") == 0) {
		gp_status_set(status,
			"the panthor driver gives no hardware counters (Arm's "
			"kbase driver does); it gives GPU time as gpu_busy_ms "
			"after 'echo 3 | sudo tee %s/profiling'",
			drm->sysfs);
	} else if (strcmp(drm->driver, "lima") == 0) {
		gp_status_set(status,
			"the lima driver (Mali-400 and 450) gives no hardware "
			"counters; frame times and GL calls are still logged");
	} else {
		gp_status_set(status,
			"no " KBASE_NODE ", and the GPU's driver is %s; Mali "
			"counters need kbase or panfrost",
			drm->driver);
	}
}

bool gp_mali_device_find(struct gp_mali_device *device,
	const struct gp_host *host, struct gp_status *status) {
	struct gp_gpu gpu;
	if (host->gpu) {
		gpu = *host->gpu;
	} else {
		gp_gpu_find(&gpu, host->queue);
	}
	for (size_t i = 0; i < GP_LENGTH(drivers); i++) {
		const char *node = drivers[i].node;
		if (!node && strcmp(gpu.device.driver, drivers[i].name) != 0) {
			continue;
		}
		*device = (struct gp_mali_device){.driver = &drivers[i]};
		snprintf(device->node, sizeof(device->node), "%s",
			node ? node : gpu.device.render_node);
		int file = gp_mali_device_open(device);
		if (file >= 0 || errno != ENOENT || !node) {
			return probe(device, file, status);
		}
	}
	explain_absence(&gpu, status);
	return false;
}
