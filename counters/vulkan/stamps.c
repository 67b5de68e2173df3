#include <stdlib.h>

#include "counters/vulkan/stamps.h"
#include "counters/vulkan/timestamps.h"

/* Few, since a driver may give each command buffer 80 kB. */
#define BLOCK_PAIRS 8
#define BLOCK_STAMPS (2 * BLOCK_PAIRS)
#define MAX_BLOCKS 128

/*
 * Vulkan takes a buffer to be pending until a fence or the like has been seen,
 * so a block rests until the game has waited for the frames that used it.
 */
#define REST_FRAMES 4

/* Beyond this many blocks, one that rests so long is left from a burst. */
#define KEPT_BLOCKS 16
#define SURPLUS_FRAMES 16

/*
 * Resetting queries on the CPU needs a feature that the game may not have
 * asked for. So a block's first buffer resets them all and then sets an event.
 * Until that is set, the queries hold old results or none, and are not read.
 */
struct gp_vk_stamp_block {
	struct gp_vk_timestamps timestamps;
	VkEvent reset;
	VkEvent copied[BLOCK_PAIRS]; /* only where timestamps are copied */
	bool is_reset;
	VkCommandPool pool; /* its own: a pool keeps what is freed in it */
	VkCommandBuffer buffers[BLOCK_STAMPS];
	uint32_t claimed, read;
	uint64_t read_in_frame;
	struct gp_vk_stamp_block *next;
};

static bool record(const struct gp_vk *vk,
	const struct gp_vk_stamp_block *block, uint32_t stamp) {
	VkCommandBuffer buffer = block->buffers[stamp];
	VkCommandBufferBeginInfo info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
	VkResult result = vk->BeginCommandBuffer(buffer, &info);
	if (result != VK_SUCCESS) {
		return false;
	}
	if (stamp == 0) {
		vk->CmdResetQueryPool(
			buffer, block->timestamps.pool, 0, BLOCK_STAMPS);
		vk->CmdSetEvent(buffer, block->reset,
			VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
	}
	gp_vk_timestamps_write(&block->timestamps, vk, buffer, stamp);
	VkEvent copied = block->copied[stamp / 2];
	if (copied && stamp % 2 == 1) {
		vk->CmdSetEvent(
			buffer, copied, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
	}
	return vk->EndCommandBuffer(buffer) == VK_SUCCESS;
}

static bool allocate_buffers(
	const struct gp_vk_queue *queue, struct gp_vk_stamp_block *block) {
	const struct gp_vk *vk = queue->vk;
	VkCommandPoolCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
		.queueFamilyIndex = queue->family,
	};
	VkCommandPool pool = VK_NULL_HANDLE;
	VkResult result = vk->CreateCommandPool(vk->handle, &info, NULL, &pool);
	if (result != VK_SUCCESS) {
		return false;
	}
	block->pool = pool;
	VkCommandBufferAllocateInfo buffers = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
		.commandPool = pool,
		.commandBufferCount = BLOCK_STAMPS,
	};
	return vk->AllocateCommandBuffers(
		       vk->handle, &buffers, block->buffers) == VK_SUCCESS;
}

static bool create_event(const struct gp_vk *vk, VkEvent *event) {
	VkEventCreateInfo info = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
	VkResult result = vk->CreateEvent(vk->handle, &info, NULL, event);
	if (result != VK_SUCCESS) {
		*event = VK_NULL_HANDLE;
	}
	return result == VK_SUCCESS;
}

static void destroy_block(
	const struct gp_vk *vk, struct gp_vk_stamp_block *block) {
	vk->DestroyCommandPool(vk->handle, block->pool, NULL);
	vk->DestroyEvent(vk->handle, block->reset, NULL);
	for (size_t i = 0; i < BLOCK_PAIRS; i++) {
		vk->DestroyEvent(vk->handle, block->copied[i], NULL);
	}
	gp_vk_timestamps_finish(&block->timestamps, vk);
	free(block);
}

static struct gp_vk_stamp_block *create_block(struct gp_vk_stamps *stamps) {
	const struct gp_vk *vk = stamps->queue->vk;
	struct gp_vk_stamp_block *block = calloc(1, sizeof(*block));
	if (!block) {
		return NULL;
	}
	bool made =
		gp_vk_timestamps_init(&block->timestamps, vk, BLOCK_STAMPS) &&
		create_event(vk, &block->reset) &&
		allocate_buffers(stamps->queue, block);
	for (size_t i = 0; block->timestamps.copies.handle && i < BLOCK_PAIRS;
		i++) {
		made = made && create_event(vk, &block->copied[i]);
	}
	for (uint32_t stamp = 0; made && stamp < BLOCK_STAMPS; stamp++) {
		made = record(vk, block, stamp);
	}
	if (!made) {
		destroy_block(vk, block);
		return NULL;
	}
	return block;
}

