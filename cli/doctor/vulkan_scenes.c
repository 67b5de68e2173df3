#include <stdlib.h>

#include "cli/doctor/painter.h"
#include "cli/doctor/vulkan_gpu.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

/* Draws are counted but paint nothing, so the load is scaled blits. */
#define DRAWS_PER_BLIT 8
#define TARGET_SIDE 64

/* A frame has two, so two frames can be in flight. */
#define BATCHES 4

/* SPIR-V for a vertex shader that does nothing. */
static const uint32_t empty_shader[] = {
	0x07230203, 0x00010000, 0, 5, 0, /* version 1.0, with ids below 5 */
	2 << 16 | 17, 1, /* OpCapability Shader */
	3 << 16 | 14, 0, 1, /* OpMemoryModel Logical GLSL450 */
	5 << 16 | 15, 0, 1, 0x6e69616d, 0, /* OpEntryPoint Vertex %1 "main" */
	2 << 16 | 19, 2, /* %2 = OpTypeVoid */
	3 << 16 | 33, 3, 2, /* %3 = OpTypeFunction %2 */
	5 << 16 | 54, 2, 1, 0, 3, /* %1 = OpFunction %2 None %3 */
	2 << 16 | 248, 4, /* %4 = OpLabel */
	1 << 16 | 253, /* OpReturn */
	1 << 16 | 56, /* OpFunctionEnd */
};

struct batch {
	VkCommandBuffer commands;
	VkFence done;
};

struct scenes {
	struct gp_painter base;
	struct gp_vulkan_gpu gpu;
	struct batch batches[BATCHES];
	size_t submitted;
	VkFence acquired;
	VkSemaphore drawn[GP_VULKAN_MAX_IMAGES];
	VkBuffer buffer; /* its first half is copied to its second */
	VkImage image; /* and so is its top */
	int load_side;
	VkRenderPass pass; /* it has no attachments */
	VkFramebuffer target;
	VkPipeline pipeline;
};

static struct scenes *scenes_of(struct gp_painter *painter) {
	return (struct scenes *)painter;
}

static void check(VkResult result, const char *call) {
	if (result < 0) {
		gp_log("cannot draw the Vulkan workload: vk%s gave error %d",
			call, result);
		exit(EXIT_FAILURE);
	}
}

#define CALL(name, ...) check(gpu->name(__VA_ARGS__), #name)

/* A discrete GPU may list the host's memory first, which is slow for it. */
static uint32_t choose_memory(const struct gp_vulkan_gpu *gpu, uint32_t bits) {
	VkPhysicalDeviceMemoryProperties memory;
	gpu->GetPhysicalDeviceMemoryProperties(gpu->physical, &memory);
	for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
		if (bits & 1U << i &&
			memory.memoryTypes[i].propertyFlags &
				VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) {
			return i;
		}
	}
	return (uint32_t)__builtin_ctz(bits);
}

static VkDeviceMemory allocate(
	const struct gp_vulkan_gpu *gpu, VkMemoryRequirements needs) {
	VkMemoryAllocateInfo info = {
		.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
		.allocationSize = needs.size,
		.memoryTypeIndex = choose_memory(gpu, needs.memoryTypeBits),
	};
	VkDeviceMemory memory = VK_NULL_HANDLE;
	CALL(AllocateMemory, gpu->device, &info, NULL, &memory);
	return memory;
}

