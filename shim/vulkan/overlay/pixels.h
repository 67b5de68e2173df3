#ifndef GP_SHIM_VULKAN_OVERLAY_PIXELS_H
#define GP_SHIM_VULKAN_OVERLAY_PIXELS_H

#include "counters/vulkan/vulkan.h"
#include "shim/panel/image.h"

/* Where a swapchain's format keeps each channel of a pixel. */
struct gp_vk_packing {
	VkFormat format;
	uint8_t bytes;
	struct gp_vk_channel {
		uint8_t shift, bits;
	} red, green, blue, alpha;
};

/* NULL unless the screen takes the format's values for sRGB, like the panel. */
const struct gp_vk_packing *gp_vk_packing_find(
	VkFormat format, VkColorSpaceKHR space);

void gp_vk_pack(const struct gp_vk_packing *packing,
	const struct gp_image *image, void *out);

#endif
