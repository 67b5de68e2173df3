#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/name.h"
#include "counters/system/file.h"
#include "counters/system/gpus.h"
#include "counters/util/array.h"

#define NODES "/dev/dri/"

static void copy_property(
	char *value, size_t size, const char *uevent, const char *key) {
	const char *found = strstr(uevent, key);
	if (found) {
		found += strlen(key);
		snprintf(value, size, "%.*s", (int)strcspn(found, "\n"), found);
	}
}

static uint16_t read_id(const struct gp_drm_device *device, const char *name) {
	char line[16];
	gp_kernel_read_line(device->sysfs, name, line, sizeof(line));
	return (uint16_t)strtoul(line, NULL, 16);
}

static void find_card_node(struct gp_drm_device *device) {
	char path[GP_KERNEL_PATH_MAX];
	gp_kernel_path(path, device->sysfs, "drm");
	DIR *folder = opendir(path);
	const char *name = gp_kernel_next_name(folder, "card*");
	if (name) {
		snprintf(device->card_node, sizeof(device->card_node),
			NODES "%.16s", name);
	}
	if (folder) {
		closedir(folder);
	}
}

static void describe(struct gp_drm_device *device, const char *node) {
	*device = (struct gp_drm_device){0};
	snprintf(device->render_node, sizeof(device->render_node),
		NODES "%.16s", node);
	snprintf(device->sysfs, sizeof(device->sysfs),
		"/sys/class/drm/%.16s/device", node);
	find_card_node(device);

	char path[GP_KERNEL_PATH_MAX], uevent[2048] = "\n";
	gp_kernel_path(path, device->sysfs, "uevent");
	if (gp_kernel_read(path, uevent + 1, sizeof(uevent) - 1)) {
		copy_property(device->driver, sizeof(device->driver), uevent,
			"\nDRIVER=");
		copy_property(device->pci_address, sizeof(device->pci_address),
			uevent, "\nPCI_SLOT_NAME=");
	}
	bool pci = device->pci_address[0] != '\0';
	if (pci) {
		device->vendor_id = read_id(device, "vendor");
		device->device_id = read_id(device, "device");
	}
	char label[sizeof(device->label)];
	snprintf(label, sizeof(label), "%s%s%s (%.16s)", device->driver,
		pci ? " " : "", device->pci_address, node);
	memcpy(device->label, label, sizeof(label));
}

static int compare_nodes(const void *a, const void *b) {
	const struct gp_drm_device *first = a, *second = b;
	return strcmp(first->render_node, second->render_node);
}

void gp_gpus_list(struct gp_gpus *gpus) {
	gpus->count = 0;
	DIR *folder = opendir("/sys/class/drm");
	if (!folder) {
		return;
	}
	const char *node;
	while (gpus->count < GP_LENGTH(gpus->devices) &&
		(node = gp_kernel_next_name(folder, "renderD*"))) {
		struct gp_drm_device *device = &gpus->devices[gpus->count];
		describe(device, node);
		/* vgem has a render node but no hardware, so no driver. */
		if (device->driver[0] != '\0') {
			gpus->count++;
		}
	}
	closedir(folder);
	qsort(gpus->devices, gpus->count, sizeof(gpus->devices[0]),
		compare_nodes);
}

static bool is_node(const char *node, const char *name) {
	return node[0] != '\0' &&
		(strcmp(node, name) == 0 ||
			strcmp(node + strlen(NODES), name) == 0);
}

static bool is_address(const char *address, const char *name) {
	/* lspci leaves the domain out. */
	return address[0] != '\0' &&
		(gp_name_equals(address, name) ||
			(strncmp(address, "0000:", 5) == 0 &&
				gp_name_equals(address + 5, name)));
}

bool gp_gpu_is_named(const struct gp_drm_device *device, const char *name) {
	char target[PATH_MAX];
	if (name[0] == '/' && realpath(name, target)) {
		name = target;
	}
	return is_node(device->render_node, name) ||
		is_node(device->card_node, name) ||
		is_address(device->pci_address, name);
}
