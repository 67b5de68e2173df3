/* The open driver for job-manager GPUs, and its perfcnt ioctls. */
#include <drm.h>
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>

#include "mali/drivers/backends.h"

/* libdrm does not ship panfrost_drm.h. */
struct parameter {
	uint32_t name, padding;
	uint64_t value;
};

enum parameter_name {
	PARAMETER_PRODUCT_ID = 0,
	PARAMETER_REVISION = 1,
	PARAMETER_SHADER_PRESENT = 2,
	PARAMETER_L2_PRESENT = 4,
	PARAMETER_L2_FEATURES = 8,
	PARAMETER_MEM_FEATURES = 11,
};

struct enable {
	uint32_t on, counter_set;
};

/* Kernels that know only `buffer` accept the rest, and leave it alone. */
struct dump {
	uint64_t buffer;
	uint32_t state, padding; /* the state is 0 unless the GPU was reset */
};

#define GET_PARAMETER DRM_IOWR(DRM_COMMAND_BASE + 4, struct parameter)
#define PERFCNT_ENABLE DRM_IOW(DRM_COMMAND_BASE + 6, struct enable)
#define PERFCNT_DUMP DRM_IOWR(DRM_COMMAND_BASE + 7, struct dump)

static bool set_enabled(struct gp_mali_reader *reader, bool on) {
	struct enable call = {.on = on};
	return ioctl(reader->node.number, PERFCNT_ENABLE, &call) == 0;
}

/* It is all counters or none. */
static bool start(struct gp_mali_reader *reader,
	const struct gp_mali_sample *sample, struct gp_status *why) {
	return (gp_mali_reader_map(
			reader, gp_mali_packed_size(&reader->device)) &&
		       set_enabled(reader, true)) ||
		gp_mali_reader_refused(why);
}

static bool request(struct gp_mali_reader *reader) {
	struct dump call = {.buffer = (uintptr_t)reader->memory};
	bool dumped = ioctl(reader->node.number, PERFCNT_DUMP, &call) == 0;
	reader->was_reset = call.state != 0;
	return dumped;
}

static enum gp_mali_outcome take(
	struct gp_mali_reader *reader, struct gp_mali_sample *sample) {
	gp_mali_sample_add_packed(sample, &reader->device, reader->memory);
	return reader->was_reset ? GP_MALI_RESET : GP_MALI_DUMPED;
}

/* Closing is not enough while a forked child has the descriptor too. */
static void stop(struct gp_mali_reader *reader) {
	set_enabled(reader, false);
}

static const struct gp_mali_interface perfcnt = {
	.name = "perfcnt",
	.start = start,
	.request = request,
	.take = take,
	.stop = stop,
};

static bool get(int file, enum parameter_name name, uint64_t *value) {
	struct parameter call = {.name = name};
	bool answered = ioctl(file, GET_PARAMETER, &call) == 0;
	*value = call.value;
	return answered;
}

/* The module option is checked first, so a bad request switches nothing on. */
static bool is_locked(int file) {
	struct enable call = {.counter_set = UINT32_MAX};
	return ioctl(file, PERFCNT_ENABLE, &call) != 0 && errno == ENOSYS;
}

bool gp_panfrost_probe(
	struct gp_mali_device *device, int file, struct gp_status *status) {
	struct drm_version version = {0};
	struct gp_mali_properties properties = {.first_group_only = true};
	uint64_t product, revision, memory;
	if (ioctl(file, DRM_IOCTL_VERSION, &version) != 0 ||
		!get(file, PARAMETER_PRODUCT_ID, &product) ||
		!get(file, PARAMETER_REVISION, &revision) ||
		!get(file, PARAMETER_SHADER_PRESENT, &properties.core_mask) ||
		!get(file, PARAMETER_L2_PRESENT, &properties.group_mask) ||
		!get(file, PARAMETER_L2_FEATURES, &properties.l2_features) ||
		!get(file, PARAMETER_MEM_FEATURES, &memory)) {
		gp_status_set(status,
			"panfrost does not describe its GPU (%s), so no Mali "
			"counters; they need Linux 5.4 or later",
			strerror(errno));
		return false;
	}
	properties.raw_id = product << 16 | revision;
	properties.l2_slices = (memory >> 8 & 0xf) + 1;
	gp_mali_device_describe(device, &properties);
	device->abi_major = (unsigned)version.version_major;
	device->abi_minor = (unsigned)version.version_minor;

	/* A dump has no size argument, so another ABI's could overrun ours. */
	if (device->abi_major != 1) {
		gp_status_set(status,
			"unknown panfrost version %u.%u, so no Mali counters; "
			"update gpuprof",
			device->abi_major, device->abi_minor);
	} else if (is_locked(file)) {
		gp_status_set(status,
			"panfrost keeps its hardware counters behind a module "
			"option; turn it on with: echo 1 | sudo tee "
			"/sys/module/panfrost/parameters/unstable_ioctls");
	} else {
		device->interfaces[0] = &perfcnt;
	}
	return true;
}
