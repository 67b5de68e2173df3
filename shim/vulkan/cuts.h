#ifndef GP_SHIM_VULKAN_CUTS_H
#define GP_SHIM_VULKAN_CUTS_H

#include "shim/vulkan/commands.h"

/* Cutting a command buffer into passes. Each comes before the real call. */

void gp_vk_begin_render_pass(
	struct gp_vk_commands *commands, const VkRenderPassBeginInfo *info);
void gp_vk_begin_rendering(
	struct gp_vk_commands *commands, const VkRenderingInfo *info);
void gp_vk_dispatch(struct gp_vk_commands *commands);

void gp_vk_push_label(struct gp_vk_commands *commands, const char *label);
void gp_vk_pop_label(struct gp_vk_commands *commands);

#endif