/* The next block's event shows that this one's last buffer has ended. */
static bool has_rested(const struct gp_vk_stamp_block *block, uint64_t frame) {
	return block && block->read == BLOCK_PAIRS && block->next &&
		block->next->is_reset &&
		frame >= block->read_in_frame + REST_FRAMES;
}

static struct gp_vk_stamp_block *reuse_oldest(struct gp_vk_stamps *stamps) {
	const struct gp_vk *vk = stamps->queue->vk;
	struct gp_vk_stamp_block *block = stamps->oldest;
	VkResult result = vk->ResetEvent(vk->handle, block->reset);
	for (size_t i = 0;
		result == VK_SUCCESS && i < BLOCK_PAIRS && block->copied[i];
		i++) {
		result = vk->ResetEvent(vk->handle, block->copied[i]);
	}
	if (result != VK_SUCCESS) {
		return NULL;
	}
	stamps->oldest = block->next;
	block->next = NULL;
	block->is_reset = false;
	block->claimed = block->read = 0;
	return block;
}

static void destroy_oldest(struct gp_vk_stamps *stamps) {
	struct gp_vk_stamp_block *block = stamps->oldest;
	stamps->oldest = block->next;
	stamps->block_count--;
	destroy_block(stamps->queue->vk, block);
}

static bool has_surplus(const struct gp_vk_stamps *stamps, uint64_t frame) {
	const struct gp_vk_stamp_block *block = stamps->oldest;
	return stamps->block_count > KEPT_BLOCKS && has_rested(block, frame) &&
		has_rested(block->next, frame) &&
		frame >= block->read_in_frame + SURPLUS_FRAMES;
}

static bool append_block(struct gp_vk_stamps *stamps, uint64_t frame) {
	/* One at a time, so that it causes no hitch. */
	if (has_surplus(stamps, frame)) {
		destroy_oldest(stamps);
	}
	struct gp_vk_stamp_block *block = NULL;
	if (has_rested(stamps->oldest, frame)) {
		block = reuse_oldest(stamps);
	} else if (stamps->block_count < MAX_BLOCKS) {
		block = create_block(stamps);
		/* A failure counts, so that it is not tried for ever. */
		stamps->block_count++;
	}
	if (block) {
		*(stamps->newest ? &stamps->newest->next : &stamps->oldest) =
			block;
		stamps->newest = block;
	}
	return block != NULL;
}

bool gp_vk_stamps_claim(struct gp_vk_stamps *stamps, uint64_t frame,
	struct gp_vk_stamp_pair *pair, VkCommandBuffer buffers[2]) {
	bool has_room = stamps->newest && stamps->newest->claimed < BLOCK_PAIRS;
	has_room = has_room || append_block(stamps, frame);
	if (!has_room) {
		return false;
	}
	struct gp_vk_stamp_block *block = stamps->newest;
	size_t first = 2 * (size_t)block->claimed;
	buffers[0] = block->buffers[first];
	buffers[1] = block->buffers[first + 1];
	*pair = (struct gp_vk_stamp_pair){
		.block = block, .index = block->claimed++};
	return true;
}

VkResult gp_vk_stamps_read(const struct gp_vk *vk, struct gp_vk_stamp_pair pair,
	uint64_t frame, uint64_t ticks[2]) {
	struct gp_vk_stamp_block *block = pair.block;
	/* Either event shows that the block has been reset. */
	VkEvent copied = block->copied[pair.index];
	if (copied || !block->is_reset) {
		VkResult status = vk->GetEventStatus(
			vk->handle, copied ? copied : block->reset);
		if (status != VK_EVENT_SET) {
			return status == VK_EVENT_RESET ? VK_NOT_READY : status;
		}
		block->is_reset = true;
	}
	VkResult result = gp_vk_timestamps_read(
		&block->timestamps, vk, 2 * pair.index, 2, ticks);
	if (result == VK_SUCCESS) {
		block->read++;
		block->read_in_frame = frame;
	}
	return result;
}

void gp_vk_stamps_finish(struct gp_vk_stamps *stamps) {
	while (stamps->oldest) {
		destroy_oldest(stamps);
	}
}
