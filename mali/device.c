#include <fcntl.h>
#include <inttypes.h>

#include "mali/device.h"

#define PRODUCT_T60X 0x6956 /* under kbase; it looks like a Bifrost id */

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

uint64_t gp_mali_group_cores(
	const struct gp_mali_device *device, uint64_t groups) {
	uint64_t first = groups & -groups, later = groups - first;
	return device->core_mask & ((later & -later) - first);
}

void gp_mali_device_describe(struct gp_mali_device *device,
	const struct gp_mali_properties *properties) {
	device->raw_id = properties->raw_id;
	device->model = find_model(properties->raw_id);
	device->core_mask = properties->core_mask;
	device->group_mask = properties->group_mask;
	device->l2_slices = (uint8_t)properties->l2_slices;
	/* Only GPUs with layout v4 have core groups, each with its own L2. */
	if (device->model && device->model->dump_layout == 4) {
		device->l2_slices =
			(unsigned)__builtin_popcountll(device->group_mask);
		if (properties->first_group_only) {
			device->core_mask =
				gp_mali_group_cores(device, device->group_mask);
			device->l2_slices = 1;
		}
	}
	device->core_count = (unsigned)__builtin_popcountll(device->core_mask);
	unsigned log2_bits = properties->l2_features >> 24 & 0xff;
	device->bus_bytes = log2_bits < 16 ? (1U << log2_bits) / 8 : 0;
}

bool gp_mali_device_is_known(
	const struct gp_mali_device *device, struct gp_status *status) {
	if (!device->model) {
		gp_status_set(status,
			"unknown Mali GPU (id 0x%" PRIx64
			", product 0x%04" PRIx64
			"), so no hardware counters; update gpuprof, or add "
			"the GPU as docs/mali.md describes",
			device->raw_id, product_id(device->raw_id));
	} else if (device->core_count == 0 || device->l2_slices == 0) {
		gp_status_set(status,
			"the Mali driver reports no shader cores or no L2 "
			"slices, so no hardware counters; try a newer kernel");
	} else {
		return true;
	}
	return false;
}

int gp_mali_device_open(const struct gp_mali_device *device) {
	return open(device->node, device->driver->access | O_CLOEXEC);
}
