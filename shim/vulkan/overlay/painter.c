#include <stdlib.h>

#include "counters/util/clock.h"
#include "counters/vulkan/buffer.h"
#include "shim/vulkan/overlay/painter.h"

/* The CPU fills one while the GPU reads the other. */
#define BUFFERS 2
/* An image may be acquired again before its last copy has run. */
#define COPIES_PER_IMAGE 3
#define MAX_WAITS 64

struct buffer {
	struct gp_vk_buffer pixels;
	VkBufferImageCopy region;
	uint32_t serial; /* new whenever the handle or the region is */
};

/* Recording costs more than all the rest, so the commands are kept. */
struct copy {
	VkFence fence;
	const struct buffer *reading; /* NULL unless it may be pending */
	VkCommandBuffer commands[BUFFERS];
	uint32_t serials[BUFFERS];
};

struct image {
	VkImage handle;
	/* Only acquiring the image again shows that its present is done. */
	VkSemaphore painted;
	struct copy copies[COPIES_PER_IMAGE];
};

struct gp_vk_painter {
	const struct gp_vk *vk;
	const struct gp_vk_packing *packing;
	uint32_t family;
	VkCommandPool pool;
	struct buffer buffers[BUFFERS];
	size_t current;
	uint32_t version; /* of the panel in the current buffer; 0 if none */
	uint32_t image_count;
	struct image images[];
};

struct gp_vk_painter *gp_vk_painter_create(const struct gp_vk_stream *stream,
	const VkImage *images, uint32_t count,
	const struct gp_vk_packing *packing) {
	const struct gp_vk *vk = stream->queue.vk;
	struct gp_vk_painter *painter =
		calloc(1, sizeof(*painter) + count * sizeof(struct image));
	if (!painter) {
		return NULL;
	}
	VkCommandPoolCreateInfo pool = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
		.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
		.queueFamilyIndex = stream->queue.family,
	};
	VkResult result =
		vk->CreateCommandPool(vk->handle, &pool, NULL, &painter->pool);
	if (result != VK_SUCCESS) {
		free(painter);
		return NULL;
	}
	painter->vk = vk;
	painter->packing = packing;
	painter->family = stream->queue.family;
	painter->image_count = count;
	for (uint32_t i = 0; i < count; i++) {
		painter->images[i].handle = images[i];
	}
	return painter;
}

static bool is_free(const struct gp_vk *vk, struct copy *copy) {
	if (copy->reading &&
		vk->GetFenceStatus(vk->handle, copy->fence) == VK_SUCCESS) {
		copy->reading = NULL;
	}
	return !copy->reading;
}

static bool is_read(
	struct gp_vk_painter *painter, const struct buffer *buffer) {
	for (uint32_t i = 0; i < painter->image_count; i++) {
		for (size_t j = 0; j < COPIES_PER_IMAGE; j++) {
			struct copy *copy = &painter->images[i].copies[j];
			if (copy->reading == buffer &&
				!is_free(painter->vk, copy)) {
				return true;
			}
		}
	}
	return false;
}

static VkResult grow_buffer(
	const struct gp_vk *vk, struct buffer *buffer, VkDeviceSize size) {
	gp_vk_buffer_finish(&buffer->pixels, vk);
	buffer->serial++;
	return gp_vk_buffer_init(
		&buffer->pixels, vk, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
}

static void set_region(struct buffer *buffer, struct gp_rect area, int stride) {
	VkBufferImageCopy *region = &buffer->region;
	if (region->imageOffset.x == area.x &&
		region->imageOffset.y == area.y &&
		region->imageExtent.width == (uint32_t)area.width &&
		region->imageExtent.height == (uint32_t)area.height &&
		region->bufferRowLength == (uint32_t)stride) {
		return;
	}
	*region = (VkBufferImageCopy){
		.bufferRowLength = (uint32_t)stride,
		.imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
			.layerCount = 1},
		.imageOffset = {.x = area.x, .y = area.y},
		.imageExtent = {.width = (uint32_t)area.width,
			.height = (uint32_t)area.height,
			.depth = 1},
	};
	buffer->serial++;
}

VkResult gp_vk_painter_load(struct gp_vk_painter *painter,
	const struct gp_panel_image *panel, VkExtent2D window) {
	if (panel->version == painter->version) {
		return VK_SUCCESS;
	}
	size_t next = (painter->current + 1) % BUFFERS;
	struct buffer *buffer = &painter->buffers[next];
	struct gp_rect area = gp_rect_intersect(panel->area,
		(struct gp_rect){.width = (int)window.width,
			.height = (int)window.height});
	if (area.width <= 0 || area.height <= 0 || is_read(painter, buffer)) {
		return VK_SUCCESS;
	}
	VkDeviceSize size = (VkDeviceSize)painter->packing->bytes *
		(VkDeviceSize)(panel->image.width * panel->image.height);
	VkResult result = size > buffer->pixels.size
		? grow_buffer(painter->vk, buffer, size)
		: VK_SUCCESS;
	if (result == VK_SUCCESS) {
		gp_vk_pack(
			painter->packing, &panel->image, buffer->pixels.mapped);
		set_region(buffer, area, panel->image.width);
		painter->current = next;
		painter->version = panel->version;
	}
	return result;
}

