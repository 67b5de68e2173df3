#include <stdlib.h>

#include "cli/doctor/schedule.h"
#include "cli/doctor/vulkan_scenes.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

#define BLIT_SIDE 128
#define DRAWS_PER_BLIT 8

struct scenes {
	const struct gp_vulkan_gpu *gpu;
	VkCommandBuffer commands;
	VkFence fence;
	VkSemaphore drawn[GP_VULKAN_MAX_IMAGES];
	VkBuffer buffer; /* its first half is copied to its second */
	VkImage image; /* and so is its top */
};

static void check(VkResult result, const char *call) {
	if (result < 0) {
		gp_log("cannot draw the Vulkan workload: vk%s gave error %d",
			call, result);
		exit(EXIT_FAILURE);
	}
}

#define CALL(name, ...) check(gpu->name(__VA_ARGS__), #name)

static VkDeviceMemory allocate(
	const struct gp_vulkan_gpu *gpu, VkMemoryRequirements needs) {
	VkMemoryAllocateInfo info = {
		.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
		.allocationSize = needs.size,
		.memoryTypeIndex =
			(uint32_t)__builtin_ctz(needs.memoryTypeBits),
	};
	VkDeviceMemory memory = VK_NULL_HANDLE;
	CALL(AllocateMemory, gpu->device, &info, NULL, &memory);
	return memory;
}

static void create_resources(struct scenes *scenes) {
	const struct gp_vulkan_gpu *gpu = scenes->gpu;
	VkBufferCreateInfo buffer = {
		.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
		.size = (VkDeviceSize)2 * GP_UPLOAD_BUFFER_BYTES,
		.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
			VK_BUFFER_USAGE_TRANSFER_DST_BIT,
	};
	CALL(CreateBuffer, gpu->device, &buffer, NULL, &scenes->buffer);
	VkMemoryRequirements needs;
	gpu->GetBufferMemoryRequirements(gpu->device, scenes->buffer, &needs);
	CALL(BindBufferMemory, gpu->device, scenes->buffer,
		allocate(gpu, needs), 0);
	VkImageCreateInfo image = {
		.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
		.imageType = VK_IMAGE_TYPE_2D,
		.format = VK_FORMAT_R8G8B8A8_UNORM,
		.extent = {.width = BLIT_SIDE,
			.height = 2 * BLIT_SIDE,
			.depth = 1},
		.mipLevels = 1,
		.arrayLayers = 1,
		.samples = VK_SAMPLE_COUNT_1_BIT,
		.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
			VK_IMAGE_USAGE_TRANSFER_DST_BIT,
	};
	CALL(CreateImage, gpu->device, &image, NULL, &scenes->image);
	gpu->GetImageMemoryRequirements(gpu->device, scenes->image, &needs);
	CALL(BindImageMemory, gpu->device, scenes->image, allocate(gpu, needs),
		0);
}

static void create_commands(struct scenes *scenes) {
	const struct gp_vulkan_gpu *gpu = scenes->gpu;
	VkCommandPoolCreateInfo pool = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
		.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
		.queueFamilyIndex = gpu->family,
	};
	VkCommandBufferAllocateInfo commands = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
		.commandBufferCount = 1,
	};
	CALL(CreateCommandPool, gpu->device, &pool, NULL,
		&commands.commandPool);
	CALL(AllocateCommandBuffers, gpu->device, &commands, &scenes->commands);
	VkFenceCreateInfo fence = {
		.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
	CALL(CreateFence, gpu->device, &fence, NULL, &scenes->fence);
	VkSemaphoreCreateInfo semaphore = {
		.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
	for (uint32_t i = 0; i < gpu->image_count; i++) {
		CALL(CreateSemaphore, gpu->device, &semaphore, NULL,
			&scenes->drawn[i]);
	}
}

static void wait_for_fence(const struct scenes *scenes) {
	const struct gp_vulkan_gpu *gpu = scenes->gpu;
	CALL(WaitForFences, gpu->device, 1, &scenes->fence, VK_TRUE,
		UINT64_MAX);
	CALL(ResetFences, gpu->device, 1, &scenes->fence);
}

/* It also waits for all that came before, so that blits take turns. */
static void set_layout(const struct scenes *scenes, VkImage image,
	VkImageLayout from, VkImageLayout to) {
	VkImageMemoryBarrier barrier = {
		.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
		.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
		.dstAccessMask =
			VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
		.oldLayout = from,
		.newLayout = to,
		.srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
		.dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
		.image = image,
		.subresourceRange = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
			.levelCount = 1,
			.layerCount = 1},
	};
	scenes->gpu->CmdPipelineBarrier(scenes->commands,
		VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
		VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
		&barrier);
}

