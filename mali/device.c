#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "counters/drm_device.h"
#include "mali/device.h"
#include "mali/driver.h"

#define KBASE_NODE "/dev/mali0"
#define PRODUCT_T60X 0x6956

const char *gp_mali_driver_name(enum gp_mali_driver driver) {
	return driver == GP_MALI_DRIVER_PANFROST ? "panfrost" : "kbase";
}

const char *gp_mali_interface_name(enum gp_mali_interface interface) {
	static const char names[][16] = {
		"none", "vinstr", "kinstr_prfcnt", "perfcnt"};
	return names[interface];
}

/* The id less its revisions, which each generation keeps in other bits. */
static uint64_t product_id(uint64_t raw_id) {
	if ((raw_id >> 28 & 0xf) == 0xf) {
		return (raw_id >> 56) << 12 | (raw_id >> 32 & 0xff);
	}
	uint64_t product = raw_id >> 16 & 0xffff;
	bool midgard = product < 0x1000 || product == PRODUCT_T60X;
	return midgard ? product : product & 0xf00f;
}

static const struct gp_mali_model *find_model(uint64_t raw_id) {
	for (size_t i = 0; i < gp_mali_model_count; i++) {
		if (gp_mali_models[i].product_id == product_id(raw_id)) {
			return &gp_mali_models[i];
		}
	}
	return NULL;
}

void gp_mali_device_describe(struct gp_mali_device *device,
	const struct gp_mali_properties *properties) {
	device->raw_id = properties->raw_id;
	device->model = find_model(properties->raw_id);
	device->core_mask = properties->core_mask;
	device->core_count = (unsigned)__builtin_popcountll(device->core_mask);
	device->l2_slices = (uint8_t)properties->l2_slices;
	unsigned log2_bits = properties->l2_features >> 24 & 0xff;
	device->bus_bytes = log2_bits < 16 ? (1U << log2_bits) / 8 : 0;
}

static bool has_table(
	const struct gp_mali_device *device, struct gp_status *status) {
	if (!device->model) {
		gp_status_set(status,
			"unknown Mali GPU (id 0x%" PRIx64
			", product 0x%04" PRIx64
			"), so no hardware counters; update gpuprof, or add "
			"the GPU as docs/mali.md describes",
			device->raw_id, product_id(device->raw_id));
	} else if (device->model->layout == 0) {
		gp_status_set(status,
			"the %s dumps its counters in layout v4, which gpuprof "
			"cannot read; Arm Streamline can",
			device->model->name);
	} else if (device->core_count == 0 || device->l2_slices == 0) {
		gp_status_set(status,
			"the Mali driver reports no shader cores or no L2 "
			"slices, so no hardware counters; try a newer kernel");
	} else {
		return true;
	}
	return false;
}

static void explain_open_failure(
	const char *node, int error, struct gp_status *status) {
	gp_status_set(status, "cannot open %s: %s, so no Mali counters; %s",
		node, strerror(error),
		error == EACCES || error == EPERM
			? "join the group that owns it (usually 'sudo usermod "
			  "-aG video,render $USER') and log in again"
			: "see dmesg for the driver's reason");
}

/* Takes over `file`, which is the result of opening the device's node. */
static bool probe(
	struct gp_mali_device *device, int file, struct gp_status *status) {
	status->curable = true;
	if (file < 0) {
		explain_open_failure(device->node, errno, status);
		return false;
	}
	bool found = device->driver == GP_MALI_DRIVER_PANFROST
		? gp_panfrost_probe(device, file, status)
		: gp_kbase_probe(device, file, status);
	close(file);
	if (!found || !has_table(device, status)) {
		device->interface = GP_MALI_INTERFACE_NONE;
	}
	if (device->interface != GP_MALI_INTERFACE_NONE) {
		status->curable = false;
		gp_status_set(status,
			"%s, %u core%s, %s %u.%u through %s; counts the whole "
			"GPU, compositor included",
			device->model->name, device->core_count,
			device->core_count == 1 ? "" : "s",
			gp_mali_driver_name(device->driver), device->abi_major,
			device->abi_minor,
			gp_mali_interface_name(device->interface));
	}
	return found;
}

static void explain_other_driver(
	const struct gp_drm_device *drm, struct gp_status *status) {
	if (strcmp(drm->driver, "panthor") == 0) {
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

int gp_mali_device_open(const struct gp_mali_device *device) {
	bool drm = device->driver == GP_MALI_DRIVER_PANFROST;
	return open(device->node,
		(drm ? GP_DRM_OBSERVER_ACCESS : O_RDWR) | O_CLOEXEC);
}

static bool find_panfrost(struct gp_mali_device *device,
	const struct gp_gpu *gpu, struct gp_status *status) {
	if (!gpu->found) {
		gp_status_set(status,
			"no " KBASE_NODE ", and %s; Mali counters need a Mali "
			"GPU under kbase or panfrost",
			gpu->why_not.text);
		return false;
	}
	if (strcmp(gpu->device.driver, "panfrost") != 0) {
		explain_other_driver(&gpu->device, status);
		return false;
	}
	device->driver = GP_MALI_DRIVER_PANFROST;
	snprintf(device->node, sizeof(device->node), "%s",
		gpu->device.render_node);
	return probe(device, gp_mali_device_open(device), status);
}

bool gp_mali_device_find(struct gp_mali_device *device,
	const struct gp_host *host, struct gp_status *status) {
	/* Whatever GL_RENDERER says: gl4es, ANGLE and Zink hide the GPU. */
	*device = (struct gp_mali_device){.node = KBASE_NODE};
	int file = gp_mali_device_open(device);
	if (file >= 0 || errno != ENOENT) {
		return probe(device, file, status);
	}

	if (host->gpu) {
		return find_panfrost(device, host->gpu, status);
	}
	struct gp_gpu gpu;
	gp_gpu_find(&gpu, host->gl);
	return find_panfrost(device, &gpu, status);
}
