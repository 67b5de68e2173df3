#include <stdlib.h>
#include <utlist.h>

#include "amd/vulkan_monitor.h"
#include "counters/calls/tally.h"
#include "counters/vulkan/timer.h"
#include "shim/vulkan/commands.h"
#include "shim/vulkan/device.h"

/* After this many, the game is taken to make new buffers for every frame. */
#define MANY_SINGLE_USES 32

struct gp_vk_pool {
	bool takes_timestamps;
	uint32_t family;
	struct gp_vk_commands *buffers;
};

void gp_vk_pool_created(struct gp_vk_device *device, VkCommandPool handle,
	const VkCommandPoolCreateInfo *info) {
	struct gp_vk_pool *pool = gp_vk_handles_create(
		&device->pools, (uint64_t)handle, sizeof(*pool));
	if (!pool) {
		return;
	}
	pool->family = info->queueFamilyIndex;
	for (size_t i = 0; i < device->stream_count; i++) {
		const struct gp_vk_queue *queue = &device->streams[i].queue;
		pool->takes_timestamps |= queue->has_timestamps &&
			queue->family == info->queueFamilyIndex &&
			!(info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT);
	}
}

void gp_vk_commands_allocated(struct gp_vk_device *device,
	const VkCommandBufferAllocateInfo *info,
	const VkCommandBuffer *handles) {
	struct gp_vk_pool *pool =
		gp_vk_handles_find(&device->pools, (uint64_t)info->commandPool);
	for (uint32_t i = 0; pool && i < info->commandBufferCount; i++) {
		struct gp_vk_commands *commands =
			gp_vk_handles_create(&gp_vk_dispatchable,
				(uintptr_t)handles[i], sizeof(*commands));
		if (!commands) {
			return;
		}
		*commands = (struct gp_vk_commands){
			.handle = handles[i],
			.device = device,
			.pool = pool,
			.is_primary =
				info->level == VK_COMMAND_BUFFER_LEVEL_PRIMARY,
			.is_new = true,
		};
		DL_APPEND(pool->buffers, commands);
	}
}

/* What a game does before its first present says nothing of its frames. */
static void note_uses(const struct gp_vk_commands *commands) {
	struct gp_vk_device *device = commands->device;
	if (!device->presenter ||
		!(commands->passes || commands->has_uncut_pass)) {
		return;
	}
	if (commands->submits > 1) {
		device->single_uses = 0;
	} else if (device->single_uses < MANY_SINGLE_USES) {
		device->single_uses++;
	}
}

static void destroy_commands(struct gp_vk_commands *commands) {
	note_uses(commands);
	gp_vk_handles_remove(&gp_vk_dispatchable, (uintptr_t)commands->handle);
	gp_vk_passes_release(commands->passes);
	gp_vk_query_destroy(commands->query);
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

void gp_vk_commands_begin(
	struct gp_vk_commands *commands, VkCommandBufferUsageFlags usage) {
	const struct gp_vk_device *device = commands->device;
	/* One that is recorded once has no later chance to be cut. */
	bool may_last =
		!(usage & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT) &&
		(commands->is_new ? device->single_uses < MANY_SINGLE_USES
				  : commands->submits > 1);
	commands->cuts = device->has_passes && commands->is_primary &&
		commands->pool->takes_timestamps &&
		(device->passes_due || may_last);
	if (commands->passes) {
		gp_vk_passes_release(commands->passes);
		commands->passes = NULL;
	}
	commands->takes_query = device->vk.monitor && commands->is_primary &&
		commands->pool->takes_timestamps &&
		commands->pool->family == device->monitored_family &&
		!(usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
	commands->has_query = commands->has_uncounted_work = false;
	commands->counts = (struct gp_vk_counts){0};
	commands->is_new = commands->has_uncut_pass = false;
	atomic_store_explicit(&commands->submits, 0, memory_order_relaxed);
	commands->settled_draws = 0;
	commands->resumed_draws = commands->label_depth = 0;
}

void gp_vk_commands_settle_draws(struct gp_vk_commands *commands) {
	struct gp_vk_passes *passes = commands->passes;
	uint32_t *draws = passes && passes->count > 0
		? &passes->passes[passes->count - 1].draw_calls
		: &commands->resumed_draws;
	*draws += (uint32_t)(commands->counts.draws - commands->settled_draws);
	commands->settled_draws = commands->counts.draws;
}

void gp_vk_commands_execute(struct gp_vk_commands *primary, uint32_t count,
	const VkCommandBuffer *secondaries) {
	struct gp_vk_counts *sum = &primary->counts;
	for (uint32_t i = 0; i < count; i++) {
		const struct gp_vk_commands *secondary =
			gp_vk_commands_find(secondaries[i]);
		if (secondary) {
			const struct gp_vk_counts *more = &secondary->counts;
			primary->has_uncut_pass |= secondary->has_uncut_pass;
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

void gp_vk_commands_submit(VkQueue queue, VkCommandBuffer handle,
	struct gp_vk_timer *timer, uint64_t batch) {
	struct gp_vk_commands *commands = gp_vk_commands_find(handle);
	if (!commands) {
		gp_tally_spoil(GP_TOTAL_DRAWS);
		return;
	}
	commands->submits++;
	if (commands->has_query) {
		gp_vk_query_submit(commands->query, queue);
	}
	if (commands->has_uncounted_work) {
		gp_vk_monitor_miss(commands->device->vk.monitor);
	}
	if (batch != GP_VK_UNTIMED &&
		(commands->passes || commands->device->passes_due)) {
		gp_vk_timer_add_passes(timer,
			&(struct gp_vk_submitted){
				.batch = batch,
				.passes = commands->passes,
				.resumed_draws = commands->resumed_draws,
				.is_wanted = commands->device->passes_due,
				.has_uncut_pass = commands->has_uncut_pass,
			});
	}
	if (commands->passes) {
		commands->passes->submits++;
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
