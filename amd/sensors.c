#include <amdgpu_drm.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "amd/sensors.h"
#include "counters/empty.h"
#include "counters/system/drm_device.h"
#include "counters/system/file.h"
#include "counters/system/sensors.h"
#include "counters/util/array.h"
#include "counters/util/fd.h"

/* Missing from libdrm's older headers. */
#ifndef AMDGPU_INFO_SENSOR_GPU_INPUT_POWER
#define AMDGPU_INFO_SENSOR_GPU_INPUT_POWER 0xc
#endif

#define OFFERED \
	(GP_SENSOR_BIT(GP_SENSOR_CLOCK) | \
		GP_SENSOR_BIT(GP_SENSOR_MEMORY_CLOCK) | \
		GP_SENSOR_BIT(GP_SENSOR_TEMPERATURE) | \
		GP_SENSOR_BIT(GP_SENSOR_POWER) | \
		GP_SENSOR_BIT(GP_SENSOR_VOLTAGE) | \
		GP_SENSOR_BIT(GP_SENSOR_LOAD) | GP_SENSOR_BIT(GP_SENSOR_VRAM))

/*
 * On these a reading of power sleeps for 0.5 to 5 s, and holds up all power
 * management (smu7_get_gpu_power in the kernel).
 */
static const struct {
	uint16_t first_id, last_id;
} slow_power_chips[] = {
	{0x6640, 0x665f}, /* Bonaire */
	{0x67a0, 0x67bf}, /* Hawaii */
	{0x6920, 0x693f}, /* Tonga */
	{0x7300, 0x730f}, /* Fiji */
};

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

/*
 * The fields that we need of struct gpu_metrics_v*, in the kernel's
 * kgd_pp_interface.h. Older revisions have only flags that differ by chip.
 */
union metrics {
	struct {
		uint16_t size;
		uint8_t format, revision;
	} header;
	struct {
		uint16_t before_hotspot[3];
		uint16_t hotspot_c;
		uint8_t before_reasons[104];
		uint64_t reasons;
	} v1_3;
	struct {
		uint8_t before_reasons[120];
		uint64_t reasons;
	} v2_2;
	struct {
		uint8_t before_residencies[228];
		uint32_t residencies[7];
	} v3_0;
};

enum layout {
	LAYOUT_UNREADABLE,
	LAYOUT_UNKNOWN,
	LAYOUT_V1_3,
	LAYOUT_V2_2,
	LAYOUT_V3_0,
};

/* The SMU_THROTTLER bits of amdgpu_smu.h, less those about an APU's CPU. */
#define BIT(n) (UINT64_C(1) << (n))
#define POWER_REASONS ((BIT(24) - 1) & ~BIT(21))
#define THERMAL_REASONS ((BIT(48) - BIT(32)) & ~BIT(33) & ~BIT(46))
#define HOTSPOT_REASON BIT(36)

/* RDNA 3 and 4 cards give the hotspot as a reason even when they are cold. */
#define HOTSPOT_CREDIBLE_C 100

/* In order: PROCHOT, three power limits, and the CPU's, GPU's and SoC's heat */
#define POWER_RESIDENCIES 0x0eU
#define THERMAL_RESIDENCIES 0x61U

/* Why the firmware holds the clock down, from amdgpu's gpu_metrics file. */
struct throttling {
	struct gp_kernel_file metrics;
	/* Newer APUs count the time spent throttled, for each reason. */
	uint32_t residencies[7];
	bool has_residencies;
	bool understood; /* at some reading */
};

