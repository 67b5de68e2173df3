#ifndef GP_COUNTERS_VULKAN_VULKAN_H
#define GP_COUNTERS_VULKAN_VULKAN_H

/* Types and constants only: the shim does not link the loader. */
#define VK_NO_PROTOTYPES
#include <stdatomic.h>
#include <vulkan/vulkan_core.h>

#include "counters/gpu_time.h"

/* The device's functions that we call ourselves. */
#define GP_VK_FUNCTIONS(X) \
	X(AcquireProfilingLockKHR) \
	X(AllocateCommandBuffers) \
	X(AllocateMemory) \
	X(BeginCommandBuffer) \
	X(BindBufferMemory) \
	X(CmdBeginQuery) \
	X(CmdCopyBufferToImage) \
	X(CmdCopyQueryPoolResults) \
	X(CmdEndQuery) \
	X(CmdPipelineBarrier) \
	X(CmdResetQueryPool) \
	X(CmdSetEvent) \
	X(CmdWriteTimestamp) \
	X(CreateBuffer) \
	X(CreateCommandPool) \
	X(CreateEvent) \
	X(CreateFence) \
	X(CreateQueryPool) \
	X(CreateSemaphore) \
	X(DestroyBuffer) \
	X(DestroyCommandPool) \
	X(DestroyEvent) \
	X(DestroyFence) \
	X(DestroyQueryPool) \
	X(DestroySemaphore) \
	X(EndCommandBuffer) \
	X(FreeCommandBuffers) \
	X(FreeMemory) \
	X(GetBufferMemoryRequirements) \
	X(GetDeviceQueue) \
	X(GetDeviceQueue2) \
	X(GetEventStatus) \
	X(GetFenceStatus) \
	X(GetQueryPoolResults) \
	X(GetSwapchainImagesKHR) \
	X(MapMemory) \
	X(QueueSubmit) \
	X(QueueWaitIdle) \
	X(ReleaseProfilingLockKHR) \
	X(ResetEvent) \
	X(ResetFences) \
	X(WaitForFences)

#define GP_VK_DECLARE(name) PFN_vk##name name;

/* What one VkDevice is and can do. */
struct gp_vk {
	VkDevice handle;
	GP_VK_FUNCTIONS(GP_VK_DECLARE)
	/* NULL unless the GPU's clock can be read, and all queues share it. */
	PFN_vkGetCalibratedTimestampsEXT GetCalibratedTimestamps;
	struct gp_vk_monitor *monitor; /* NULL without hardware counters */

	VkPhysicalDeviceProperties properties;
	VkPhysicalDeviceMemoryProperties memory;
	uint32_t timestamp_bits; /* the fewest that a timed queue has */
	struct gp_gpu_info info;
	char vendor[16];
	char version[2 * VK_MAX_DRIVER_INFO_SIZE + 64];
	char pci_address[40];
};

static inline double gp_vk_ticks_to_ms(const struct gp_vk *vk, int64_t ticks) {
	return (double)ticks * vk->properties.limits.timestampPeriod /
		(double)GP_NS_PER_MS;
}

static inline double gp_vk_ms_between(
	const struct gp_vk *vk, uint64_t from, uint64_t to) {
	return gp_vk_ticks_to_ms(
		vk, gp_gpu_ticks_between(vk->timestamp_bits, from, to));
}

#define GP_VK_QUEUE_FENCES 64

/* One VkQueue. */
struct gp_vk_queue {
	struct gp_queue base;
	const struct gp_vk *vk;
	VkQueue handle;
	uint32_t family;
	bool runs_shaders; /* and is not only for copies or video */
	bool has_timestamps;
	/* Times the frames that this queue presents. Any thread may use it. */
	_Atomic(struct gp_vk_timer *) timer;

	struct gp_vk_fence {
		VkFence handle;
		atomic_bool placed;
		bool submitted;
	} fences[GP_VK_QUEUE_FENCES];
};

extern const struct gp_queue_impl gp_vk_queue_impl;

/* NULL for the queue of another API. */
const struct gp_vk_queue *gp_vk_from_queue(const struct gp_queue *queue);

/* Before the device is destroyed. */
void gp_vk_queue_finish(struct gp_vk_queue *queue);

#endif
