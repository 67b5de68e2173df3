/*
 * vulkan-game frames=N [OPTION...]: frame F, from 1, has 1 + F % 5 draws in
 * each window. kit.h has more options.
 *
 *   once       records each command buffer once, and submits it again
 *   secondary  draws in a secondary buffer
 *   submit2    submits with vkQueueSubmit2
 *   fresh      allocates each frame's command buffer anew
 *   burst=N    in frame 10, makes N more submits and waits for each; it
 *              prints the GPU's memory in use before, after and at the end
 *   batches=N  adds N batches of an empty buffer to each submit
 *   queries    checks a statistics query of its own
 *   recreate   makes a new swapchain in every seventh frame
 *   windows    draws two windows, and presents them `together` or apart
 *   devices    has two devices, with a window each
 *   gap        sleeps for 50 ms between two submits of frame 10
 *   semaphore  holds frame 10's batch up for 50 ms
 *   loads      in frame 10, makes a pipeline and copies 1000 + 2048 bytes
 *   tries      first asks for each pipeline without a compile
 *   passes     first draws 2 + 3 triangles to a 64x32 texture, in a
 *              labelled pass that is resumed in a second buffer
 *   compute    also submits an empty buffer to a second queue
 *   aside      presents on that queue from frame 7, and never destroys an
 *              old swapchain
 *   worker     presents on a second thread; the first spins for 80 ms
 *              before frame 30, and sleeps for as long before frame 45
 *   fault      begins a query that was never reset
 *   imageless  draws to imageless framebuffers
 *   pace=MS    sleeps after each frame
 *   steady=MS  moves the process's clock by that much a frame, and no more
 *   draws=N    has N draws in every frame
 *   abandon    exits without destroying anything
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "counters/util/clock.h"
#include "tests/bench/steady_clock.h"
#include "tests/vulkan/kit.h"

#define IN_FLIGHT 5
#define ODD_FRAME 10
#define PAUSE_US 50000
#define HITCH_NS (80 * GP_NS_PER_MS)
#define MAX_BATCHES 200

/* One window's means of drawing. */
struct view {
	struct gpu *gpu;
	struct window window;
	VkPipeline pipeline;
	VkQueryPool queries;
	VkSemaphore timeline;
	VkCommandBuffer empty;
	VkPipeline offscreen_pipeline;
	VkCommandPool compute_pool;
	struct texture texture;
	struct buffer from, to;
	struct slot {
		VkFence fence;
		VkSemaphore acquired;
		VkCommandBuffer secondary;
		VkCommandBuffer suspends;
		VkCommandBuffer primaries[KIT_MAX_IMAGES];
		bool recorded[KIT_MAX_IMAGES];
	} slots[IN_FLIGHT];
	uint32_t image;
};

static uint32_t draws_in(int frame) {
	return (uint32_t)option_number("draws", 1 + frame % IN_FLIGHT);
}

static void begin(VkCommandBuffer commands, VkCommandBufferUsageFlags flags,
	VkRenderPass inside) {
	VkCommandBufferInheritanceInfo inherited = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
		.renderPass = inside,
	};
	VkCommandBufferBeginInfo info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
		.flags = flags,
		.pInheritanceInfo = &inherited,
	};
	VK(BeginCommandBuffer, commands, &info);
}

