/* A VkQueue as a queue. Each of its fences costs an empty submit. */
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "counters/vulkan/vulkan.h"

static struct gp_vk_queue *queue_of(struct gp_queue *base) {
	return GP_CONTAINER_OF(base, struct gp_vk_queue, base);
}

static struct gp_gpu_info describe(const struct gp_queue *base) {
	return gp_vk_from_queue(base)->vk->info;
}

static void wait_idle(struct gp_queue *base) {
	const struct gp_vk_queue *queue = queue_of(base);
	queue->vk->QueueWaitIdle(queue->handle);
}

/* One that was given up on may still be pending. */
static bool prepare_fence(const struct gp_vk *vk, struct gp_vk_fence *fence) {
	if (fence->placed) {
		return false;
	}
	if (!fence->handle) {
		VkFenceCreateInfo info = {
			.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
		VkFence made = VK_NULL_HANDLE;
		VkResult result =
			vk->CreateFence(vk->handle, &info, NULL, &made);
		fence->handle = result == VK_SUCCESS ? made : VK_NULL_HANDLE;
		return result == VK_SUCCESS;
	}
	if (fence->submitted &&
		vk->GetFenceStatus(vk->handle, fence->handle) != VK_SUCCESS) {
		return false;
	}
	return vk->ResetFences(vk->handle, 1, &fence->handle) == VK_SUCCESS;
}

/* A fence is its place in the queue's array, from 1. */
static uint64_t place_fence(struct gp_queue *base) {
	struct gp_vk_queue *queue = queue_of(base);
	for (size_t i = 0; i < GP_LENGTH(queue->fences); i++) {
		struct gp_vk_fence *fence = &queue->fences[i];
		bool ready = prepare_fence(queue->vk, fence);
		if (ready) {
			VkResult result = queue->vk->QueueSubmit(
				queue->handle, 0, NULL, fence->handle);
			fence->submitted = result == VK_SUCCESS;
			fence->placed = fence->submitted;
			return fence->submitted ? i + 1 : 0;
		}
	}
	return 0;
}

static enum gp_fence_result wait_fence(
	struct gp_queue *base, uint64_t fence, int64_t timeout_ns) {
	const struct gp_vk_queue *queue = queue_of(base);
	VkResult result = queue->vk->WaitForFences(queue->vk->handle, 1,
		&queue->fences[fence - 1].handle, VK_TRUE,
		(uint64_t)timeout_ns);
	if (result == VK_TIMEOUT) {
		return GP_FENCE_PENDING;
	}
	return result == VK_SUCCESS ? GP_FENCE_PASSED : GP_FENCE_LOST;
}

static void destroy_fence(struct gp_queue *base, uint64_t fence) {
	queue_of(base)->fences[fence - 1].placed = false;
}

const struct gp_queue_impl gp_vk_queue_impl = {
	.compiles_ahead = true,
	.describe = describe,
	.wait_idle = wait_idle,
	.place_fence = place_fence,
	.wait_fence = wait_fence,
	.destroy_fence = destroy_fence,
};

const struct gp_vk_queue *gp_vk_from_queue(const struct gp_queue *queue) {
	/* The base is its first member. */
	return queue && queue->impl == &gp_vk_queue_impl
		? (const struct gp_vk_queue *)queue
		: NULL;
}

void gp_vk_queue_finish(struct gp_vk_queue *queue) {
	const struct gp_vk *vk = queue->vk;
	int64_t timeout_ns = GP_NS_PER_S;
	for (size_t i = 0; i < GP_LENGTH(queue->fences); i++) {
		const struct gp_vk_fence *fence = &queue->fences[i];
		/* The game has waited for its own submits only. */
		enum gp_fence_result result = fence->submitted
			? wait_fence(&queue->base, i + 1, timeout_ns)
			: GP_FENCE_PASSED;
		if (result == GP_FENCE_PENDING) {
			timeout_ns = 0;
		} else if (fence->handle) {
			vk->DestroyFence(vk->handle, fence->handle, NULL);
		}
	}
}
