#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/system/drm_device.h"
#include "counters/system/file.h"
#include "counters/system/gpus.h"
#include "counters/util/array.h"

/* Bit n stands for gp_gpus.devices[n]. */
typedef uint32_t gpu_set;

static bool has_minor(const char *node, unsigned minor_number) {
	const char *digits = strpbrk(node, "0123456789");
	return digits && strtoul(digits, NULL, 10) == minor_number;
}

bool gp_drm_device_owns(const struct gp_drm_device *device, int descriptor) {
	unsigned minor_number;
	return gp_kernel_drm_minor(descriptor, &minor_number) &&
		(has_minor(device->render_node, minor_number) ||
			has_minor(device->card_node, minor_number));
}

static gpu_set named(const struct gp_gpus *gpus, const char *name) {
	gpu_set set = 0;
	for (size_t i = 0; name && i < gpus->count; i++) {
		set |= (gpu_set)gp_gpu_is_named(&gpus->devices[i], name) << i;
	}
	return set;
}

static gpu_set by_family(
	const struct gp_gpus *gpus, const struct gp_gpu_info *info) {
	const char *drivers = info->driver.kernel_drivers;
	gpu_set set = 0;
	for (size_t i = 0; i < gpus->count; i++) {
		char word[sizeof(gpus->devices[i].driver) + 2];
		snprintf(word, sizeof(word), " %s ", gpus->devices[i].driver);
		set |= (gpu_set)(drivers[0] == '\0' || strstr(drivers, word))
			<< i;
	}
	return set;
}

/* Mesa's UUID for a Radeon is its PCI address, as four words. */
static gpu_set by_uuid(
	const struct gp_gpus *gpus, const struct gp_gpu_info *info) {
	uint32_t words[GP_UUID_SIZE / sizeof(uint32_t)];
	memcpy(words, info->uuid, sizeof(words));
	char address[40];
	snprintf(address, sizeof(address), "%04x:%02x:%02x.%x", words[0],
		words[1], words[2], words[3]);
	return info->has_uuid ? named(gpus, address) : 0;
}

static gpu_set by_device_id(const struct gp_gpus *gpus, unsigned id) {
	gpu_set set = 0;
	for (size_t i = 0; id != 0 && i < gpus->count; i++) {
		set |= (gpu_set)(gpus->devices[i].device_id == id) << i;
	}
	return set;
}

static gpu_set by_descriptors(const struct gp_gpus *gpus) {
	int descriptors[64];
	struct gp_kernel_file folder = {0};
	size_t count = gp_kernel_drm_descriptors(
		&folder, descriptors, GP_LENGTH(descriptors));
	gp_fd_close(&folder.fd);
	gpu_set set = 0;
	for (size_t i = 0; i < gpus->count; i++) {
		for (size_t j = 0; j < count; j++) {
			if (gp_drm_device_owns(
				    &gpus->devices[i], descriptors[j])) {
				set |= 1U << i;
			}
		}
	}
	return set;
}

static bool is_several(gpu_set set) {
	return (set & (set - 1)) != 0;
}

/* Evidence that fits none of the candidates says nothing. */
static gpu_set narrow(gpu_set set, gpu_set evidence) {
	return (set & evidence) != 0 ? set & evidence : set;
}

static gpu_set behind_context(
	const struct gp_gpus *gpus, const struct gp_gpu_info *info) {
	gpu_set set = by_family(gpus, info);
	if (is_several(set)) {
		set = narrow(set, by_uuid(gpus, info));
		set = narrow(set, named(gpus, info->device));
		set = narrow(set, by_device_id(gpus, info->device_id));
	}
	return is_several(set) ? narrow(set, by_descriptors(gpus)) : set;
}

static void offer_choice(struct gp_status *status, const struct gp_gpus *gpus) {
	for (size_t i = 0; i < gpus->count; i++) {
		size_t used = strlen(status->text);
		snprintf(status->text + used, sizeof(status->text) - used,
			"%s %s", i == 0 ? "; set GPUPROF_DEVICE to" : " or",
			gpus->devices[i].render_node);
	}
	status->curable = true;
}

static gpu_set choose(const struct gp_gpus *gpus,
	const struct gp_gpu_info *info, struct gp_status *status) {
	if (info && info->driver.software) {
		gp_status_set(status, "%s renders on the CPU", info->name);
		return 0;
	}
	if (gpus->count == 0) {
		gp_status_set(status, "/sys/class/drm shows no GPU");
		return 0;
	}
	if (!info) {
		return 1;
	}
	gpu_set set = behind_context(gpus, info);
	if (set == 0) {
		gp_status_set(status, "%s is not a DRM device", info->name);
	} else if (is_several(set)) {
		gp_status_set(
			status, "cannot tell which GPU is %s", info->name);
		offer_choice(status, gpus);
		return 0;
	}
	return set;
}

const char *gp_drm_device_override(void) {
	const char *name = getenv("GPUPROF_DEVICE");
	return name && name[0] != '\0' ? name : NULL;
}

void gp_gpu_find(struct gp_gpu *gpu, const struct gp_queue *queue) {
	struct gp_gpus gpus;
	gp_gpus_list(&gpus);
	struct gp_gpu_info info =
		queue ? queue->impl->describe(queue) : (struct gp_gpu_info){0};
	*gpu = (struct gp_gpu){
		.driver = info.driver, .has_uuid = info.has_uuid};
	memcpy(gpu->uuid, info.uuid, sizeof(gpu->uuid));
	const char *wanted = gp_drm_device_override();
	gpu_set set = wanted
		? named(&gpus, wanted)
		: choose(&gpus, queue ? &info : NULL, &gpu->why_not);
	if (set != 0) {
		gpu->found = true;
		gpu->device = gpus.devices[__builtin_ctz(set)];
	} else if (wanted) {
		gp_status_set(&gpu->why_not,
			"GPUPROF_DEVICE=%.100s names no GPU%s", wanted,
			gpus.count == 0 ? "; unset it" : "");
		offer_choice(&gpu->why_not, &gpus);
	}
}

const struct gp_drm_device *gp_gpu_under(const struct gp_gpu *gpu,
	const char *driver, struct gp_status *status) {
	if (!gpu->found) {
		gp_status_set(status, "%s", gpu->why_not.text);
	} else if (strcmp(gpu->device.driver, driver) != 0) {
		gp_status_set(status, "the GPU is %s", gpu->device.label);
	} else {
		return &gpu->device;
	}
	return NULL;
}