static void view_init(struct view *view, VkInstance instance, struct gpu *gpu) {
	*view = (struct view){.gpu = gpu};
	window_init(&view->window, instance, gpu);
	view->pipeline = pipeline_create(gpu, gpu->pass);
	VkQueryPoolCreateInfo queries = {
		.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
		.queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS,
		.queryCount = IN_FLIGHT,
		.pipelineStatistics =
			VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT,
	};
	VK(CreateQueryPool, gpu->device, &queries, NULL, &view->queries);
	if (option("semaphore")) {
		view->timeline =
			semaphore_create(gpu, VK_SEMAPHORE_TYPE_TIMELINE);
	}
	if (option("passes")) {
		view->offscreen_pipeline = pipeline_create(gpu, VK_NULL_HANDLE);
		view->texture = texture_create(gpu, KIT_FORMAT, 64, 32);
	}
	if (option("compute")) {
		VkCommandPoolCreateInfo pool = {
			.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
			.queueFamilyIndex = gpu->compute_family,
		};
		VK(CreateCommandPool, gpu->device, &pool, NULL,
			&view->compute_pool);
	}
	view->empty = commands_create(
		gpu, gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
	begin(view->empty,
		option("batches") ? VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT
				  : 0,
		VK_NULL_HANDLE);
	VK(EndCommandBuffer, view->empty);
	for (struct slot *slot = view->slots; slot < view->slots + IN_FLIGHT;
		slot++) {
		VkFenceCreateInfo fence = {
			.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
			.flags = VK_FENCE_CREATE_SIGNALED_BIT,
		};
		VK(CreateFence, gpu->device, &fence, NULL, &slot->fence);
		slot->acquired =
			semaphore_create(gpu, VK_SEMAPHORE_TYPE_BINARY);
		slot->secondary = commands_create(
			gpu, gpu->pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
		slot->suspends = commands_create(
			gpu, gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
		for (uint32_t i = 0; i < view->window.image_count; i++) {
			slot->primaries[i] = commands_create(gpu, gpu->pool,
				VK_COMMAND_BUFFER_LEVEL_PRIMARY);
		}
	}
}

static void view_finish(struct view *view, VkInstance instance) {
	VkDevice device = view->gpu->device;
	vk.DeviceWaitIdle(device);
	for (size_t i = 0; i < IN_FLIGHT; i++) {
		vk.DestroyFence(device, view->slots[i].fence, NULL);
		vk.DestroySemaphore(device, view->slots[i].acquired, NULL);
	}
	texture_destroy(view->gpu, view->texture);
	buffer_destroy(view->gpu, view->from);
	buffer_destroy(view->gpu, view->to);
	vk.DestroySemaphore(device, view->timeline, NULL);
	vk.DestroyQueryPool(device, view->queries, NULL);
	vk.DestroyPipeline(device, view->pipeline, NULL);
	vk.DestroyPipeline(device, view->offscreen_pipeline, NULL);
	vk.DestroyCommandPool(device, view->compute_pool, NULL);
	window_finish(&view->window, instance, view->gpu);
}

/* 62 by 62 texels of BC1 are 16 by 16 blocks of 8 bytes. */
static void load(struct view *view, VkCommandBuffer commands) {
	struct gpu *gpu = view->gpu;
	vk.DestroyPipeline(gpu->device, pipeline_create(gpu, gpu->pass), NULL);
	view->from = buffer_create(gpu, 4096);
	view->to = buffer_create(gpu, 4096);
	view->texture =
		texture_create(gpu, VK_FORMAT_BC1_RGB_UNORM_BLOCK, 62, 62);
	vk.CmdCopyBuffer(commands, view->from.handle, view->to.handle, 1,
		&(VkBufferCopy){.size = 1000});
	VkImageMemoryBarrier barrier = {
		.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
		.dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
		.newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
		.image = view->texture.image,
		.subresourceRange = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
			.levelCount = 1,
			.layerCount = 1},
	};
	vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
		VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1,
		&barrier);
	VkBufferImageCopy region = {
		.imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
			.layerCount = 1},
		.imageExtent = {62, 62, 1},
	};
	vk.CmdCopyBufferToImage(commands, view->from.handle,
		view->texture.image, barrier.newLayout, 1, &region);
}

static void draw(
	VkCommandBuffer commands, VkPipeline pipeline, uint32_t count) {
	vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
	for (uint32_t i = 0; i < count; i++) {
		vk.CmdDraw(commands, 3, 1, 0, 0);
	}
}

static void draw_offscreen(struct view *view, VkCommandBuffer commands,
	VkRenderingFlags flags, uint32_t count) {
	VkRenderingAttachmentInfo color = {
		.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
		.imageView = view->texture.view,
		.imageLayout = VK_IMAGE_LAYOUT_GENERAL,
		.loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
	};
	VkRenderingInfo info = {
		.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
		.flags = flags,
		.renderArea.extent = {64, 32},
		.layerCount = 1,
		.colorAttachmentCount = 1,
		.pColorAttachments = &color,
	};
	vk.CmdBeginRendering(commands, &info);
	draw(commands, view->offscreen_pipeline, count);
	vk.CmdEndRendering(commands);
}

