#include <amdgpu_drm.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "amd/sensors.h"
#include "amd/sensors_throttling.h"
#include "counters/drm_device.h"
#include "util/array.h"
#include "util/fd.h"

/* Missing from libdrm's older headers. */
#ifndef AMDGPU_INFO_SENSOR_GPU_INPUT_POWER
#define AMDGPU_INFO_SENSOR_GPU_INPUT_POWER 0xc
#endif

/* A sensor takes the first of its queries that answers. */
static const struct query {
	enum gp_sensor sensor;
	uint32_t type;
	uint32_t per_unit;
} queries[] = {
	{GP_SENSOR_CLOCK, AMDGPU_INFO_SENSOR_GFX_SCLK, 1},
	{GP_SENSOR_MEMORY_CLOCK, AMDGPU_INFO_SENSOR_GFX_MCLK, 1},
	{GP_SENSOR_TEMPERATURE, AMDGPU_INFO_SENSOR_GPU_TEMP, 1000},
	{GP_SENSOR_POWER, AMDGPU_INFO_SENSOR_GPU_AVG_POWER, 1},
	{GP_SENSOR_POWER, AMDGPU_INFO_SENSOR_GPU_INPUT_POWER, 1},
	{GP_SENSOR_VOLTAGE, AMDGPU_INFO_SENSOR_VDDGFX, 1000},
	{GP_SENSOR_LOAD, AMDGPU_INFO_SENSOR_GPU_LOAD, 1},
};

struct source {
	struct gp_sensor_source base;
	const struct gp_drm_device *device;
	struct gp_fd node;
	struct gp_amd_throttling throttling;
};

/* Opens it again if the game has closed it. */
static bool open_node(struct source *source) {
	return gp_fd_is_intact(&source->node) ||
		gp_fd_adopt(&source->node,
			open(source->device->render_node,
				GP_DRM_OBSERVER_ACCESS | O_CLOEXEC));
}

static void read_query(int node, const struct query *query,
	struct gp_sensor_reading *reading) {
	int32_t value = 0;
	struct drm_amdgpu_info info = {
		.return_pointer = (uintptr_t)&value,
		.return_size = sizeof(value),
		.query = AMDGPU_INFO_SENSOR,
		.sensor_info.type = query->type,
	};
	if (ioctl(node, DRM_IOCTL_AMDGPU_INFO, &info) == 0 && value >= 0) {
		gp_sensor_set(reading, query->sensor,
			(double)value / query->per_unit);
	}
}

static void read_vram(int node, struct gp_sensor_reading *reading) {
	uint64_t bytes = 0;
	struct drm_amdgpu_info info = {
		.return_pointer = (uintptr_t)&bytes,
		.return_size = sizeof(bytes),
		.query = AMDGPU_INFO_VRAM_USAGE,
	};
	if (ioctl(node, DRM_IOCTL_AMDGPU_INFO, &info) == 0) {
		gp_sensor_set(reading, GP_SENSOR_VRAM, (double)bytes);
	}
}

static void read_node(int node, struct gp_sensor_reading *reading) {
	for (size_t i = 0; i < GP_LENGTH(queries); i++) {
		unsigned missing = reading->wanted & ~reading->found;
		if (missing & GP_SENSOR_BIT(queries[i].sensor)) {
			read_query(node, &queries[i], reading);
		}
	}
	if (gp_sensor_is_wanted(reading, GP_SENSOR_VRAM)) {
		read_vram(node, reading);
	}
}

static void read_sensors(
	struct gp_sensor_source *base, struct gp_sensor_reading *reading) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base);
	if (open_node(source)) {
		read_node(source->node.number, reading);
	}
	if (reading->wanted & GP_SENSORS_THROTTLING) {
		gp_amd_throttling_read(&source->throttling, reading);
	}
}

/* Only asking tells which sensors a chip has, and the header cannot wait. */
static bool probe(struct source *source, struct gp_status *status) {
	const struct gp_drm_device *device = source->device;
	if (!open_node(source)) {
		status->curable = errno == EACCES;
		gp_status_set(status, "cannot open %s: %s%s",
			device->render_node, strerror(errno),
			status->curable ? " (join the group that owns it)"
					: "");
		return false;
	}
	struct gp_sensor_reading reading = {.wanted = ~0U};
	read_node(source->node.number, &reading);
	if ((reading.found & ~GP_SENSOR_BIT(GP_SENSOR_VRAM)) == 0) {
		gp_status_set(status,
			"%s refuses to read its sensors: %s (is power "
			"management off, as with amdgpu.dpm=0?)",
			device->label, strerror(errno));
		status->curable = true;
		return false;
	}
	source->base.offered = reading.found;
	if (gp_amd_throttling_init(&source->throttling, device->sysfs)) {
		source->base.offered |= GP_SENSORS_THROTTLING;
	}
	gp_status_set(status, "sensors of %s", device->label);
	return true;
}

static void destroy(struct gp_source *base) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base.base);
	if (gp_poller_stop(&source->base.poller)) {
		gp_amd_throttling_finish(&source->throttling);
		gp_fd_close(&source->node);
		free(source);
	}
}

static struct gp_source *create(
	const struct gp_host *host, struct gp_status *status) {
	const struct gp_drm_device *device =
		gp_gpu_under(host->gpu, "amdgpu", status);
	if (!device) {
		return NULL;
	}
	struct source *source = calloc(1, sizeof(*source));
	if (!source) {
		gp_status_set(status, "out of memory");
		return NULL;
	}
	source->device = device;
	source->base.read = read_sensors;
	if (!probe(source, status)) {
		destroy(&source->base.base);
		return NULL;
	}
	return &source->base.base;
}

const struct gp_source_impl gp_amdgpu_source = {
	.name = "amdgpu",
	.create = create,
	GP_SENSOR_SOURCE_FUNCTIONS,
	.destroy = destroy,
};
