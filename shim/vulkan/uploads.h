#ifndef GP_SHIM_VULKAN_UPLOADS_H
#define GP_SHIM_VULKAN_UPLOADS_H

#include "shim/vulkan/commands.h"

/* Copies from buffers to images, whose size depends on the image's format. */

void gp_vk_image_created(struct gp_vk_device *device, VkImage image,
	const VkImageCreateInfo *info);
void gp_vk_image_destroyed(struct gp_vk_device *device, VkImage image);

void gp_vk_upload_to_image(struct gp_vk_commands *commands, VkImage image,
	const VkImageSubresourceLayers *layers, VkExtent3D extent);

#endif
