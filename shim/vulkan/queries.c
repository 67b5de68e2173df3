#include <stdlib.h>

#include "counters/util/log.h"
#include "shim/record/settings.h"
#include "shim/vulkan/device.h"
#include "shim/vulkan/queries.h"

#define EXTENSION VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME

static bool find_counters(struct gp_vk_monitor_choice *choice,
	const struct gp_vk_physical *physical) {
	__auto_type list = GP_VK_INSTANCE_FUNCTION(physical->instance,
		vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR);
	uint32_t count = 0;
	list(physical->handle, choice->family, &count, NULL, NULL);
	VkPerformanceCounterKHR *counters =
		calloc(count + 1, sizeof(*counters));
	VkPerformanceCounterDescriptionKHR *texts =
		calloc(count + 1, sizeof(*texts));
	bool found = counters && texts;
	for (uint32_t i = 0; found && i < count; i++) {
		counters[i].sType = VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_KHR;
		texts[i].sType =
			VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_DESCRIPTION_KHR;
	}
	if (found) {
		VkResult result = list(physical->handle, choice->family, &count,
			counters, texts);
		found = result == VK_SUCCESS &&
			gp_vk_monitor_choose(choice, counters, texts, count);
	}
	free(counters);
	free(texts);
	return found;
}

/* A game's frame cannot be played again for a second pass. */
static bool fits_one_pass(const struct gp_vk_monitor_choice *choice,
	const struct gp_vk_physical *physical) {
	__auto_type count_passes = GP_VK_INSTANCE_FUNCTION(physical->instance,
		vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR);
	VkQueryPoolPerformanceCreateInfoKHR request =
		gp_vk_monitor_request(choice);
	uint32_t passes = 0;
	count_passes(physical->handle, &request, &passes);
	return passes == 1;
}

static const char *find_obstacle(struct gp_vk_monitor_choice *choice,
	const struct gp_vk_physical *physical, const VkDeviceCreateInfo *info) {
	if (!gp_vk_physical_has(physical, EXTENSION)) {
		return "the driver lacks " EXTENSION
		       " (RADV has it on RDNA 2 only)";
	}
	if (!physical->instance->get_properties2) {
		return "the game uses plain Vulkan 1.0";
	}
	if (gp_vk_lists(info->ppEnabledExtensionNames,
		    info->enabledExtensionCount, EXTENSION) ||
		gp_vk_find_in_chain(info->pNext,
			VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR)) {
		return "the game uses them itself";
	}
	for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
		choice->family = info->pQueueCreateInfos[i].queueFamilyIndex;
		bool draws = physical->families[choice->family].queueFlags &
			VK_QUEUE_GRAPHICS_BIT;
		if (draws && find_counters(choice, physical) &&
			fits_one_pass(choice, physical)) {
			return NULL;
		}
	}
	return "gpuprof knows only RADV's, on a queue that draws";
}

bool gp_vk_queries_choose(struct gp_vk_monitor_choice *choice,
	const struct gp_vk_physical *physical, const VkDeviceCreateInfo *info) {
	if (!gp_settings_vulkan_counters()) {
		return false;
	}
	const char *obstacle = find_obstacle(choice, physical, info);
	if (obstacle) {
		gp_log("there are no hardware counters, since %s", obstacle);
	}
	return !obstacle;
}

void gp_vk_queries_before_work(struct gp_vk_commands *commands, bool encloses) {
	struct gp_vk_monitor *monitor = commands->device->vk.monitor;
	if (!monitor || commands->has_uncounted_work) {
		return;
	}
	bool counts = encloses && commands->takes_query;
	if (counts && !commands->query) {
		commands->query = gp_vk_query_create(monitor);
	}
	if (!counts || !commands->query) {
		gp_vk_queries_before_end(commands);
		commands->has_uncounted_work = true;
	} else if (!commands->has_query) {
		gp_vk_query_begin(commands->query, commands->handle);
		commands->has_query = true;
	}
}

void gp_vk_queries_before_end(struct gp_vk_commands *commands) {
	if (commands->has_query && !commands->has_uncounted_work) {
		gp_vk_query_end(commands->query, commands->handle);
	}
}
