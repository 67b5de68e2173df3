#ifndef GP_SHIM_VULKAN_PRESENT_H
#define GP_SHIM_VULKAN_PRESENT_H

#include "shim/vulkan/device.h"

/* Stands in for `real`, and makes a row for each of its swapchains. */
VkResult gp_vk_present(PFN_vkQueuePresentKHR real, struct gp_vk_stream *stream,
	const VkPresentInfoKHR *info);

#endif
