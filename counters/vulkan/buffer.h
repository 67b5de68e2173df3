#ifndef GP_COUNTERS_VULKAN_BUFFER_H
#define GP_COUNTERS_VULKAN_BUFFER_H

#include "counters/vulkan/vulkan.h"

/* A buffer in coherent memory that stays mapped. All zero is none. */
struct gp_vk_buffer {
	VkBuffer handle;
	VkDeviceMemory memory;
	void *mapped;
	VkDeviceSize size;
};

/* After a failure it is none. */
VkResult gp_vk_buffer_init(struct gp_vk_buffer *buffer, const struct gp_vk *vk,
	VkDeviceSize size, VkBufferUsageFlags usage);
void gp_vk_buffer_finish(struct gp_vk_buffer *buffer, const struct gp_vk *vk);

#endif
