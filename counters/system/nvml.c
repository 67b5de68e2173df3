#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/empty.h"
#include "counters/system/drm_device.h"
#include "counters/system/nvml.h"
#include "counters/system/sensors.h"
#include "counters/util/array.h"

/* The part of NVIDIA's management library that we call. */

typedef struct nvml_device *nvml_handle;

#define NVML_SUCCESS 0
#define NVML_NOT_SUPPORTED 3

#define NVML_CLOCK_GRAPHICS 0
#define NVML_CLOCK_MEMORY 2
#define NVML_TEMPERATURE_GPU 0

/* Bits of the reasons for a lowered clock. The rest are idleness or choice. */
#define NVML_POWER_CAP 0x04U
#define NVML_HARDWARE_SLOWDOWN 0x08U
#define NVML_SOFTWARE_THERMAL 0x20U
#define NVML_HARDWARE_THERMAL 0x40U
#define NVML_POWER_BRAKE 0x80U

struct nvml_utilization {
	unsigned gpu, memory;
};

#define NVML_FIELD_POWER_INSTANT 186
#define NVML_TYPE_UNSIGNED_INT 1

struct nvml_field {
	unsigned id, scope;
	long long timestamp_us, latency_us;
	int type, error;
	union {
		unsigned narrow;
		unsigned long long wide;
	};
};

struct nvml_memory {
	unsigned long long total, free, used;
};

/* Which GPU to open: by the first of these that is known, or the only one. */
struct nvml_identity {
	char uuid[48]; /* "GPU-" and 36 characters */
	char pci_address[16];
};

/* The library, open on one GPU. An old one leaves some `get`s NULL. */
struct nvml {
	nvml_handle device;
	int (*shutdown)(void);
	int (*get_clock)(nvml_handle device, int kind, unsigned *mhz);
	int (*get_temperature)(nvml_handle device, int kind, unsigned *celsius);
	int (*get_power)(nvml_handle device, unsigned *milliwatts);
	int (*get_fields)(
		nvml_handle device, int count, struct nvml_field *fields);
	int (*get_power_limit)(nvml_handle device, unsigned *milliwatts);
	int (*get_utilization)(
		nvml_handle device, struct nvml_utilization *percent);
	int (*get_memory)(nvml_handle device, struct nvml_memory *bytes);
	int (*get_throttle_reasons)(
		nvml_handle device, unsigned long long *reasons);
};

#define LIBRARY "libnvidia-ml.so.1"
#define CONSEQUENCE "so NVIDIA's sensors stay empty"

#define LOAD(function, name) \
	((function) = (__typeof__(function))dlsym(library, name))

struct setup {
	int (*init)(void);
	const char *(*describe)(int error);
	int (*by_uuid)(const char *uuid, nvml_handle *device);
	int (*by_address)(const char *address, nvml_handle *device);
	int (*by_index)(unsigned index, nvml_handle *device);
	int (*count)(unsigned *count);
};

static bool load(struct nvml *nvml, struct setup *setup) {
	/* Never closed: it starts threads and registers exit handlers. */
	void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
	if (!library || !LOAD(setup->init, "nvmlInit_v2") ||
		!LOAD(setup->describe, "nvmlErrorString") ||
		!LOAD(setup->by_uuid, "nvmlDeviceGetHandleByUUID") ||
		!LOAD(setup->by_address, "nvmlDeviceGetHandleByPciBusId_v2") ||
		!LOAD(setup->by_index, "nvmlDeviceGetHandleByIndex_v2") ||
		!LOAD(setup->count, "nvmlDeviceGetCount_v2") ||
		!LOAD(nvml->shutdown, "nvmlShutdown")) {
		gp_explain_empty(&gp_nvml_source,
			"%s, " CONSEQUENCE
			" (install the driver's %zu-bit " LIBRARY ")",
			dlerror(), sizeof(long) * 8);
		return false;
	}
	LOAD(nvml->get_clock, "nvmlDeviceGetClockInfo");
	LOAD(nvml->get_temperature, "nvmlDeviceGetTemperature");
	LOAD(nvml->get_power, "nvmlDeviceGetPowerUsage");
	LOAD(nvml->get_fields, "nvmlDeviceGetFieldValues");
	LOAD(nvml->get_power_limit, "nvmlDeviceGetEnforcedPowerLimit");
	LOAD(nvml->get_utilization, "nvmlDeviceGetUtilizationRates");
	LOAD(nvml->get_memory, "nvmlDeviceGetMemoryInfo");
	LOAD(nvml->get_throttle_reasons,
		"nvmlDeviceGetCurrentClocksThrottleReasons");
	return true;
}

