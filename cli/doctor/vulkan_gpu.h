#ifndef GP_CLI_DOCTOR_VULKAN_GPU_H
#define GP_CLI_DOCTOR_VULKAN_GPU_H

#include "counters/source.h"
#include "counters/vulkan/vulkan.h"

#define GP_VULKAN_GPU_FUNCTIONS(X) \
	GP_VK_FUNCTIONS(X) \
	X(AcquireNextImageKHR) \
	X(BindImageMemory) \
	X(CmdBeginRenderPass) \
	X(CmdBindPipeline) \
	X(CmdBlitImage) \
	X(CmdCopyBuffer) \
	X(CmdDraw) \
	X(CmdEndRenderPass) \
	X(CreateDevice) \
	X(CreateFramebuffer) \
	X(CreateGraphicsPipelines) \
	X(CreateImage) \
	X(CreatePipelineLayout) \
	X(CreateRenderPass) \
	X(CreateShaderModule) \
	X(CreateSwapchainKHR) \
	X(EnumeratePhysicalDevices) \
	X(GetImageMemoryRequirements) \
	X(GetPhysicalDeviceMemoryProperties) \
	X(GetPhysicalDeviceProperties2) \
	X(GetPhysicalDeviceQueueFamilyProperties) \
	X(GetPhysicalDeviceSurfaceCapabilitiesKHR) \
	X(GetPhysicalDeviceSurfaceFormatsKHR) \
	X(GetPhysicalDeviceSurfacePresentModesKHR) \
	X(GetPhysicalDeviceSurfaceSupportKHR) \
	X(QueuePresentKHR)

#define GP_VULKAN_MAX_IMAGES 16

/* A device with a swapchain that nobody sees. It lasts until the exit. */
struct gp_vulkan_gpu {
	GP_VULKAN_GPU_FUNCTIONS(GP_VK_DECLARE)
	VkInstance instance;
	VkSurfaceKHR surface;
	VkPhysicalDevice physical;
	uint32_t family;
	VkDevice device;
	VkQueue queue;
	VkSwapchainKHR swapchain;
	uint32_t image_count;
	VkImage images[GP_VULKAN_MAX_IMAGES];
};

/* `node_minor` is that of the GPU's DRM node, or negative for the first GPU. */
bool gp_vulkan_gpu_open(
	struct gp_vulkan_gpu *gpu, long node_minor, struct gp_status *why);

#endif
