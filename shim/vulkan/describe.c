#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/array.h"
#include "shim/vulkan/describe.h"

bool gp_vk_physical_init(struct gp_vk_physical *physical,
	const struct gp_vk_instance *instance, VkPhysicalDevice handle) {
	PFN_vkEnumerateDeviceExtensionProperties list_extensions =
		GP_VK_INSTANCE_FUNCTION(
			instance, vkEnumerateDeviceExtensionProperties);
	PFN_vkGetPhysicalDeviceQueueFamilyProperties list_families =
		GP_VK_INSTANCE_FUNCTION(
			instance, vkGetPhysicalDeviceQueueFamilyProperties);
	*physical =
		(struct gp_vk_physical){.instance = instance, .handle = handle};
	list_extensions(handle, NULL, &physical->extension_count, NULL);
	list_families(handle, &physical->family_count, NULL);
	physical->extensions = calloc(
		physical->extension_count + 1, sizeof(*physical->extensions));
	physical->families =
		calloc(physical->family_count + 1, sizeof(*physical->families));
	if (!physical->extensions || !physical->families) {
		return false;
	}
	list_extensions(
		handle, NULL, &physical->extension_count, physical->extensions);
	list_families(handle, &physical->family_count, physical->families);
	return true;
}

void gp_vk_physical_finish(struct gp_vk_physical *physical) {
	free(physical->extensions);
	free(physical->families);
}

bool gp_vk_physical_has(
	const struct gp_vk_physical *physical, const char *extension) {
	for (uint32_t i = 0; i < physical->extension_count; i++) {
		if (strcmp(physical->extensions[i].extensionName, extension) ==
			0) {
			return true;
		}
	}
	return false;
}

static void name_vendor(struct gp_vk *vk) {
	static const struct {
		uint32_t id;
		char name[12];
	} vendors[] = {
		{0x1002, "AMD"},
		{0x1010, "Imagination"},
		{0x106b, "Apple"},
		{0x10de, "NVIDIA"},
		{0x13b5, "Arm"},
		{0x14e4, "Broadcom"},
		{0x5143, "Qualcomm"},
		{0x8086, "Intel"},
		{VK_VENDOR_ID_MESA, "Mesa"},
	};
	uint32_t id = vk->properties.vendorID;
	snprintf(vk->vendor, sizeof(vk->vendor), "0x%04x", id);
	for (size_t i = 0; i < GP_LENGTH(vendors); i++) {
		if (vendors[i].id == id) {
			memcpy(vk->vendor, vendors[i].name,
				sizeof(vendors[i].name));
		}
	}
}

/* The structure is left as it is unless the device is sure to know it. */
static bool ask(
	const struct gp_vk_physical *physical, bool known, void *chain) {
	VkPhysicalDeviceProperties2 properties = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
		.pNext = chain,
	};
	if (!known || !physical->instance->get_properties2) {
		return false;
	}
	physical->instance->get_properties2(physical->handle, &properties);
	return true;
}

static void name_driver(
	struct gp_vk *vk, const struct gp_vk_physical *physical) {
	VkPhysicalDeviceDriverProperties driver = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
	bool named = ask(physical,
		gp_vk_physical_has(
			physical, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME),
		&driver);
	if (!named) {
		/* Each vendor packs the number in a way of its own. */
		snprintf(
			driver.driverName, sizeof(driver.driverName), "driver");
		snprintf(driver.driverInfo, sizeof(driver.driverInfo), "0x%x",
			vk->properties.driverVersion);
	}
	uint32_t api = vk->properties.apiVersion;
	snprintf(vk->version, sizeof(vk->version), "Vulkan %u.%u.%u %s %s",
		VK_API_VERSION_MAJOR(api), VK_API_VERSION_MINOR(api),
		VK_API_VERSION_PATCH(api), driver.driverName,
		driver.driverInfo);
	const struct gp_vk_instance *instance = physical->instance;
	if (instance->translator) {
		size_t used = strlen(vk->version);
		uint32_t version = instance->translator_version;
		snprintf(vk->version + used, sizeof(vk->version) - used,
			", through %s %u.%u.%u", instance->translator,
			VK_API_VERSION_MAJOR(version),
			VK_API_VERSION_MINOR(version),
			VK_API_VERSION_PATCH(version));
	}
}

static void locate(struct gp_vk *vk, const struct gp_vk_physical *physical) {
	VkPhysicalDeviceIDProperties id = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
	vk->info.has_uuid = ask(physical,
		physical->instance->api_version >= VK_API_VERSION_1_1 &&
			vk->properties.apiVersion >= VK_API_VERSION_1_1,
		&id);
	memcpy(vk->info.uuid, id.deviceUUID, GP_UUID_SIZE);

	VkPhysicalDevicePCIBusInfoPropertiesEXT pci = {
		.sType =
			VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
	bool on_pci = ask(physical,
		gp_vk_physical_has(
			physical, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME),
		&pci);
	if (on_pci) {
		snprintf(vk->pci_address, sizeof(vk->pci_address),
			"%04x:%02x:%02x.%x", pci.pciDomain, pci.pciBus,
			pci.pciDevice, pci.pciFunction);
		vk->info.device = vk->pci_address;
	}
}

void gp_vk_describe(struct gp_vk *vk, const struct gp_vk_physical *physical) {
	PFN_vkGetPhysicalDeviceProperties get_properties =
		GP_VK_INSTANCE_FUNCTION(
			physical->instance, vkGetPhysicalDeviceProperties);
	get_properties(physical->handle, &vk->properties);
	PFN_vkGetPhysicalDeviceMemoryProperties get_memory =
		GP_VK_INSTANCE_FUNCTION(physical->instance,
			vkGetPhysicalDeviceMemoryProperties);
	get_memory(physical->handle, &vk->memory);
	name_vendor(vk);
	name_driver(vk, physical);
	vk->info = (struct gp_gpu_info){
		.api = "vulkan",
		.name = vk->properties.deviceName,
		.vendor = vk->vendor,
		.version = vk->version,
		.driver = gp_driver_find(
			vk->vendor, vk->properties.deviceName, 0),
		.device_id = vk->properties.deviceID,
	};
	locate(vk, physical);
}