static bool find_device(const struct setup *setup,
	const struct nvml_identity *identity, nvml_handle *device) {
	if (identity->uuid[0] != '\0' &&
		setup->by_uuid(identity->uuid, device) == NVML_SUCCESS) {
		return true;
	}
	if (identity->pci_address[0] != '\0') {
		return setup->by_address(identity->pci_address, device) ==
			NVML_SUCCESS;
	}
	unsigned count = 0;
	return setup->count(&count) == NVML_SUCCESS && count == 1 &&
		setup->by_index(0, device) == NVML_SUCCESS;
}

/* Slow, and it spoils dlerror(): not for a game's thread. Says why it fails. */
static bool open_nvml(struct nvml *nvml, const struct nvml_identity *identity) {
	struct setup setup;
	if (!load(nvml, &setup)) {
		return false;
	}
	int error = setup.init();
	if (error != NVML_SUCCESS) {
		gp_explain_empty(&gp_nvml_source,
			"NVML does not start: %s, " CONSEQUENCE
			" (check that nvidia-smi works)",
			setup.describe(error));
		return false;
	}
	if (!find_device(&setup, identity, &nvml->device)) {
		gp_explain_empty(&gp_nvml_source,
			"NVML does not find the game's GPU, " CONSEQUENCE
			" (set GPUPROF_DEVICE to its PCI address)");
		nvml->shutdown();
		return false;
	}
	return true;
}

#define OFFERED \
	(GP_SENSOR_BIT(GP_SENSOR_CLOCK) | \
		GP_SENSOR_BIT(GP_SENSOR_MEMORY_CLOCK) | \
		GP_SENSOR_BIT(GP_SENSOR_TEMPERATURE) | \
		GP_SENSOR_BIT(GP_SENSOR_POWER) | \
		GP_SENSOR_BIT(GP_SENSOR_POWER_LIMIT) | \
		GP_SENSOR_BIT(GP_SENSOR_LOAD) | \
		GP_SENSOR_BIT(GP_SENSOR_VRAM) | GP_SENSORS_THROTTLING)

/* The others go to the firmware, under locks that the game needs too. */
#define HARMLESS (GP_SENSOR_BIT(GP_SENSOR_LOAD) | GP_SENSOR_BIT(GP_SENSOR_VRAM))

/* Calls one of the library's `get`s, if it has it. */
#define GET(nvml, function, ...) \
	((nvml)->function ? (nvml)->function((nvml)->device, __VA_ARGS__) \
			  : NVML_NOT_SUPPORTED)

struct source {
	struct gp_sensor_source base;
	struct nvml_identity identity;
	struct nvml nvml;
	bool open;
};

static int read_throttling(
	const struct nvml *nvml, struct gp_sensor_reading *reading) {
	unsigned long long reasons = 0;
	int error = GET(nvml, get_throttle_reasons, &reasons);
	if (error == NVML_SUCCESS) {
		gp_sensor_set_throttling(reading,
			reasons &
				(NVML_SOFTWARE_THERMAL | NVML_HARDWARE_THERMAL),
			reasons & (NVML_POWER_CAP | NVML_POWER_BRAKE));
		if (reasons & NVML_HARDWARE_SLOWDOWN) {
			gp_sensor_set(reading, GP_SENSOR_THROTTLED, 1);
		}
	}
	return error;
}

