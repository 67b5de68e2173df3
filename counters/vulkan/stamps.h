#ifndef GP_COUNTERS_VULKAN_STAMPS_H
#define GP_COUNTERS_VULKAN_STAMPS_H

#include "counters/vulkan/vulkan.h"

/*
 * Pairs of command buffers, recorded once, that each write one timestamp. A
 * pair goes round the game's buffers in a batch, so those stay as they are.
 */

/* One queue's supply of pairs. All zero but `queue` is empty. */
struct gp_vk_stamps {
	const struct gp_vk_queue *queue;
	struct gp_vk_stamp_block *oldest, *newest;
	size_t block_count;
};

struct gp_vk_stamp_pair {
	struct gp_vk_stamp_block *block;
	uint32_t index;
};

/*
 * False if there is none. Pairs must be submitted, and then read, in the order
 * of their claims. `frame` counts presents.
 */
bool gp_vk_stamps_claim(struct gp_vk_stamps *stamps, uint64_t frame,
	struct gp_vk_stamp_pair *pair, VkCommandBuffer buffers[2]);

/* It never waits. VK_SUCCESS gives the pair back. */
VkResult gp_vk_stamps_read(const struct gp_vk *vk, struct gp_vk_stamp_pair pair,
	uint64_t frame, uint64_t ticks[2]);

/* Once the game's submits are complete. */
void gp_vk_stamps_finish(struct gp_vk_stamps *stamps);

#endif
