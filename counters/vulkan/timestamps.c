#include <string.h>

#include "counters/vulkan/timestamps.h"

#define STRIDE sizeof(uint64_t)

bool gp_vk_timestamps_init(struct gp_vk_timestamps *timestamps,
	const struct gp_vk *vk, uint32_t count) {
	*timestamps = (struct gp_vk_timestamps){0};
	VkQueryPoolCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
		.queryType = VK_QUERY_TYPE_TIMESTAMP,
		.queryCount = count,
	};
	VkQueryPool pool = VK_NULL_HANDLE;
	VkResult result = vk->CreateQueryPool(vk->handle, &info, NULL, &pool);
	if (result != VK_SUCCESS) {
		return false;
	}
	timestamps->pool = pool;
	if (vk->info.driver.vulkan_poll_waits) {
		result = gp_vk_buffer_init(&timestamps->copies, vk,
			count * STRIDE, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
	}
	if (result != VK_SUCCESS) {
		gp_vk_timestamps_finish(timestamps, vk);
	}
	return result == VK_SUCCESS;
}

void gp_vk_timestamps_finish(
	struct gp_vk_timestamps *timestamps, const struct gp_vk *vk) {
	vk->DestroyQueryPool(vk->handle, timestamps->pool, NULL);
	timestamps->pool = VK_NULL_HANDLE;
	gp_vk_buffer_finish(&timestamps->copies, vk);
}

void gp_vk_timestamps_write(const struct gp_vk_timestamps *timestamps,
	const struct gp_vk *vk, VkCommandBuffer commands, uint32_t index) {
	vk->CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
		timestamps->pool, index);
	if (!timestamps->copies.handle) {
		return;
	}
	vk->CmdCopyQueryPoolResults(commands, timestamps->pool, index, 1,
		timestamps->copies.handle, index * STRIDE, STRIDE,
		VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
	/* Before we read it, and before a later submit writes it again. */
	VkBufferMemoryBarrier barrier = {
		.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
		.srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
		.dstAccessMask =
			VK_ACCESS_HOST_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
		.srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
		.dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
		.buffer = timestamps->copies.handle,
		.offset = index * STRIDE,
		.size = STRIDE,
	};
	vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
		VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT, 0,
		0, NULL, 1, &barrier, 0, NULL);
}

VkResult gp_vk_timestamps_read(const struct gp_vk_timestamps *timestamps,
	const struct gp_vk *vk, uint32_t first, uint32_t count,
	uint64_t *ticks) {
	const uint64_t *copies = timestamps->copies.mapped;
	if (copies) {
		memcpy(ticks, copies + first, count * STRIDE);
		return VK_SUCCESS;
	}
	return vk->GetQueryPoolResults(vk->handle, timestamps->pool, first,
		count, count * STRIDE, ticks, STRIDE, VK_QUERY_RESULT_64_BIT);
}
