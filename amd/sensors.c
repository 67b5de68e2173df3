#include <amdgpu_drm.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "amd/sensors.h"
#include "counters/drm_device.h"
#include "counters/kernel/file.h"
#include "counters/kernel/sensors.h"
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
};

static enum layout read_metrics(
	struct gp_kernel_file *file, union metrics *metrics) {
	size_t size =
		gp_kernel_file_read_bytes(file, metrics, sizeof(*metrics));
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

static bool open_metrics(struct throttling *throttling, const char *device) {
	union metrics metrics;
	return gp_kernel_file_open(
		       &throttling->metrics, device, "gpu_metrics") &&
		read_metrics(&throttling->metrics, &metrics) != LAYOUT_UNKNOWN;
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

static void read_throttling(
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
}

struct source {
	struct gp_sensor_source base;
	const struct gp_drm_device *device;
	struct gp_fd node;
	struct throttling throttling;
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
		read_throttling(&source->throttling, reading);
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
	if (open_metrics(&source->throttling, device->sysfs)) {
		source->base.offered |= GP_SENSORS_THROTTLING;
	}
	gp_status_set(status, "sensors of %s", device->label);
	return true;
}

static void destroy(struct gp_source *base) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base.base);
	gp_fd_close(&source->throttling.metrics.fd);
	gp_fd_close(&source->node);
	free(source);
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