static void record_suspended(struct view *view, VkCommandBuffer commands) {
	begin(commands, 0, VK_NULL_HANDLE);
	VkImageMemoryBarrier barrier = {
		.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
		.srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
		.dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
		.newLayout = VK_IMAGE_LAYOUT_GENERAL,
		.image = view->texture.image,
		.subresourceRange = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
			.levelCount = 1,
			.layerCount = 1},
	};
	vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
		VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
		&barrier);
	label_begin(commands, "sky, far");
	draw_offscreen(view, commands, VK_RENDERING_SUSPENDING_BIT, 2);
	VK(EndCommandBuffer, commands);
}

static void record(struct view *view, VkCommandBuffer commands, int frame) {
	uint32_t turn = frame % IN_FLIGHT;
	VkCommandBuffer secondary =
		option("secondary") ? view->slots[turn].secondary : NULL;
	bool counts = option("queries") || option("fault");
	begin(commands, 0, VK_NULL_HANDLE);
	if (option("passes")) {
		draw_offscreen(view, commands, VK_RENDERING_RESUMING_BIT, 3);
		label_end(commands);
	}
	if (option("loads") && frame == ODD_FRAME) {
		load(view, commands);
	}
	if (option("queries")) {
		vk.CmdResetQueryPool(commands, view->queries, turn, 1);
	}
	if (counts) {
		vk.CmdBeginQuery(commands, view->queries, turn, 0);
	}
	VkClearValue blue = {.color.float32 = {0, 0, 1, 1}};
	VkRenderPassAttachmentBeginInfo attachments = {
		.sType = VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO,
		.attachmentCount = 1,
		.pAttachments = &view->window.images[view->image].view,
	};
	VkRenderPassBeginInfo pass = {
		.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
		.pNext = option("imageless") ? &attachments : NULL,
		.renderPass = view->gpu->pass,
		.framebuffer = view->window.images[view->image].framebuffer,
		.renderArea.extent = view->window.extent,
		.clearValueCount = 1,
		.pClearValues = &blue,
	};
	vk.CmdBeginRenderPass(commands, &pass,
		secondary ? VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS
			  : VK_SUBPASS_CONTENTS_INLINE);
	if (secondary) {
		begin(secondary,
			VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
			view->gpu->pass);
		draw(secondary, view->pipeline, draws_in(frame));
		VK(EndCommandBuffer, secondary);
		vk.CmdExecuteCommands(commands, 1, &secondary);
	} else {
		draw(commands, view->pipeline, draws_in(frame));
	}
	vk.CmdEndRenderPass(commands);
	if (counts) {
		vk.CmdEndQuery(commands, view->queries, turn);
	}
	VK(EndCommandBuffer, commands);
}

static void submit2(
	struct view *view, struct slot *slot, VkCommandBuffer commands) {
	VkSemaphoreSubmitInfo wait = {
		.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
		.semaphore = slot->acquired,
		.stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
	};
	VkSemaphoreSubmitInfo signal = wait;
	signal.semaphore = view->window.images[view->image].drawn;
	VkCommandBufferSubmitInfo buffer = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
		.commandBuffer = commands,
	};
	VkSubmitInfo2 batch = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
		.waitSemaphoreInfoCount = 1,
		.pWaitSemaphoreInfos = &wait,
		.commandBufferInfoCount = 1,
		.pCommandBufferInfos = READ_ONLY(buffer),
		.signalSemaphoreInfoCount = 1,
		.pSignalSemaphoreInfos = &signal,
	};
	VK(QueueSubmit2, view->gpu->queue, 1, READ_ONLY(batch), slot->fence);
}

static void print_memory(const struct gpu *gpu) {
	VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
		.sType =
			VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
	VkPhysicalDeviceMemoryProperties2 memory = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
		.pNext = &budget,
	};
	vk.GetPhysicalDeviceMemoryProperties2(gpu->physical, &memory);
	double bytes = 0;
	for (uint32_t i = 0; i < memory.memoryProperties.memoryHeapCount; i++) {
		bytes += (double)budget.heapUsage[i];
	}
	fprintf(stderr, "MB in use: %.1f\n", bytes / 1e6);
}

static void submit_burst(const struct gpu *gpu, const VkSubmitInfo *batch) {
	print_memory(gpu);
	for (long i = 0; i < option_number("burst", 0); i++) {
		VK(QueueSubmit, gpu->queue, 1, batch, VK_NULL_HANDLE);
		VK(QueueWaitIdle, gpu->queue);
	}
	print_memory(gpu);
}