static void record_work(
	const struct scenes *scenes, const struct gp_work *work) {
	const struct gp_vulkan_gpu *gpu = scenes->gpu;
	if (work->stream) {
		gpu->CmdCopyBuffer(scenes->commands, scenes->buffer,
			scenes->buffer, 1,
			&(VkBufferCopy){.dstOffset = GP_UPLOAD_BUFFER_BYTES,
				.size = GP_UPLOAD_BUFFER_BYTES});
	}
	VkImageSubresourceLayers color = {
		.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};
	/* It is scaled, so that no driver makes it a plain copy. */
	VkImageBlit blit = {
		.srcSubresource = color,
		.srcOffsets[1] = {.x = BLIT_SIDE / 2, .y = BLIT_SIDE, .z = 1},
		.dstSubresource = color,
		.dstOffsets[0] = {.y = BLIT_SIDE},
		.dstOffsets[1] = {.x = BLIT_SIDE, .y = 2 * BLIT_SIDE, .z = 1},
	};
	VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
	for (int i = 0; i < work->load_draws / DRAWS_PER_BLIT; i++) {
		set_layout(scenes, scenes->image,
			i == 0 ? VK_IMAGE_LAYOUT_UNDEFINED : general, general);
		gpu->CmdBlitImage(scenes->commands, scenes->image, general,
			scenes->image, general, 1, &blit, VK_FILTER_LINEAR);
	}
}

static void submit(const struct scenes *scenes, const struct gp_work *work,
	uint32_t image, bool is_last) {
	const struct gp_vulkan_gpu *gpu = scenes->gpu;
	VkCommandBufferBeginInfo begin = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
		.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
	};
	CALL(BeginCommandBuffer, scenes->commands, &begin);
	record_work(scenes, work);
	set_layout(scenes, gpu->images[image], VK_IMAGE_LAYOUT_UNDEFINED,
		VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
	CALL(EndCommandBuffer, scenes->commands);
	VkSubmitInfo batch = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
		.commandBufferCount = 1,
		.pCommandBuffers = &scenes->commands,
		.signalSemaphoreCount = is_last ? 1 : 0,
		.pSignalSemaphores = &scenes->drawn[image],
	};
	CALL(QueueSubmit, gpu->queue, 1, &batch, scenes->fence);
	wait_for_fence(scenes);
}

static void draw_frame(
	const struct scenes *scenes, const struct gp_work *work) {
	const struct gp_vulkan_gpu *gpu = scenes->gpu;
	uint32_t image = 0;
	CALL(AcquireNextImageKHR, gpu->device, gpu->swapchain, UINT64_MAX,
		VK_NULL_HANDLE, scenes->fence, &image);
	wait_for_fence(scenes);
	if (work->pause) {
		submit(scenes, work, image, false);
		gp_sleep_ns(
			(GP_PAUSE_SPIN_MS + GP_PAUSE_SLEEP_MS) * GP_NS_PER_MS);
	}
	submit(scenes, work, image, true);
	VkPresentInfoKHR present = {
		.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
		.waitSemaphoreCount = 1,
		.pWaitSemaphores = &scenes->drawn[image],
		.swapchainCount = 1,
		.pSwapchains = &gpu->swapchain,
		.pImageIndices = &image,
	};
	CALL(QueuePresentKHR, gpu->queue, &present);
}

void gp_vulkan_draw_schedule(const struct gp_vulkan_gpu *gpu) {
	struct scenes scenes = {.gpu = gpu};
	create_resources(&scenes);
	create_commands(&scenes);
	struct gp_step step;
	for (size_t frame = 1; gp_schedule_step(frame, &step); frame++) {
		draw_frame(&scenes, &gp_scenes[step.scene]);
	}
	CALL(QueueWaitIdle, gpu->queue);
}
