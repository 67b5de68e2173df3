#ifndef GP_COUNTERS_VULKAN_TIMESTAMPS_H
#define GP_COUNTERS_VULKAN_TIMESTAMPS_H

#include "counters/vulkan/buffer.h"

/*
 * Timestamps that are read with no wait. Where a poll would wait, each is
 * copied to a buffer as it is written. Elsewhere such a copy stalls the GPU.
 */
struct gp_vk_timestamps {
	VkQueryPool pool;
	struct gp_vk_buffer copies; /* none if the pool is polled */
};

bool gp_vk_timestamps_init(struct gp_vk_timestamps *timestamps,
	const struct gp_vk *vk, uint32_t count);
void gp_vk_timestamps_finish(
	struct gp_vk_timestamps *timestamps, const struct gp_vk *vk);

/* Outside any pass, once the query has been reset. It follows earlier work. */
void gp_vk_timestamps_write(const struct gp_vk_timestamps *timestamps,
	const struct gp_vk *vk, VkCommandBuffer commands, uint32_t index);

/* If they are copied, the caller must know that their commands have run. */
VkResult gp_vk_timestamps_read(const struct gp_vk_timestamps *timestamps,
	const struct gp_vk *vk, uint32_t first, uint32_t count,
	uint64_t *ticks);

#endif