static void submit(struct view *view, struct slot *slot,
	VkCommandBuffer commands, int frame) {
	VkSubmitInfo empty = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
		.commandBufferCount = 1,
		.pCommandBuffers = &view->empty,
	};
	if (option("gap") && frame == ODD_FRAME) {
		VK(QueueSubmit, view->gpu->queue, 1, &empty, VK_NULL_HANDLE);
		usleep(PAUSE_US);
	}
	if (option("burst") && frame == ODD_FRAME) {
		submit_burst(view->gpu, &empty);
	}
	if (option("batches")) {
		VkSubmitInfo many[MAX_BATCHES];
		for (size_t i = 0; i < MAX_BATCHES; i++) {
			many[i] = empty;
		}
		VK(QueueSubmit, view->gpu->queue,
			strtoul(option_text("batches", ""), NULL, 10), many,
			VK_NULL_HANDLE);
	}
	if (option("compute")) {
		VkCommandBuffer computes = commands_create(view->gpu,
			view->compute_pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
		begin(computes, 0, VK_NULL_HANDLE);
		VK(EndCommandBuffer, computes);
		empty.pCommandBuffers = &computes;
		VK(QueueSubmit, view->gpu->compute_queue, 1, &empty,
			VK_NULL_HANDLE);
		VK(QueueWaitIdle, view->gpu->compute_queue);
	}
	VkCommandBuffer buffers[] = {slot->suspends, commands};
	uint32_t count = option("passes") ? 2 : 1;
	bool held_up = option("semaphore") && frame == ODD_FRAME;
	VkSemaphore waits[] = {slot->acquired, view->timeline};
	VkPipelineStageFlags stages[] = {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
		VK_PIPELINE_STAGE_ALL_COMMANDS_BIT};
	VkTimelineSemaphoreSubmitInfo values = {
		.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
		.waitSemaphoreValueCount = 2,
		.pWaitSemaphoreValues = (uint64_t[]){0, 1},
	};
	VkSubmitInfo batch = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
		.pNext = held_up ? READ_ONLY(values) : NULL,
		.waitSemaphoreCount = held_up ? 2 : 1,
		.pWaitSemaphores = waits,
		.pWaitDstStageMask = stages,
		.commandBufferCount = count,
		.pCommandBuffers =
			(const VkCommandBuffer *)READ_ONLY(buffers) + 2 - count,
		.signalSemaphoreCount = 1,
		.pSignalSemaphores = &view->window.images[view->image].drawn,
	};
	VK(QueueSubmit, view->gpu->queue, 1, READ_ONLY(batch), slot->fence);
	if (held_up) {
		usleep(PAUSE_US);
		VkSemaphoreSignalInfo signal = {
			.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
			.semaphore = view->timeline,
			.value = 1,
		};
		VK(SignalSemaphore, view->gpu->device, &signal);
		VK(QueueWaitIdle, view->gpu->queue);
	}
}

