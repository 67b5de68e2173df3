/* Arm's kernel driver: the handshake, the GPU's shape, and which interface. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "mali/drivers/backends.h"
#include "mali/drivers/kbase_abi.h"

bool gp_kbase_legacy_call(int file, unsigned long request,
	struct gp_kbase_legacy_header *argument) {
	/* A call's id is its ioctl's type and number, less 0x8000. */
	argument->id_or_status = request & 0x7fff;
	if (ioctl(file, request, argument) != 0) {
		return false;
	}
	/* The status names no cause. */
	errno = EIO;
	return argument->id_or_status == 0;
}

static bool shake_hands(struct gp_mali_device *device, int file) {
	struct gp_kbase_legacy_version call = {0};
	/* In this order, as old drivers mistake the new calls for theirs. */
	bool answered = gp_kbase_legacy_call(
				file, GP_KBASE_LEGACY_VERSION, &call.header) ||
		ioctl(file, GP_KBASE_VERSION_JM, &call.version) == 0 ||
		ioctl(file, GP_KBASE_VERSION_CSF, &call.version) == 0;
	device->abi_major = call.version.major;
	device->abi_minor = call.version.minor;
	return answered;
}

bool gp_kbase_connect(struct gp_mali_device *device, int file) {
	if (!shake_hands(device, file)) {
		return false;
	}
	struct gp_kbase_legacy_flags call = {.flags = GP_KBASE_MONITOR};
	if (device->abi_major == GP_KBASE_LEGACY) {
		return gp_kbase_legacy_call(
			file, GP_KBASE_LEGACY_FLAGS, &call.header);
	}
	/* Some drivers refuse the flags and give counters all the same. */
	return ioctl(file, GP_KBASE_SET_FLAGS, &call.flags) == 0 ||
		errno == EPERM || errno == EINVAL;
}

/* Each is a 32-bit key that gives code and width, then the value, unaligned. */
static uint64_t find_property(
	const uint8_t *list, size_t size, enum gp_kbase_property code) {
	uint32_t key = 0;
	for (size_t at = 0; at + sizeof(key) <= size;) {
		memcpy(&key, list + at, sizeof(key));
		at += sizeof(key);
		size_t width = 1U << (key & 3);
		if (key >> 2 == code && at + width <= size) {
			uint64_t value = 0;
			memcpy(&value, list + at, width);
			return value;
		}
		at += width;
	}
	return 0;
}

static bool read_properties(int file, struct gp_mali_properties *properties) {
	struct gp_kbase_properties call = {0};
	int needed = ioctl(file, GP_KBASE_PROPERTIES, &call);
	uint8_t *list = needed > 0 ? calloc(1, (size_t)needed) : NULL;
	if (!list) {
		return false;
	}
	size_t size = (size_t)needed;
	call.buffer = (uintptr_t)list;
	call.size = (uint32_t)needed;
	bool answered = ioctl(file, GP_KBASE_PROPERTIES, &call) >= 0;
	*properties = (struct gp_mali_properties){
		.raw_id = find_property(list, size, GP_KBASE_RAW_ID),
		.core_mask = find_property(list, size, GP_KBASE_SHADER_PRESENT),
		.group_mask = find_property(list, size, GP_KBASE_L2_PRESENT),
		.l2_slices = find_property(list, size, GP_KBASE_L2_SLICES),
		.l2_features = find_property(list, size, GP_KBASE_L2_FEATURES),
	};
	free(list);
	return answered;
}

static bool read_legacy_properties(
	int file, struct gp_mali_properties *properties) {
	struct gp_kbase_legacy_properties call = {0};
	bool answered = gp_kbase_legacy_call(
		file, GP_KBASE_LEGACY_PROPERTIES, &call.header);
	*properties = (struct gp_mali_properties){
		.raw_id = call.raw_id,
		.core_mask = call.core_mask,
		.group_mask = call.group_mask,
		.l2_slices = call.l2_slices,
		.l2_features = call.l2_features,
	};
	return answered;
}

static void choose_interfaces(struct gp_mali_device *device, int file) {
	if (device->abi_major == GP_KBASE_LEGACY) {
		device->interfaces[0] = &gp_vinstr;
		return;
	}
	/* Early kinstr_prfcnt has faults, but vinstr shows only 64 counters. */
	unsigned first_sound = device->abi_major == GP_KBASE_CSF ? 17 : 37;
	bool better = device->abi_minor >= first_sound ||
		(device->model && device->model->block_values > 64);
	struct gp_kinstr_enumeration call = {0};
	bool kinstr = better && ioctl(file, GP_KINSTR_ENUMERATE, &call) == 0;
	device->interfaces[0] = kinstr ? &gp_kinstr : &gp_vinstr;
	device->interfaces[1] = kinstr ? &gp_vinstr : &gp_kinstr;
}

bool gp_kbase_probe(
	struct gp_mali_device *device, int file, struct gp_status *status) {
	if (!gp_kbase_connect(device, file)) {
		gp_status_set(status,
			"%s answers none of kbase's handshakes (%s), so no Mali "
			"counters; try a newer kernel or gpuprof",
			device->node, strerror(errno));
		return false;
	}
	bool legacy = device->abi_major == GP_KBASE_LEGACY;
	if (legacy ? device->abi_minor < 2
		   : device->abi_major != GP_KBASE_JM &&
				device->abi_major != GP_KBASE_CSF) {
		gp_status_set(status,
			"unknown Mali driver version %u.%u, so no hardware "
			"counters; gpuprof speaks kbase 10.2 and later, 11.x "
			"and 1.x (CSF): update the older of the two",
			device->abi_major, device->abi_minor);
		return false;
	}
	struct gp_mali_properties properties;
	bool described = legacy ? read_legacy_properties(file, &properties)
				: read_properties(file, &properties);
	if (!described) {
		gp_status_set(status,
			"%s does not describe its GPU (%s), so no Mali "
			"counters; see dmesg for the driver's reason",
			device->node, strerror(errno));
		return false;
	}
	gp_mali_device_describe(device, &properties);
	choose_interfaces(device, file);
	return true;
}
