#include <stddef.h>
#include <string.h>

#include "amd/sensors_throttling.h"
#include "util/array.h"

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

bool gp_amd_throttling_init(
	struct gp_amd_throttling *throttling, const char *device) {
	union metrics metrics;
	return gp_kernel_file_open(
		       &throttling->metrics, device, "gpu_metrics") &&
		read_metrics(&throttling->metrics, &metrics) != LAYOUT_UNKNOWN;
}

void gp_amd_throttling_finish(struct gp_amd_throttling *throttling) {
	gp_fd_close(&throttling->metrics.fd);
}

static void set_reasons(struct gp_sensor_reading *reading, uint64_t reasons) {
	gp_sensor_set_throttling(reading, (reasons & THERMAL_REASONS) != 0,
		(reasons & POWER_REASONS) != 0);
}

static void compare_residencies(const struct gp_amd_throttling *throttling,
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

void gp_amd_throttling_read(struct gp_amd_throttling *throttling,
	struct gp_sensor_reading *reading) {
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
