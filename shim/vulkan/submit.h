#ifndef GP_SHIM_VULKAN_SUBMIT_H
#define GP_SHIM_VULKAN_SUBMIT_H

#include "shim/vulkan/device.h"

/*
 * Each stands in for `submit`, the real function. It counts what the batches
 * hold, and passes on copies of them with timestamps first and last.
 */
VkResult gp_vk_submit(PFN_vkQueueSubmit submit, struct gp_vk_stream *stream,
	uint32_t count, const VkSubmitInfo *batches, VkFence fence);
VkResult gp_vk_submit2(PFN_vkQueueSubmit2 submit, struct gp_vk_stream *stream,
	uint32_t count, const VkSubmitInfo2 *batches, VkFence fence);

#endif