static enum layout read_metrics(
	struct gp_kernel_file *file, union metrics *metrics) {
	size_t size =
		gp_kernel_file_read_bytes(file, metrics, sizeof(*metrics));
	if (size < sizeof(metrics->header)) {
		return LAYOUT_UNREADABLE;
	}
	if (size < sizeof(metrics->v1_3)) {
		return LAYOUT_UNKNOWN;
	}
	unsigned format = metrics->header.format;
	unsigned revision = metrics->header.revision;
	/* The driver leaves all ones in a field that it does not fill. */
	if (format == 1 && revision == 3 &&
		metrics->v1_3.reasons != UINT64_MAX) {
		return LAYOUT_V1_3;
	}
	if (format == 2 && revision >= 2 && revision <= 4 &&
		size >= sizeof(metrics->v2_2) &&
		metrics->v2_2.reasons != UINT64_MAX) {
		return LAYOUT_V2_2;
	}
	if (format == 3 && revision == 0 && size >= sizeof(metrics->v3_0) &&
		metrics->v3_0.residencies[0] != UINT32_MAX) {
		return LAYOUT_V3_0;
	}
	return LAYOUT_UNKNOWN;
}

static void set_reasons(struct gp_sensor_reading *reading, uint64_t reasons) {
	gp_sensor_set_throttling(reading, (reasons & THERMAL_REASONS) != 0,
		(reasons & POWER_REASONS) != 0);
}

static void compare_residencies(const struct throttling *throttling,
	const uint32_t *now, struct gp_sensor_reading *reading) {
	unsigned grown = 0;
	for (size_t i = 0; i < GP_LENGTH(throttling->residencies); i++) {
		if (now[i] < throttling->residencies[i]) {
			return;
		}
		grown |= (unsigned)(now[i] > throttling->residencies[i]) << i;
	}
	gp_sensor_set_throttling(reading, (grown & THERMAL_RESIDENCIES) != 0,
		(grown & POWER_RESIDENCIES) != 0);
}

/* False if this GPU never tells. */
static bool read_throttling(
	struct throttling *throttling, struct gp_sensor_reading *reading) {
	union metrics metrics;
	enum layout layout = read_metrics(&throttling->metrics, &metrics);
	if (layout == LAYOUT_V1_3) {
		bool hot = metrics.v1_3.hotspot_c >= HOTSPOT_CREDIBLE_C;
		set_reasons(reading,
			metrics.v1_3.reasons & ~(hot ? 0 : HOTSPOT_REASON));
	} else if (layout == LAYOUT_V2_2) {
		set_reasons(reading, metrics.v2_2.reasons);
	} else if (layout == LAYOUT_V3_0) {
		if (throttling->has_residencies) {
			compare_residencies(
				throttling, metrics.v3_0.residencies, reading);
		}
		memcpy(throttling->residencies, metrics.v3_0.residencies,
			sizeof(throttling->residencies));
	}
	throttling->has_residencies = layout == LAYOUT_V3_0;
	throttling->understood |= layout > LAYOUT_UNKNOWN;
	return throttling->understood || layout == LAYOUT_UNREADABLE;
}

struct source {
	struct gp_sensor_source base;
	const struct gp_drm_device *device;
	struct gp_fd node;
	struct gp_kernel_file power; /* finer than the ioctl's whole watts */
	struct throttling throttling;
};

/* Opens it again if the game has closed it. */
static bool open_node(struct source *source) {
	return gp_fd_is_intact(&source->node) ||
		gp_fd_adopt(&source->node,
			open(source->device->render_node,
				GP_DRM_OBSERVER_ACCESS | O_CLOEXEC));
}

static bool ask(
	struct source *source, struct drm_amdgpu_info *info, void *answer) {
	info->return_pointer = (uintptr_t)answer;
	return open_node(source) &&
		ioctl(source->node.number, DRM_IOCTL_AMDGPU_INFO, info) == 0;
}