static void create_resources(struct scenes *scenes) {
	const struct gp_vulkan_gpu *gpu = &scenes->gpu;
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
		.extent = {.width = GP_LOAD_SIDE_MAX,
			.height = 2 * GP_LOAD_SIDE_MAX,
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

static void create_target(struct scenes *scenes) {
	const struct gp_vulkan_gpu *gpu = &scenes->gpu;
	VkRenderPassCreateInfo pass = {
		.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
		.subpassCount = 1,
		.pSubpasses =
			&(VkSubpassDescription){
				.pipelineBindPoint =
					VK_PIPELINE_BIND_POINT_GRAPHICS},
	};
	CALL(CreateRenderPass, gpu->device, &pass, NULL, &scenes->pass);
	VkFramebufferCreateInfo target = {
		.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
		.renderPass = scenes->pass,
		.width = TARGET_SIDE,
		.height = TARGET_SIDE,
		.layers = 1,
	};
	CALL(CreateFramebuffer, gpu->device, &target, NULL, &scenes->target);
}

static void create_pipeline(struct scenes *scenes) {
	const struct gp_vulkan_gpu *gpu = &scenes->gpu;
	VkShaderModuleCreateInfo code = {
		.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
		.codeSize = sizeof(empty_shader),
		.pCode = empty_shader,
	};
	VkPipelineShaderStageCreateInfo stage = {
		.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
		.stage = VK_SHADER_STAGE_VERTEX_BIT,
		.pName = "main",
	};
	CALL(CreateShaderModule, gpu->device, &code, NULL, &stage.module);
	VkPipelineVertexInputStateCreateInfo input = {
		.sType =
			VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
	VkPipelineInputAssemblyStateCreateInfo assembly = {
		.sType =
			VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
		.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
	};
	VkPipelineRasterizationStateCreateInfo rasterization = {
		.sType =
			VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
		.rasterizerDiscardEnable = VK_TRUE,
		.lineWidth = 1,
	};
	VkGraphicsPipelineCreateInfo pipeline = {
		.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
		.stageCount = 1,
		.pStages = &stage,
		.pVertexInputState = &input,
		.pInputAssemblyState = &assembly,
		.pRasterizationState = &rasterization,
		.renderPass = scenes->pass,
	};
	VkPipelineLayoutCreateInfo layout = {
		.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
	CALL(CreatePipelineLayout, gpu->device, &layout, NULL,
		&pipeline.layout);
	CALL(CreateGraphicsPipelines, gpu->device, VK_NULL_HANDLE, 1, &pipeline,
		NULL, &scenes->pipeline);
}

static void create_commands(struct scenes *scenes) {
	const struct gp_vulkan_gpu *gpu = &scenes->gpu;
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
	VkFenceCreateInfo fence = {
		.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
	CALL(CreateFence, gpu->device, &fence, NULL, &scenes->acquired);
	fence.flags = VK_FENCE_CREATE_SIGNALED_BIT;
	for (size_t i = 0; i < BATCHES; i++) {
		struct batch *batch = &scenes->batches[i];
		CALL(AllocateCommandBuffers, gpu->device, &commands,
			&batch->commands);
		CALL(CreateFence, gpu->device, &fence, NULL, &batch->done);
	}
	VkSemaphoreCreateInfo semaphore = {
		.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
	for (uint32_t i = 0; i < gpu->image_count; i++) {
		CALL(CreateSemaphore, gpu->device, &semaphore, NULL,
			&scenes->drawn[i]);
	}
}

static void wait_and_reset(const struct gp_vulkan_gpu *gpu, VkFence fence) {
	CALL(WaitForFences, gpu->device, 1, &fence, VK_TRUE, UINT64_MAX);
	CALL(ResetFences, gpu->device, 1, &fence);
}

static VkCommandBuffer begin_batch(const struct scenes *scenes) {
	const struct gp_vulkan_gpu *gpu = &scenes->gpu;
	const struct batch *batch =
		&scenes->batches[scenes->submitted % BATCHES];
	wait_and_reset(gpu, batch->done);
	VkCommandBufferBeginInfo begin = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
		.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
	};
	CALL(BeginCommandBuffer, batch->commands, &begin);
	return batch->commands;
}

/* `signal` may be NULL. */
static void submit_batch(struct scenes *scenes, const VkSemaphore *signal) {
	const struct gp_vulkan_gpu *gpu = &scenes->gpu;
	const struct batch *batch =
		&scenes->batches[scenes->submitted++ % BATCHES];
	CALL(EndCommandBuffer, batch->commands);
	VkSubmitInfo info = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
		.commandBufferCount = 1,
		.pCommandBuffers = &batch->commands,
		.signalSemaphoreCount = signal ? 1 : 0,
		.pSignalSemaphores = signal,
	};
	CALL(QueueSubmit, gpu->queue, 1, &info, batch->done);
}

/* It also waits for all that came before, so that copies take turns. */
static void set_layout(const struct gp_vulkan_gpu *gpu,
	VkCommandBuffer commands, VkImage image, VkImageLayout from,
	VkImageLayout to) {
	VkMemoryBarrier memory = {
		.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
		.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
		.dstAccessMask =
			VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
	};
	VkImageMemoryBarrier barrier = {
		.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
		.srcAccessMask = memory.srcAccessMask,
		.dstAccessMask = memory.dstAccessMask,
		.oldLayout = from,
		.newLayout = to,
		.srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
		.dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
		.image = image,
		.subresourceRange = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
			.levelCount = 1,
			.layerCount = 1},
	};
	gpu->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
		VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &memory, 0, NULL, 1,
		&barrier);
}

static void record_pass(
	const struct scenes *scenes, VkCommandBuffer commands, int draws) {
	const struct gp_vulkan_gpu *gpu = &scenes->gpu;
	VkRenderPassBeginInfo begin = {
		.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
		.renderPass = scenes->pass,
		.framebuffer = scenes->target,
		.renderArea.extent = {.width = TARGET_SIDE,
			.height = TARGET_SIDE},
	};
	gpu->CmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
	gpu->CmdBindPipeline(
		commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scenes->pipeline);
	for (int i = 0; i < draws; i++) {
		gpu->CmdDraw(commands, 3, 1, 0, 0);
	}
	gpu->CmdEndRenderPass(commands);
}

/* The blits count in the pass before them. */
static void record_load(
	const struct scenes *scenes, VkCommandBuffer commands, int draws) {
	record_pass(scenes, commands, draws);
	VkImageSubresourceLayers color = {
		.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};
	int side = scenes->load_side;
	/* It is scaled, so that no driver makes it a plain copy. */
	VkImageBlit blit = {
		.srcSubresource = color,
		.srcOffsets[1] = {.x = side / 2, .y = side, .z = 1},
		.dstSubresource = color,
		.dstOffsets[0] = {.y = side},
		.dstOffsets[1] = {.x = side, .y = 2 * side, .z = 1},
	};
	VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
	for (int i = 0; i < draws / DRAWS_PER_BLIT; i++) {
		set_layout(&scenes->gpu, commands, scenes->image, general,
			general);
		scenes->gpu.CmdBlitImage(commands, scenes->image, general,
			scenes->image, general, 1, &blit, VK_FILTER_LINEAR);
	}
}

static void resize_load(struct gp_painter *painter, int side) {
	scenes_of(painter)->load_side = side;
}

static void draw(struct gp_painter *painter, const struct gp_work *work) {
	struct scenes *scenes = scenes_of(painter);
	const struct gp_vulkan_gpu *gpu = &scenes->gpu;
	if (work->hitch) {
		/* Nothing signals it, so the wait runs out. */
		CALL(WaitForFences, gpu->device, 1, &scenes->acquired, VK_TRUE,
			GP_HITCH_WAIT_MS * GP_NS_PER_MS);
	}
	VkCommandBuffer commands = begin_batch(scenes);
	for (int i = 0; i < work->passes; i++) {
		record_pass(scenes, commands, 1);
	}
	if (work->load_draws > 0) {
		record_load(scenes, commands, work->load_draws);
	}
	if (work->stream) {
		gpu->CmdCopyBuffer(commands, scenes->buffer, scenes->buffer, 1,
			&(VkBufferCopy){.dstOffset = GP_UPLOAD_BUFFER_BYTES,
				.size = GP_UPLOAD_BUFFER_BYTES});
	}
	record_pass(scenes, commands, 1 + work->mesh_draws);
	submit_batch(scenes, NULL);
}

/* Each draw is a submit already. */
static void flush(struct gp_painter *painter) {
}

static void swap(struct gp_painter *painter) {
	struct scenes *scenes = scenes_of(painter);
	const struct gp_vulkan_gpu *gpu = &scenes->gpu;
	uint32_t image = 0;
	CALL(AcquireNextImageKHR, gpu->device, gpu->swapchain, UINT64_MAX,
		VK_NULL_HANDLE, scenes->acquired, &image);
	wait_and_reset(gpu, scenes->acquired);
	set_layout(gpu, begin_batch(scenes), gpu->images[image],
		VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
	submit_batch(scenes, &scenes->drawn[image]);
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

static void wait_idle(struct gp_painter *painter) {
	const struct gp_vulkan_gpu *gpu = &scenes_of(painter)->gpu;
	CALL(QueueWaitIdle, gpu->queue);
}

/* The last frame's drawing was followed by its swap, and by this frame's. */
static bool is_gpu_behind(struct gp_painter *painter) {
	const struct scenes *scenes = scenes_of(painter);
	VkFence drawn = scenes->batches[(scenes->submitted - 3) % BATCHES].done;
	return scenes->gpu.GetFenceStatus(scenes->gpu.device, drawn) ==
		VK_NOT_READY;
}

static const struct gp_painter_impl painter_impl = {
	.resize_load = resize_load,
	.draw = draw,
	.flush = flush,
	.swap = swap,
	.wait_idle = wait_idle,
	.is_gpu_behind = is_gpu_behind,
	.finish = wait_idle,
};

struct gp_painter *gp_vulkan_painter_create(
	long node_minor, struct gp_status *why) {
	/* A leak checker must still find the driver's objects at the exit. */
	static struct scenes scenes = {.base.impl = &painter_impl};
	if (!gp_vulkan_gpu_open(&scenes.gpu, node_minor, why)) {
		return NULL;
	}
	create_resources(&scenes);
	create_target(&scenes);
	create_pipeline(&scenes);
	create_commands(&scenes);
	set_layout(&scenes.gpu, begin_batch(&scenes), scenes.image,
		VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
	submit_batch(&scenes, NULL);
	return &scenes.base;
}
