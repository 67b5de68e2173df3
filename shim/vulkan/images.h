#ifndef GP_SHIM_VULKAN_IMAGES_H
#define GP_SHIM_VULKAN_IMAGES_H

#include "shim/vulkan/commands.h"

/* The game's images, their formats, and the sizes of copies into them. */

struct gp_vk_format {
	VkFormat format;
	uint8_t bytes, width, height, depth; /* of a block of texels */
	char name[GP_FORMAT_SIZE]; /* as a pass has it, or empty */
};

struct gp_vk_image {
	const struct gp_vk_format *format; /* may be NULL */
	uint32_t layers;
	VkSampleCountFlagBits samples;
};

/* NULL if it has several planes, or is newer than our headers. */
const struct gp_vk_format *gp_vk_format_find(VkFormat format);

void gp_vk_image_created(struct gp_vk_device *device, VkImage handle,
	const VkImageCreateInfo *info);

void gp_vk_upload_to_image(struct gp_vk_commands *commands, VkImage handle,
	const VkImageSubresourceLayers *layers, VkExtent3D extent);

#endif