static void read_query(struct source *source, enum gp_sensor sensor,
	struct gp_sensor_reading *reading) {
	for (size_t i = 0; i < GP_LENGTH(queries); i++) {
		int32_t value = 0;
		struct drm_amdgpu_info info = {
			.return_size = sizeof(value),
			.query = AMDGPU_INFO_SENSOR,
			.sensor_info.type = queries[i].type,
		};
		if (queries[i].sensor != sensor) {
			continue;
		}
		bool answered = ask(source, &info, &value);
		if (answered && value >= 0) {
			gp_sensor_set(reading, sensor,
				(double)value / queries[i].per_unit);
			return;
		}
		if (!answered && errno == ENOENT) {
			source->base.dropped |=
				OFFERED & ~GP_SENSOR_BIT(GP_SENSOR_VRAM);
			gp_explain_empty(&gp_amdgpu_source,
				"%s refuses to read its sensors (is power "
				"management off, as with amdgpu.dpm=0?)",
				source->device->label);
			return;
		}
	}
}

static void read_vram(
	struct source *source, struct gp_sensor_reading *reading) {
	uint64_t bytes = 0;
	struct drm_amdgpu_info info = {
		.return_size = sizeof(bytes),
		.query = AMDGPU_INFO_VRAM_USAGE,
	};
	if (ask(source, &info, &bytes)) {
		gp_sensor_set(reading, GP_SENSOR_VRAM, (double)bytes);
	}
}

static void read_power(
	struct source *source, struct gp_sensor_reading *reading) {
	char text[32];
	uint64_t microwatts;
	if (gp_kernel_file_read(&source->power, text, sizeof(text)) &&
		gp_kernel_number(text, &microwatts)) {
		gp_sensor_set(
			reading, GP_SENSOR_POWER, (double)microwatts / 1e6);
	}
}

static void read_sensor(struct gp_sensor_source *base, enum gp_sensor sensor,
	struct gp_sensor_reading *reading) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base);
	if (sensor == GP_SENSOR_VRAM) {
		read_vram(source, reading);
	} else if (sensor == GP_SENSOR_POWER && source->power.fd.open) {
		read_power(source, reading);
	} else if (sensor != GP_SENSOR_THROTTLED) {
		read_query(source, sensor, reading);
	} else if (!read_throttling(&source->throttling, reading)) {
		gp_sensor_drop(base, sensor,
			"this GPU does not tell of throttling (watch "
			"gpu_clock_mhz fall under load)");
	}
}

static void offer_sensors(struct source *source) {
	const struct gp_drm_device *device = source->device;
	source->base.offered = OFFERED;
	if (gp_kernel_file_open(&source->throttling.metrics, device->sysfs,
		    "gpu_metrics")) {
		source->base.offered |= GP_SENSORS_THROTTLING;
	}
	char hwmon[GP_KERNEL_PATH_MAX] = "";
	gp_kernel_find_folder(hwmon, device->sysfs, "hwmon", "hwmon*", NULL);
	if (hwmon[0] != '\0' &&
		!gp_kernel_file_open(&source->power, hwmon, "power1_average")) {
		gp_kernel_file_open(&source->power, hwmon, "power1_input");
	}
	for (size_t i = 0; i < GP_LENGTH(slow_power_chips); i++) {
		if (device->device_id >= slow_power_chips[i].first_id &&
			device->device_id <= slow_power_chips[i].last_id) {
			source->base.on_request =
				GP_SENSOR_BIT(GP_SENSOR_POWER);
		}
	}
}

static void finish(struct gp_source *base) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base.base);
	gp_fd_close(&source->throttling.metrics.fd);
	gp_fd_close(&source->power.fd);
	gp_fd_close(&source->node);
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
	source->base.read = read_sensor;
	if (!open_node(source)) {
		status->curable = errno == EACCES;
		gp_status_set(status, "cannot open %s: %s%s",
			device->render_node, strerror(errno),
			status->curable ? " (join the group that owns it)"
					: "");
		free(source);
		return NULL;
	}
	offer_sensors(source);
	gp_status_set(status, "sensors of %s", device->label);
	return &source->base.base;
}

const struct gp_source_impl gp_amdgpu_source = {
	.name = "amdgpu",
	.create = create,
	GP_SENSOR_SOURCE_FUNCTIONS,
	.finish = finish,
};
