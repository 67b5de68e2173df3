#ifndef GP_SHIM_VULKAN_DESCRIBE_H
#define GP_SHIM_VULKAN_DESCRIBE_H

#include "shim/vulkan/instance.h"

/* A physical device, as it is asked about before the game's device is made. */
struct gp_vk_physical {
	const struct gp_vk_instance *instance;
	VkPhysicalDevice handle;
	VkExtensionProperties *extensions;
	uint32_t extension_count;
	VkQueueFamilyProperties *families;
	uint32_t family_count;
};

/* False if there is no memory. Finish it either way. */
bool gp_vk_physical_init(struct gp_vk_physical *physical,
	const struct gp_vk_instance *instance, VkPhysicalDevice handle);
void gp_vk_physical_finish(struct gp_vk_physical *physical);

bool gp_vk_physical_has(
	const struct gp_vk_physical *physical, const char *extension);

/* Fills in the properties and `info`. */
void gp_vk_describe(struct gp_vk *vk, const struct gp_vk_physical *physical);

#endif
