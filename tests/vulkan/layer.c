/*
 * A layer for one device, which plays what no driver here does. LAYER_ACTS is:
 *
 *   lost     the device is lost at its tenth submit, and ran the others at once
 *   overlap  of each two batches, the first runs from tick 30,000 to 80,000
 *            and the second from 0 to 50,000
 *   polls    each poll of a query is reported
 *   cuts     each render pass object that follows a timestamp is reported
 *   slow     a pipeline takes 5 ms to make, and its handle is printed
 *   mali     the GPU is a Mali
 *
 * With LAYER_FORMAT, a window offers only the format of that number.
 *
 * It always reports a timestamp within a suspended pass, as validation does
 * not.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vk_layer.h>

#define EXPORT __attribute__((visibility("default")))
#define NEXT(name) ((PFN_vk##name)next_of_device(the_device, "vk" #name))

static PFN_vkGetInstanceProcAddr next_of_instance;
static PFN_vkGetDeviceProcAddr next_of_device;
static PFN_vkGetPhysicalDeviceProperties next_get_properties;
static PFN_vkGetPhysicalDeviceSurfaceFormatsKHR next_get_formats;
static VkInstance the_instance;
static VkDevice the_device;
static int submits, reads;
static bool is_suspended;
static VkCommandBuffer stamped;

static bool acts(const char *what) {
	const char *wanted = getenv("LAYER_ACTS");
	return wanted && strcmp(wanted, what) == 0;
}

static bool is_lost(void) {
	return acts("lost") && submits >= 10;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
	const VkAllocationCallbacks *allocator, VkInstance *instance) {
	VkLayerInstanceCreateInfo *link = (void *)info->pNext;
	while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
		link->function != VK_LAYER_LINK_INFO) {
		link = (void *)link->pNext;
	}
	next_of_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
	link->u.pLayerInfo = link->u.pLayerInfo->pNext;
	VkResult result = ((PFN_vkCreateInstance)next_of_instance(
		NULL, "vkCreateInstance"))(info, allocator, instance);
	the_instance = *instance;
	next_get_properties =
		(PFN_vkGetPhysicalDeviceProperties)next_of_instance(
			the_instance, "vkGetPhysicalDeviceProperties");
	next_get_formats =
		(PFN_vkGetPhysicalDeviceSurfaceFormatsKHR)next_of_instance(
			the_instance, "vkGetPhysicalDeviceSurfaceFormatsKHR");
	return result;
}

static VkResult create_device(VkPhysicalDevice physical,
	const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator,
	VkDevice *device) {
	VkLayerDeviceCreateInfo *link = (void *)info->pNext;
	while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO ||
		link->function != VK_LAYER_LINK_INFO) {
		link = (void *)link->pNext;
	}
	next_of_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
	link->u.pLayerInfo = link->u.pLayerInfo->pNext;
	VkResult result = ((PFN_vkCreateDevice)next_of_instance(the_instance,
		"vkCreateDevice"))(physical, info, allocator, device);
	the_device = *device;
	return result;
}

static void get_properties(
	VkPhysicalDevice physical, VkPhysicalDeviceProperties *properties) {
	next_get_properties(physical, properties);
	if (acts("mali")) {
		snprintf(properties->deviceName, sizeof(properties->deviceName),
			"Mali-G610");
	}
}

static VkResult get_formats(VkPhysicalDevice physical, VkSurfaceKHR surface,
	uint32_t *count, VkSurfaceFormatKHR *formats) {
	VkResult result = next_get_formats(physical, surface, count, formats);
	const char *only = getenv("LAYER_FORMAT");
	for (uint32_t i = 0; only && formats && i < *count; i++) {
		formats[i].format = (VkFormat)strtol(only, NULL, 10);
	}
	return result;
}

static VkResult submit(VkQueue queue, uint32_t count,
	const VkSubmitInfo *batches, VkFence fence) {
	submits++;
	if (is_lost()) {
		return VK_ERROR_DEVICE_LOST;
	}
	VkResult result = NEXT(QueueSubmit)(queue, count, batches, fence);
	if (acts("lost")) {
		NEXT(QueueWaitIdle)(queue);
	}
	return result;
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache,
	uint32_t count, const VkGraphicsPipelineCreateInfo *infos,
	const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
	VkResult result = NEXT(CreateGraphicsPipelines)(
		device, cache, count, infos, allocator, pipelines);
	if (acts("slow")) {
		usleep(5000);
		printf("%" PRIu64 "\n", (uint64_t)pipelines[0]);
	}
	return result;
}

static VkResult get_results(VkDevice device, VkQueryPool pool, uint32_t first,
	uint32_t count, size_t size, void *data, VkDeviceSize stride,
	VkQueryResultFlags flags) {
	if (acts("polls")) {
		puts("a poll");
	}
	VkResult result = is_lost()
		? VK_ERROR_DEVICE_LOST
		: NEXT(GetQueryPoolResults)(device, pool, first, count, size,
			  data, stride, flags);
	if (result == VK_SUCCESS && acts("overlap")) {
		uint64_t *ticks = data;
		ticks[0] =
			reads / 2 * 1000000ULL + (reads % 2 == 0 ? 30000 : 0);
		ticks[1] = ticks[0] + 50000;
		reads++;
	}
	return result;
}

static void begin_rendering(
	VkCommandBuffer buffer, const VkRenderingInfo *info) {
	is_suspended = info->flags & VK_RENDERING_SUSPENDING_BIT;
	NEXT(CmdBeginRendering)(buffer, info);
}

static void begin_render_pass(VkCommandBuffer buffer,
	const VkRenderPassBeginInfo *info, VkSubpassContents contents) {
	if (acts("cuts") && buffer == stamped) {
		puts("a cut");
	}
	stamped = VK_NULL_HANDLE;
	NEXT(CmdBeginRenderPass)(buffer, info, contents);
}

static void write_timestamp(VkCommandBuffer buffer,
	VkPipelineStageFlagBits stage, VkQueryPool pool, uint32_t query) {
	if (is_suspended) {
		puts("a timestamp within a suspended pass");
	}
	stamped = buffer;
	NEXT(CmdWriteTimestamp)(buffer, stage, pool, query);
}

static PFN_vkVoidFunction find_own(const char *name) {
	const struct {
		const char *name;
		PFN_vkVoidFunction function;
	} own[] = {
		{"vkCmdBeginRenderPass", (PFN_vkVoidFunction)begin_render_pass},
		{"vkCmdBeginRendering", (PFN_vkVoidFunction)begin_rendering},
		{"vkCmdWriteTimestamp", (PFN_vkVoidFunction)write_timestamp},
		{"vkCreateDevice", (PFN_vkVoidFunction)create_device},
		{"vkCreateGraphicsPipelines",
			(PFN_vkVoidFunction)create_pipelines},
		{"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
		{"vkGetDeviceProcAddr",
			(PFN_vkVoidFunction)vkGetDeviceProcAddr},
		{"vkGetPhysicalDeviceProperties",
			(PFN_vkVoidFunction)get_properties},
		{"vkGetPhysicalDeviceSurfaceFormatsKHR",
			(PFN_vkVoidFunction)get_formats},
		{"vkGetQueryPoolResults", (PFN_vkVoidFunction)get_results},
		{"vkQueueSubmit", (PFN_vkVoidFunction)submit},
	};
	for (size_t i = 0; i < sizeof(own) / sizeof(own[0]); i++) {
		if (strcmp(own[i].name, name) == 0) {
			return own[i].function;
		}
	}
	return NULL;
}

/* Exported under the loader's own names, as older layers do. */
EXPORT PFN_vkVoidFunction vkGetInstanceProcAddr(
	VkInstance instance, const char *pName) {
	return find_own(pName) ?: next_of_instance(instance, pName);
}

EXPORT PFN_vkVoidFunction vkGetDeviceProcAddr(
	VkDevice device, const char *pName) {
	return find_own(pName) ?: next_of_device(device, pName);
}
