#ifndef TESTS_VULKAN_KIT_H
#define TESTS_VULKAN_KIT_H

/* What Vulkan test games share. Any failure ends the game with status 1. */

#define VK_USE_PLATFORM_XLIB_KHR
#include <stdbool.h>
#include <vulkan/vulkan.h>

#define KIT_INSTANCE_FUNCTIONS(X) \
	X(CreateDevice) \
	X(CreateXlibSurfaceKHR) \
	X(DestroyInstance) \
	X(DestroySurfaceKHR) \
	X(EnumeratePhysicalDevices) \
	X(GetDeviceProcAddr) \
	X(GetPhysicalDeviceMemoryProperties2) \
	X(GetPhysicalDeviceQueueFamilyProperties) \
	X(GetPhysicalDeviceSurfaceCapabilitiesKHR) \
	X(GetPhysicalDeviceSurfaceFormatsKHR)

#define KIT_DEVICE_FUNCTIONS(X) \
	X(AcquireNextImageKHR) \
	X(AllocateCommandBuffers) \
	X(AllocateMemory) \
	X(BeginCommandBuffer) \
	X(BindBufferMemory) \
	X(BindImageMemory) \
	X(CmdBeginQuery) \
	X(CmdBeginRenderPass) \
	X(CmdBeginRendering) \
	X(CmdBindPipeline) \
	X(CmdCopyBuffer) \
	X(CmdCopyBufferToImage) \
	X(CmdDraw) \
	X(CmdEndQuery) \
	X(CmdEndRenderPass) \
	X(CmdEndRendering) \
	X(CmdExecuteCommands) \
	X(CmdPipelineBarrier) \
	X(CmdResetQueryPool) \
	X(CreateBuffer) \
	X(CreateCommandPool) \
	X(CreateFence) \
	X(CreateFramebuffer) \
	X(CreateGraphicsPipelines) \
	X(CreateImage) \
	X(CreateImageView) \
	X(CreatePipelineLayout) \
	X(CreateQueryPool) \
	X(CreateRenderPass) \
	X(CreateSemaphore) \
	X(CreateShaderModule) \
	X(CreateSwapchainKHR) \
	X(DestroyBuffer) \
	X(DestroyCommandPool) \
	X(DestroyDevice) \
	X(DestroyFence) \
	X(DestroyFramebuffer) \
	X(DestroyImage) \
	X(DestroyImageView) \
	X(DestroyPipeline) \
	X(DestroyPipelineLayout) \
	X(DestroyQueryPool) \
	X(DestroyRenderPass) \
	X(DestroySemaphore) \
	X(DestroyShaderModule) \
	X(DestroySwapchainKHR) \
	X(DeviceWaitIdle) \
	X(EndCommandBuffer) \
	X(FreeCommandBuffers) \
	X(FreeMemory) \
	X(GetBufferMemoryRequirements) \
	X(GetDeviceQueue) \
	X(GetImageMemoryRequirements) \
	X(GetQueryPoolResults) \
	X(GetSwapchainImagesKHR) \
	X(QueuePresentKHR) \
	X(QueueSubmit) \
	X(QueueSubmit2) \
	X(QueueWaitIdle) \
	X(ResetFences) \
	X(SignalSemaphore) \
	X(WaitForFences)

#define KIT_DECLARE(name) PFN_vk##name name;

struct kit_functions {
	KIT_INSTANCE_FUNCTIONS(KIT_DECLARE)
	KIT_DECLARE(CreateInstance)
	KIT_DEVICE_FUNCTIONS(KIT_DECLARE)
};

extern struct kit_functions vk;

/* The program's arguments: words, and NAME=VALUE. */
void kit_read_options(int count, char **words);
bool option(const char *name);
const char *option_text(const char *name, const char *otherwise);
long option_number(const char *name, long otherwise);

void check(VkResult result, const char *call);
#define VK(name, ...) check(vk.name(__VA_ARGS__), #name)

/* A copy that cannot be written to. It lasts for 16 more calls. */
const void *read_only(const void *data, size_t size);
#define READ_ONLY(value) read_only(&(value), sizeof(value))

/* The options `format` and `space` give a window others, by their numbers. */
#define KIT_FORMAT ((VkFormat)option_number("format", VK_FORMAT_B8G8R8A8_UNORM))
#define KIT_MAX_IMAGES 8

struct gpu {
	VkPhysicalDevice physical;
	VkDevice device;
	VkQueue queue;
	VkQueue compute_queue; /* with the option `compute` */
	uint32_t compute_family;
	VkCommandPool pool;
	VkRenderPass
		pass; /* it clears an image, and leaves it for presenting */
	VkPipelineLayout layout;
};

struct window {
	VkSurfaceKHR surface;
	VkSwapchainKHR swapchain;
	VkExtent2D extent;
	uint32_t image_count;
	struct window_image {
		VkImageView view;
		VkFramebuffer framebuffer;
		VkSemaphore drawn;
	} images[KIT_MAX_IMAGES];
};

struct texture {
	VkImage image;
	VkDeviceMemory memory;
	VkImageView view;
};

struct buffer {
	VkBuffer handle;
	VkDeviceMemory memory;
};

/*
 * `route` says how functions are found: `dlsym`, `instance`, `device` or, in a
 * game that links the loader, `linked`. `engine` is the name that it gives.
 */
VkInstance instance_create(void);

void gpu_init(struct gpu *gpu, VkInstance instance);
void gpu_finish(struct gpu *gpu);

/* 320 by 240, side by side under X or, with the option `headless`, nowhere. */
void window_init(
	struct window *window, VkInstance instance, const struct gpu *gpu);
void window_recreate_swapchain(struct window *window, const struct gpu *gpu);
void window_finish(
	struct window *window, VkInstance instance, const struct gpu *gpu);

/* It draws a triangle. With no `pass`, it is for dynamic rendering. */
VkPipeline pipeline_create(const struct gpu *gpu, VkRenderPass pass);
VkCommandBuffer commands_create(
	const struct gpu *gpu, VkCommandPool pool, VkCommandBufferLevel level);
VkSemaphore semaphore_create(const struct gpu *gpu, VkSemaphoreType type);

void label_begin(VkCommandBuffer commands, const char *text);
void label_end(VkCommandBuffer commands);

struct texture texture_create(const struct gpu *gpu, VkFormat format,
	uint32_t width, uint32_t height);
void texture_destroy(const struct gpu *gpu, struct texture texture);
struct buffer buffer_create(const struct gpu *gpu, VkDeviceSize size);
void buffer_destroy(const struct gpu *gpu, struct buffer buffer);

#endif
