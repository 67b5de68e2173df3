#include <stdlib.h>
#include <utlist.h>

#include "counters/calls/tally.h"
#include "shim/vulkan/commands.h"
#include "shim/vulkan/device.h"

struct gp_vk_pool {
	struct gp_vk_commands *buffers;
};

static struct gp_vk_pool *find_or_add_pool(
	struct gp_vk_device *device, VkCommandPool handle) {
	struct gp_vk_pool *pool =
		gp_vk_handles_find(&device->pools, (uint64_t)handle);
	if (pool) {
		return pool;
	}
	pool = calloc(1, sizeof(*pool));
	bool added = pool &&
		gp_vk_handles_add(&device->pools, (uint64_t)handle, pool);
	if (!added) {
		free(pool);
		return NULL;
	}
	return pool;
}

void gp_vk_commands_allocated(struct gp_vk_device *device,
	const VkCommandBufferAllocateInfo *info,
	const VkCommandBuffer *handles) {
	struct gp_vk_pool *pool = find_or_add_pool(device, info->commandPool);
	for (uint32_t i = 0; pool && i < info->commandBufferCount; i++) {
		struct gp_vk_commands *commands = malloc(sizeof(*commands));
		bool added = commands &&
			gp_vk_handles_add(&gp_vk_dispatchable,
				(uintptr_t)handles[i], commands);
		if (!added) {
			free(commands);
			return;
		}
		*commands = (struct gp_vk_commands){
			.handle = handles[i], .device = device, .pool = pool};
		DL_APPEND(pool->buffers, commands);
	}
}

static void destroy_commands(struct gp_vk_commands *commands) {
	gp_vk_handles_remove(&gp_vk_dispatchable, (uintptr_t)commands->handle);
	free(commands);
}

void gp_vk_commands_freed(uint32_t count, const VkCommandBuffer *handles) {
	for (uint32_t i = 0; i < count; i++) {
		struct gp_vk_commands *commands =
			handles[i] ? gp_vk_commands_find(handles[i]) : NULL;
		if (commands) {
			DL_DELETE(commands->pool->buffers, commands);
			destroy_commands(commands);
		}
	}
}

static void destroy_pool(void *value) {
	struct gp_vk_pool *pool = value;
	while (pool && pool->buffers) {
		struct gp_vk_commands *commands = pool->buffers;
		pool->buffers = commands->next;
		destroy_commands(commands);
	}
	free(pool);
}

void gp_vk_pool_destroyed(struct gp_vk_device *device, VkCommandPool handle) {
	destroy_pool(gp_vk_handles_remove(&device->pools, (uint64_t)handle));
}

void gp_vk_pools_finish(struct gp_vk_device *device) {
	gp_vk_handles_finish(&device->pools, destroy_pool);
}

void gp_vk_commands_begin(struct gp_vk_commands *commands) {
	commands->counts = (struct gp_vk_counts){0};
}

void gp_vk_commands_execute(struct gp_vk_commands *primary, uint32_t count,
	const VkCommandBuffer *secondaries) {
	struct gp_vk_counts *sum = &primary->counts;
	for (uint32_t i = 0; i < count; i++) {
		const struct gp_vk_commands *secondary =
			gp_vk_commands_find(secondaries[i]);
		if (secondary) {
			const struct gp_vk_counts *more = &secondary->counts;
			sum->draws += more->draws;
			sum->dispatches += more->dispatches;
			sum->pipeline_binds += more->pipeline_binds;
			sum->passes += more->passes;
			sum->upload_bytes += more->upload_bytes;
			sum->has_unsized_upload |= more->has_unsized_upload;
		}
	}
}

static void tally(enum gp_total total, uint64_t count) {
	if (count != 0) {
		gp_tally_add(total, (int64_t)count);
	}
}

void gp_vk_commands_submit(VkCommandBuffer handle) {
	const struct gp_vk_commands *commands = gp_vk_commands_find(handle);
	if (!commands) {
		gp_tally_spoil(GP_TOTAL_DRAWS);
		return;
	}
	const struct gp_vk_counts *counts = &commands->counts;
	tally(GP_TOTAL_DRAWS, counts->draws);
	tally(GP_TOTAL_DISPATCHES, counts->dispatches);
	tally(GP_TOTAL_PROGRAM_SWITCHES, counts->pipeline_binds);
	tally(GP_TOTAL_FRAMEBUFFER_SWITCHES, counts->passes);
	tally(GP_TOTAL_UPLOAD_BYTES, counts->upload_bytes);
	if (counts->has_unsized_upload) {
		gp_tally_spoil(GP_TOTAL_UPLOAD_BYTES);
	}
}
