#ifndef GP_SHIM_VULKAN_INSTANCE_H
#define GP_SHIM_VULKAN_INSTANCE_H

#include "counters/vulkan/vulkan.h"
#include "shim/hooks/routes.h"
#include "shim/vulkan/handles.h"

/* An instance that we follow. The objects of any other are in no table. */
struct gp_vk_instance {
	VkInstance handle;
	uint32_t api_version;
	PFN_vkGetInstanceProcAddr get_proc_address;
	/* NULL in Vulkan 1.0 without the extension. */
	PFN_vkGetPhysicalDeviceProperties2 get_properties2;
	const char *translator; /* of Direct3D; NULL if the game has none */
	uint32_t translator_version;
};

#define GP_VK_INSTANCE_FUNCTION(instance, name) \
	((PFN_##name)(instance)->get_proc_address((instance)->handle, #name))

/* `origin` is an address in the loader. */
void gp_vk_instance_created(
	VkInstance handle, const VkInstanceCreateInfo *info, uintptr_t origin);
void gp_vk_instance_destroyed(VkInstance handle);

/* NULL if it is not followed. */
const struct gp_vk_instance *gp_vk_instance_of(VkPhysicalDevice device);

bool gp_vk_lists(const char *const *names, uint32_t count, const char *name);

/* What the game gets, where the loader's `getter` has answered `real`. */
gp_function gp_vk_proc_address(const char *name, gp_function real,
	const struct gp_route *getter, bool followed);

#endif
