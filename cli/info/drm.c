#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "cli/info/sections.h"

static const char *node_of(const drmDevice *device, int kind) {
	return device->available_nodes & 1 << kind ? device->nodes[kind] : NULL;
}

static void add_driver(struct json_object *out, const char *node) {
	int fd = open(node, O_RDWR | O_CLOEXEC);
	drmVersion *version = fd < 0 ? NULL : drmGetVersion(fd);
	if (version) {
		gp_set_status(out, true, "%s", version->desc);
		gp_json_set_text(out, "driver", version->name);
		gp_set_formatted(out, "driver_version", "%d.%d.%d",
			version->version_major, version->version_minor,
			version->version_patchlevel);
		drmFreeVersion(version);
	} else {
		gp_set_status(out, false, "%s%s", strerror(errno),
			errno == EACCES ? " (join the group that owns it)"
					: "");
	}
	if (fd >= 0) {
		close(fd);
	}
}

static void add_bus(struct json_object *out, const drmDevice *device) {
	if (device->bustype == DRM_BUS_PCI) {
		const drmPciBusInfo *bus = device->businfo.pci;
		const drmPciDeviceInfo *ids = device->deviceinfo.pci;
		gp_set_formatted(out, "pci_address", "%04x:%02x:%02x.%u",
			bus->domain, bus->bus, bus->dev, bus->func);
		gp_set_formatted(out, "pci_id", "%04x:%04x", ids->vendor_id,
			ids->device_id);
	} else if (device->bustype == DRM_BUS_PLATFORM) {
		gp_json_set_text(out, "platform_name",
			device->businfo.platform->fullname);
		struct json_object *list = gp_json_add_array(out, "compatible");
		for (char **name = device->deviceinfo.platform->compatible;
			*name; name++) {
			json_object_array_add(list, gp_json_text(*name));
		}
	}
}

static void add_device(struct json_object *out, const drmDevice *device) {
	const char *render = node_of(device, DRM_NODE_RENDER);
	const char *card = node_of(device, DRM_NODE_PRIMARY);
	const char *node = render ? render : card;
	gp_json_set_text(out, "node", node);
	gp_json_set_text(out, "card_node", card);
	if (node) {
		add_driver(out, node);
	}
	add_bus(out, device);
}

void gp_describe_drm(struct json_object *root, const char *node) {
	drmDevice *devices[64];
	int count = drmGetDevices2(0, devices, 64);
	struct json_object *out = gp_json_add_object(root, "drm");
	if (count > 0) {
		gp_set_status(
			out, true, "%d device%s", count, count == 1 ? "" : "s");
	} else {
		gp_set_status(out, false, "no device in " DRM_DIR_NAME);
	}
	struct json_object *list = gp_json_add_array(out, "devices");
	for (int i = 0; i < count; i++) {
		add_device(gp_json_append_object(list), devices[i]);
	}
	drmFreeDevices(devices, count);
}