static VkResult record(const struct gp_vk *vk, VkCommandBuffer commands,
	const struct buffer *buffer, VkImage image) {
	VkCommandBufferBeginInfo info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
	VkResult result = vk->BeginCommandBuffer(commands, &info);
	if (result != VK_SUCCESS) {
		return result;
	}
	VkImageMemoryBarrier barrier = {
		.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
		.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
		.dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
		.oldLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
		.newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
		.srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
		.dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
		.image = image,
		.subresourceRange = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
			.levelCount = 1,
			.layerCount = 1},
	};
	/* A game may order its present by the queue, with no semaphore. */
	vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
		VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1,
		&barrier);
	vk->CmdCopyBufferToImage(commands, buffer->pixels.handle, image,
		barrier.newLayout, 1, &buffer->region);
	barrier.srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
	barrier.dstAccessMask = 0;
	barrier.oldLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
	barrier.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
	vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
		VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, NULL, 0, NULL, 1,
		&barrier);
	return vk->EndCommandBuffer(commands);
}

static VkResult init_copy(
	const struct gp_vk_painter *painter, struct copy *copy) {
	const struct gp_vk *vk = painter->vk;
	VkCommandBufferAllocateInfo commands = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
		.commandPool = painter->pool,
		.commandBufferCount = BUFFERS,
	};
	VkResult result = vk->AllocateCommandBuffers(
		vk->handle, &commands, copy->commands);
	VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
	VkFence fence = VK_NULL_HANDLE;
	if (result == VK_SUCCESS) {
		result = vk->CreateFence(vk->handle, &info, NULL, &fence);
	}
	copy->fence = result == VK_SUCCESS ? fence : VK_NULL_HANDLE;
	return result;
}

static VkResult prepare(const struct gp_vk_painter *painter,
	struct image *image, struct copy *copy) {
	const struct gp_vk *vk = painter->vk;
	VkResult result = copy->fence
		? vk->ResetFences(vk->handle, 1, &copy->fence)
		: init_copy(painter, copy);
	if (result == VK_SUCCESS && !image->painted) {
		VkSemaphoreCreateInfo info = {
			.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
		VkSemaphore made = VK_NULL_HANDLE;
		result = vk->CreateSemaphore(vk->handle, &info, NULL, &made);
		image->painted = result == VK_SUCCESS ? made : VK_NULL_HANDLE;
	}
	size_t which = painter->current;
	const struct buffer *buffer = &painter->buffers[which];
	if (result == VK_SUCCESS && copy->serials[which] != buffer->serial) {
		result = record(
			vk, copy->commands[which], buffer, image->handle);
		copy->serials[which] = buffer->serial;
	}
	return result;
}

VkResult gp_vk_painter_paint(struct gp_vk_painter *painter,
	const struct gp_vk_queue *queue, uint32_t index,
	VkPresentInfoKHR *present) {
	if (queue->family != painter->family || index >= painter->image_count ||
		present->waitSemaphoreCount > MAX_WAITS) {
		return VK_ERROR_FEATURE_NOT_PRESENT;
	}
	const struct gp_vk *vk = painter->vk;
	struct image *image = &painter->images[index];
	struct copy *copy = image->copies, *end = copy + COPIES_PER_IMAGE;
	while (copy < end && !is_free(vk, copy)) {
		copy++;
	}
	if (copy == end || painter->version == 0) {
		return VK_SUCCESS;
	}
	VkResult result = prepare(painter, image, copy);
	if (result != VK_SUCCESS) {
		return result;
	}
	VkPipelineStageFlags stages[MAX_WAITS];
	for (uint32_t i = 0; i < present->waitSemaphoreCount; i++) {
		stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	}
	VkSubmitInfo batch = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
		.waitSemaphoreCount = present->waitSemaphoreCount,
		.pWaitSemaphores = present->pWaitSemaphores,
		.pWaitDstStageMask = stages,
		.commandBufferCount = 1,
		.pCommandBuffers = &copy->commands[painter->current],
		.signalSemaphoreCount = 1,
		.pSignalSemaphores = &image->painted,
	};
	result = vk->QueueSubmit(queue->handle, 1, &batch, copy->fence);
	if (result == VK_SUCCESS) {
		copy->reading = &painter->buffers[painter->current];
		present->waitSemaphoreCount = 1;
		present->pWaitSemaphores = &image->painted;
	}
	return result;
}

static bool wait_for_copies(const struct gp_vk_painter *painter) {
	const struct gp_vk *vk = painter->vk;
	for (uint32_t i = 0; i < painter->image_count; i++) {
		for (size_t j = 0; j < COPIES_PER_IMAGE; j++) {
			const struct copy *copy = &painter->images[i].copies[j];
			VkResult result = copy->reading
				? vk->WaitForFences(vk->handle, 1, &copy->fence,
					  VK_TRUE, GP_NS_PER_S)
				: VK_SUCCESS;
			if (result == VK_TIMEOUT) {
				return false;
			}
		}
	}
	return true;
}

void gp_vk_painter_destroy(struct gp_vk_painter *painter) {
	/* What a stuck GPU still uses is left to the device's end. */
	bool idle = painter && wait_for_copies(painter);
	if (idle) {
		const struct gp_vk *vk = painter->vk;
		vk->DestroyCommandPool(vk->handle, painter->pool, NULL);
		for (uint32_t i = 0; i < painter->image_count; i++) {
			const struct image *image = &painter->images[i];
			vk->DestroySemaphore(vk->handle, image->painted, NULL);
			for (size_t j = 0; j < COPIES_PER_IMAGE; j++) {
				vk->DestroyFence(vk->handle,
					image->copies[j].fence, NULL);
			}
		}
		for (size_t i = 0; i < BUFFERS; i++) {
			gp_vk_buffer_finish(&painter->buffers[i].pixels, vk);
		}
	}
	free(painter);
}
