#include <inttypes.h>

#include "cli/info/sections.h"
#include "mali/drivers/drivers.h"

void gp_describe_mali(struct json_object *root, const struct gp_host *host) {
	struct json_object *out = gp_json_add_object(root, "mali");
	struct gp_mali_device device;
	struct gp_status status = {0};
	bool found = gp_mali_device_find(&device, host, &status);
	gp_set_status(out, found, "%s", status.text);
	if (!found) {
		return;
	}
	const struct gp_mali_model *model = device.model;
	gp_json_set_text(out, "model", model ? model->name : NULL);
	gp_json_set_text(
		out, "architecture", model ? model->architecture : NULL);
	gp_set_formatted(out, "gpu_id", "0x%08" PRIx64, device.raw_id);
	gp_json_set_count(out, "cores", device.core_count);
	gp_set_formatted(out, "core_mask", "0x%" PRIx64, device.core_mask);
	gp_json_set_count(out, "l2_slices", device.l2_slices);
	if (device.bus_bytes > 0) {
		gp_json_set_count(out, "bus_bits", 8 * device.bus_bytes);
	}
	if (model) {
		gp_json_set_count(out, "tile_size", model->tile_size);
	}
	gp_json_set_text(out, "node", device.node);
	gp_json_set_text(out, "driver", device.driver->name);
	gp_set_formatted(
		out, "driver_abi", "%u.%u", device.abi_major, device.abi_minor);
	gp_json_set_text(out, "interface",
		device.interfaces[0] ? device.interfaces[0]->name : "none");
}
