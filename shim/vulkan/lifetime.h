#ifndef GP_SHIM_VULKAN_LIFETIME_H
#define GP_SHIM_VULKAN_LIFETIME_H

#include "shim/vulkan/device.h"

/* Stands in for `create`, which is the loader's. */
VkResult gp_vk_device_create(PFN_vkCreateDevice create,
	VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
	const VkAllocationCallbacks *allocator, VkDevice *handle);

/* Before the real call. Waits a second at most for its last results. */
void gp_vk_device_destroy(struct gp_vk_device *device);

/* Whether the function exists only because of an extension that we enabled. */
bool gp_vk_device_hides(const struct gp_vk_device *device, const char *name);

#endif