/* From Ampere on, the older call gives the mean of the last second. */
static int read_power(const struct nvml *nvml, unsigned *milliwatts) {
	struct nvml_field field = {.id = NVML_FIELD_POWER_INSTANT};
	int error = GET(nvml, get_fields, 1, &field);
	if (error != NVML_SUCCESS || field.error != NVML_SUCCESS ||
		field.type != NVML_TYPE_UNSIGNED_INT) {
		return GET(nvml, get_power, milliwatts);
	}
	*milliwatts = field.narrow;
	return NVML_SUCCESS;
}

static int read_level(
	const struct nvml *nvml, enum gp_sensor sensor, unsigned *level) {
	switch (sensor) {
	case GP_SENSOR_CLOCK:
		return GET(nvml, get_clock, NVML_CLOCK_GRAPHICS, level);
	case GP_SENSOR_MEMORY_CLOCK:
		return GET(nvml, get_clock, NVML_CLOCK_MEMORY, level);
	case GP_SENSOR_TEMPERATURE:
		return GET(nvml, get_temperature, NVML_TEMPERATURE_GPU, level);
	case GP_SENSOR_POWER:
		return read_power(nvml, level);
	default:
		return GET(nvml, get_power_limit, level);
	}
}

static int read_value(
	const struct nvml *nvml, enum gp_sensor sensor, double *value) {
	int error;
	if (sensor == GP_SENSOR_LOAD) {
		struct nvml_utilization percent = {0};
		error = GET(nvml, get_utilization, &percent);
		*value = percent.gpu;
	} else if (sensor == GP_SENSOR_VRAM) {
		struct nvml_memory bytes = {0};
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

static void read_sensor(struct gp_sensor_source *base, enum gp_sensor sensor,
	struct gp_sensor_reading *reading) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base);
	if (!source->open) {
		source->open = open_nvml(&source->nvml, &source->identity);
	}
	if (!source->open) {
		base->dropped = OFFERED;
		return;
	}
	double value = 0;
	int error = sensor == GP_SENSOR_THROTTLED
		? read_throttling(&source->nvml, reading)
		: read_value(&source->nvml, sensor, &value);
	if (error == NVML_NOT_SUPPORTED) {
		gp_sensor_drop(
			base, sensor, "NVML does not support it on this GPU");
	} else if (error == NVML_SUCCESS && sensor != GP_SENSOR_THROTTLED) {
		gp_sensor_set(reading, sensor, value);
	}
}

/* NVML knows a GPU by the UUID that GL gives for it. */
static void write_uuid(struct nvml_identity *identity, const uint8_t *uuid) {
	char *out = stpcpy(identity->uuid, "GPU");
	for (size_t i = 0; i < GP_UUID_SIZE; i++) {
		bool dash = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
		out += snprintf(out, 4, dash ? "-%02x" : "%02x", uuid[i]);
	}
}

/* The driver works without its DRM module, so DRM may not show the GPU. */
static bool identify(struct nvml_identity *identity, const struct gp_host *host,
	struct gp_status *status) {
	const struct gp_drm_device *device = &host->gpu->device;
	bool in_drm = gp_gpu_under(host->gpu, "nvidia", status) != NULL;
	bool own_gl = strcmp(host->gpu->driver.name, "NVIDIA") == 0;
	if (!in_drm && (host->gpu->found || !own_gl)) {
		return false;
	}
	const char *chosen = gp_drm_device_override();
	snprintf(identity->pci_address, sizeof(identity->pci_address), "%s",
		in_drm || !chosen ? device->pci_address : chosen);
	if (!chosen && host->gpu->has_uuid) {
		write_uuid(identity, host->gpu->uuid);
	}
	const char *name = in_drm ? device->label : chosen;
	gp_status_set(status, "sensors of %s; NVML is loaded when one is read",
		name ? name : "the NVIDIA GPU");
	return true;
}

static struct gp_source *create(
	const struct gp_host *host, struct gp_status *status) {
	struct nvml_identity identity = {0};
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
	source->base.on_request = OFFERED & ~HARMLESS;
	source->base.read = read_sensor;
	return &source->base.base;
}

const struct gp_source_impl gp_nvml_source = {
	.name = "nvml",
	.create = create,
	GP_SENSOR_SOURCE_FUNCTIONS,
};