static void check_own_query(const struct view *view, int frame) {
	uint64_t vertices = 0;
	VK(GetQueryPoolResults, view->gpu->device, view->queries,
		frame % IN_FLIGHT, 1, sizeof(vertices), &vertices,
		sizeof(vertices),
		VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
	if (vertices != 3ULL * draws_in(frame)) {
		check(VK_ERROR_UNKNOWN, "GetQueryPoolResults");
	}
}

static void render(struct view *view, int frame) {
	VkDevice device = view->gpu->device;
	struct slot *slot = &view->slots[frame % IN_FLIGHT];
	if (option("recreate") && frame % 7 == 0) {
		window_recreate_swapchain(&view->window, view->gpu);
	}
	VK(WaitForFences, device, 1, &slot->fence, VK_TRUE, UINT64_MAX);
	VK(ResetFences, device, 1, &slot->fence);
	if (option("queries") && frame > IN_FLIGHT) {
		check_own_query(view, frame);
	}
	VK(AcquireNextImageKHR, device, view->window.swapchain, UINT64_MAX,
		slot->acquired, VK_NULL_HANDLE, &view->image);
	if (option("fresh")) {
		vk.FreeCommandBuffers(device, view->gpu->pool, 1,
			&slot->primaries[view->image]);
		slot->primaries[view->image] = commands_create(view->gpu,
			view->gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
	}
	VkCommandBuffer commands = slot->primaries[view->image];
	if (option("passes")) {
		record_suspended(view, slot->suspends);
	}
	if (!slot->recorded[view->image]) {
		record(view, commands, frame);
		slot->recorded[view->image] = option("once");
	}
	if (option("submit2")) {
		submit2(view, slot, commands);
	} else {
		submit(view, slot, commands, frame);
	}
}

static void present(const struct view *views, uint32_t count, int frame) {
	VkSemaphore waits[2];
	VkSwapchainKHR swapchains[2];
	uint32_t images[2];
	for (uint32_t i = 0; i < count; i++) {
		waits[i] = views[i].window.images[views[i].image].drawn;
		swapchains[i] = views[i].window.swapchain;
		images[i] = views[i].image;
	}
	VkPresentInfoKHR info = {
		.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
		.waitSemaphoreCount = count,
		.pWaitSemaphores = READ_ONLY(waits),
		.swapchainCount = count,
		.pSwapchains = swapchains,
		.pImageIndices = images,
	};
	bool is_aside = option("aside") && frame >= 7;
	VK(QueuePresentKHR,
		is_aside ? views->gpu->compute_queue : views->gpu->queue,
		READ_ONLY(info));
}

static struct view views[2];
static uint32_t view_count;
static int frames;
static sem_t wanted, shown;

static void show(int frame) {
	/* The first frame starts the tool, which may wait for a time. */
	if (option("steady") && frame > 1) {
		steady_clock_step((int)option_number("steady", 0));
	}
	for (uint32_t i = 0; i < view_count; i++) {
		render(&views[i], frame);
		if (!option("together")) {
			present(&views[i], 1, frame);
		}
	}
	if (option("together")) {
		present(views, view_count, frame);
	}
	if (option("pace")) {
		usleep(1000 * option_number("pace", 0));
	}
}

static void *work(void *unused) {
	for (int frame = 1; frame <= frames; frame++) {
		sem_wait(&wanted);
		show(frame);
		sem_post(&shown);
	}
	return NULL;
}

static void play_through_worker(void) {
	pthread_t worker;
	sem_init(&wanted, 0, 0);
	sem_init(&shown, 0, 0);
	pthread_create(&worker, NULL, work, NULL);
	for (int frame = 1; frame <= frames; frame++) {
		int64_t until_ns =
			gp_clock_ns(CLOCK_THREAD_CPUTIME_ID) + HITCH_NS;
		while (frame == 30 &&
			gp_clock_ns(CLOCK_THREAD_CPUTIME_ID) < until_ns) {
		}
		if (frame == 45) {
			gp_sleep_ns(HITCH_NS);
		}
		if (option("steady") && (frame == 30 || frame == 45)) {
			steady_clock_step(HITCH_NS / GP_NS_PER_MS);
		}
		sem_post(&wanted);
		sem_wait(&shown);
	}
	pthread_join(worker, NULL);
}

int main(int argc, char **argv) {
	kit_read_options(argc, argv);
	VkInstance instance = instance_create();
	uint32_t gpu_count = option("devices") ? 2 : 1;
	view_count = option("windows") ? 2 : gpu_count;
	static struct gpu gpus[2];
	for (uint32_t i = 0; i < view_count; i++) {
		if (i < gpu_count) {
			gpu_init(&gpus[i], instance);
		}
		view_init(&views[i], instance, &gpus[i % gpu_count]);
	}
	frames = (int)strtol(option_text("frames", "20"), NULL, 10);
	if (option("worker")) {
		play_through_worker();
	}
	for (int frame = 1; !option("worker") && frame <= frames; frame++) {
		show(frame);
	}
	steady_clock_release();
	if (option("burst")) {
		print_memory(&gpus[0]);
	}
	if (option("abandon")) {
		VK(DeviceWaitIdle, gpus[0].device);
		return 0;
	}
	for (uint32_t i = 0; i < view_count; i++) {
		view_finish(&views[i], instance);
	}
	for (uint32_t i = 0; i < gpu_count; i++) {
		gpu_finish(&gpus[i]);
	}
	vk.DestroyInstance(instance, NULL);
	return 0;
}
