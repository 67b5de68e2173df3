#ifndef GP_SHIM_VULKAN_TARGETS_H
#define GP_SHIM_VULKAN_TARGETS_H

#include "counters/pass.h"
#include "shim/vulkan/device.h"

/* What the game's passes draw to. */

void gp_vk_view_created(struct gp_vk_device *device, VkImageView handle,
	const VkImageViewCreateInfo *info);
void gp_vk_framebuffer_created(struct gp_vk_device *device,
	VkFramebuffer handle, const VkFramebufferCreateInfo *info);
void gp_vk_render_pass_created(struct gp_vk_device *device, VkRenderPass handle,
	const VkRenderPassCreateInfo *info);
void gp_vk_render_pass2_created(struct gp_vk_device *device,
	VkRenderPass handle, const VkRenderPassCreateInfo2 *info);

struct gp_pass_shape gp_vk_shape_of_render_pass(
	const struct gp_vk_device *device, const VkRenderPassBeginInfo *info);
struct gp_pass_shape gp_vk_shape_of_rendering(
	const struct gp_vk_device *device, const VkRenderingInfo *info);

#endif
