#ifndef GP_SHIM_VULKAN_COMMANDS_H
#define GP_SHIM_VULKAN_COMMANDS_H

#include "counters/vulkan/passes.h"
#include "shim/vulkan/handles.h"

struct gp_vk_device;

/* What a command buffer holds. It counts each time that it is submitted. */
struct gp_vk_counts {
	uint64_t draws;
	uint64_t dispatches;
	uint64_t pipeline_binds;
	uint64_t passes;
	uint64_t upload_bytes;
	bool has_unsized_upload;
};

#define GP_VK_LABEL_DEPTH 8

/* One of the game's command buffers. The game keeps it to one thread. */
struct gp_vk_commands {
	struct gp_vk_counts counts;
	VkCommandBuffer handle;
	struct gp_vk_device *device;
	struct gp_vk_pool *pool;
	struct gp_vk_commands *prev, *next; /* in the pool */
	bool is_primary;
	bool is_new; /* never recorded */
	_Atomic uint32_t submits; /* of this recording */

	struct gp_vk_query *query; /* of hardware counters, or NULL */
	bool takes_query, has_query, has_uncounted_work; /* this recording */

	bool cuts; /* this recording's passes get timestamps */
	bool has_uncut_pass;
	struct gp_vk_passes *passes; /* NULL until one has */
	uint64_t settled_draws; /* those that have been given to a pass */
	uint32_t resumed_draws; /* for a pass that an earlier buffer began */
	uint32_t label_depth;
	char labels[GP_VK_LABEL_DEPTH][GP_LABEL_SIZE];
};

/* NULL if it is not followed. */
static inline struct gp_vk_commands *gp_vk_commands_find(
	VkCommandBuffer handle) {
	return gp_vk_handles_find(&gp_vk_dispatchable, (uintptr_t)handle);
}

void gp_vk_pool_created(struct gp_vk_device *device, VkCommandPool handle,
	const VkCommandPoolCreateInfo *info);
void gp_vk_commands_allocated(struct gp_vk_device *device,
	const VkCommandBufferAllocateInfo *info,
	const VkCommandBuffer *handles);
void gp_vk_commands_freed(uint32_t count, const VkCommandBuffer *handles);
void gp_vk_pool_destroyed(struct gp_vk_device *device, VkCommandPool handle);
void gp_vk_pools_finish(struct gp_vk_device *device);

void gp_vk_commands_begin(
	struct gp_vk_commands *commands, VkCommandBufferUsageFlags usage);
/* Gives the draws since the last time to the pass that is open. */
void gp_vk_commands_settle_draws(struct gp_vk_commands *commands);
void gp_vk_commands_execute(struct gp_vk_commands *primary, uint32_t count,
	const VkCommandBuffer *secondaries);

/* Adds what it holds to the thread's tally, and its passes to the batch. */
void gp_vk_commands_submit(VkQueue queue, VkCommandBuffer handle,
	struct gp_vk_timer *timer, uint64_t batch);

#endif
