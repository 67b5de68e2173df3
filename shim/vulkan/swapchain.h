#ifndef GP_SHIM_VULKAN_SWAPCHAIN_H
#define GP_SHIM_VULKAN_SWAPCHAIN_H

#include "shim/vulkan/overlay/overlay.h"

/* Frames are numbered by surface, so they go on through a new swapchain. */
struct gp_vk_swapchain {
	VkSurfaceKHR surface;
	VkExtent2D extent;
	struct gp_render_thread creator;
	struct gp_vk_stream *presenter; /* of the latest image, or NULL */
	struct gp_vk_overlay overlay;
};

/* NULL if it is not followed. */
static inline struct gp_vk_swapchain *gp_vk_swapchain_find(
	const struct gp_vk_device *device, VkSwapchainKHR handle) {
	return gp_vk_handles_find(&device->swapchains, (uint64_t)handle);
}

void gp_vk_swapchain_created(struct gp_vk_device *device, VkSwapchainKHR handle,
	const VkSwapchainCreateInfoKHR *info, struct gp_vk_overlay overlay);
void gp_vk_swapchain_destroyed(
	struct gp_vk_device *device, VkSwapchainKHR handle);
void gp_vk_swapchains_finish(struct gp_vk_device *device);

#endif
