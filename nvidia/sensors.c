#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/drm_device.h"
#include "counters/kernel/sensors.h"
#include "nvidia/nvml.h"
#include "nvidia/sensors.h"
#include "util/array.h"
#include "util/log.h"

#define OFFERED \
	(GP_SENSOR_BIT(GP_SENSOR_CLOCK) | \
		GP_SENSOR_BIT(GP_SENSOR_MEMORY_CLOCK) | \
		GP_SENSOR_BIT(GP_SENSOR_TEMPERATURE) | \
		GP_SENSOR_BIT(GP_SENSOR_POWER) | \
		GP_SENSOR_BIT(GP_SENSOR_POWER_LIMIT) | \
		GP_SENSOR_BIT(GP_SENSOR_LOAD) | \
		GP_SENSOR_BIT(GP_SENSOR_VRAM) | GP_SENSORS_THROTTLING)

/* Calls one of the library's `get`s, if it has it. */
#define GET(nvml, function, ...) \
	((nvml)->function ? (nvml)->function((nvml)->device, __VA_ARGS__) \
			  : GP_NVML_NOT_SUPPORTED)

struct source {
	struct gp_sensor_source base;
	struct gp_nvml_identity identity;
	struct gp_nvml nvml;
	bool tried, open;
	unsigned unsupported;
};

static bool is_throttled(enum gp_sensor sensor, unsigned long long reasons) {
	unsigned thermal = GP_NVML_SOFTWARE_THERMAL | GP_NVML_HARDWARE_THERMAL;
	unsigned power = GP_NVML_POWER_CAP | GP_NVML_POWER_BRAKE;
	if (sensor == GP_SENSOR_THROTTLED) {
		return reasons & (thermal | power | GP_NVML_HARDWARE_SLOWDOWN);
	}
	return reasons &
		(sensor == GP_SENSOR_THROTTLED_THERMAL ? thermal : power);
}

static int read_level(
	const struct gp_nvml *nvml, enum gp_sensor sensor, unsigned *level) {
	switch (sensor) {
	case GP_SENSOR_CLOCK:
		return GET(nvml, get_clock, GP_NVML_CLOCK_GRAPHICS, level);
	case GP_SENSOR_MEMORY_CLOCK:
		return GET(nvml, get_clock, GP_NVML_CLOCK_MEMORY, level);
	case GP_SENSOR_TEMPERATURE:
		return GET(
			nvml, get_temperature, GP_NVML_TEMPERATURE_GPU, level);
	case GP_SENSOR_POWER:
		return GET(nvml, get_power, level);
	default:
		return GET(nvml, get_power_limit, level);
	}
}

static int read_sensor(
	const struct gp_nvml *nvml, enum gp_sensor sensor, double *value) {
	int error;
	if (GP_SENSOR_BIT(sensor) & GP_SENSORS_THROTTLING) {
		unsigned long long reasons = 0;
		error = GET(nvml, get_throttle_reasons, &reasons);
		*value = is_throttled(sensor, reasons);
	} else if (sensor == GP_SENSOR_LOAD) {
		struct gp_nvml_utilization percent = {0};
		error = GET(nvml, get_utilization, &percent);
		*value = percent.gpu;
	} else if (sensor == GP_SENSOR_VRAM) {
		struct gp_nvml_memory bytes = {0};
		error = GET(nvml, get_memory, &bytes);
		*value = (double)bytes.used;
	} else {
		unsigned level = 0;
		error = read_level(nvml, sensor, &level);
		bool milliwatts = sensor == GP_SENSOR_POWER ||
			sensor == GP_SENSOR_POWER_LIMIT;
		*value = milliwatts ? level / 1000.0 : level;
	}
	return error;
}

static void read_sensors(
	struct gp_sensor_source *base, struct gp_sensor_reading *reading) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base);
	if (!source->tried) {
		source->tried = true;
		source->open = gp_nvml_open(&source->nvml, &source->identity);
	}
	reading->wanted &= source->open ? ~source->unsupported : 0;
	for (unsigned sensor = 0; sensor < GP_SENSOR_COUNT; sensor++) {
		if (!gp_sensor_is_wanted(reading, sensor)) {
			continue;
		}
		double value = 0;
		int error = read_sensor(&source->nvml, sensor, &value);
		if (error == GP_NVML_SUCCESS) {
			gp_sensor_set(reading, sensor, value);
		} else if (error == GP_NVML_NOT_SUPPORTED) {
			source->unsupported |= GP_SENSOR_BIT(sensor);
			gp_log("%s stays empty: NVML does not support it on "
			       "this GPU",
				gp_sensor_name(sensor));
		}
	}
}

/* NVML knows a GPU by the UUID that GL gives for it. */
static void write_uuid(struct gp_nvml_identity *identity, const uint8_t *uuid) {
	char *out = stpcpy(identity->uuid, "GPU");
	for (size_t i = 0; i < GL_UUID_SIZE_EXT; i++) {
		bool dash = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
		out += snprintf(out, 4, dash ? "-%02x" : "%02x", uuid[i]);
	}
}

/* The driver works without its DRM module, so DRM may not show the GPU. */
static bool identify(struct gp_nvml_identity *identity,
	const struct gp_host *host, struct gp_status *status) {
	const struct gp_drm_device *device = &host->gpu->device;
	bool in_drm = gp_gpu_under(host->gpu, "nvidia", status) != NULL;
	bool own_gl = host->gl && strstr(host->gl->vendor, "NVIDIA");
	if (!in_drm && (host->gpu->found || !own_gl)) {
		return false;
	}
	const char *chosen = gp_drm_device_override();
	snprintf(identity->pci_address, sizeof(identity->pci_address), "%s",
		in_drm || !chosen ? device->pci_address : chosen);
	uint8_t uuid[GL_UUID_SIZE_EXT];
	if (!chosen && host->gl && gp_gl_device_uuid(host->gl, uuid)) {
		write_uuid(identity, uuid);
	}
	const char *name = in_drm ? device->label : chosen;
	gp_status_set(status, "sensors of %s; NVML is loaded when one is read",
		name ? name : host->gl->renderer);
	return true;
}

static struct gp_source *create(
	const struct gp_host *host, struct gp_status *status) {
	struct gp_nvml_identity identity = {0};
	if (!identify(&identity, host, status)) {
		return NULL;
	}
	struct source *source = calloc(1, sizeof(*source));
	if (!source) {
		gp_status_set(status, "out of memory");
		return NULL;
	}
	source->identity = identity;
	source->base.offered = OFFERED;
	source->base.read = read_sensors;
	return &source->base.base;
}

static void destroy(struct gp_source *base) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base.base);
	if (!gp_poller_stop(&source->base.poller)) {
		return;
	}
	if (source->open) {
		gp_nvml_close(&source->nvml);
	}
	free(source);
}

const struct gp_source_impl gp_nvml_source = {
	.name = "nvml",
	.create = create,
	GP_SENSOR_SOURCE_FUNCTIONS,
	.destroy = destroy,
};
