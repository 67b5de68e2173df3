/* A device's life: made with what we need, drained and freed. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "counters/util/clock.h"
#include "counters/util/log.h"
#include "shim/hooks/thread.h"
#include "shim/session/lifecycle.h"
#include "shim/vulkan/commands.h"
#include "shim/vulkan/describe.h"
#include "shim/vulkan/lifetime.h"
#include "shim/vulkan/queries.h"
#include "shim/vulkan/relay.h"
#include "shim/vulkan/swapchain.h"

#define CALIBRATION VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME
#define CALIBRATION_KHR "VK_KHR_calibrated_timestamps"
#define COUNTERS VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME

static struct registry {
	pthread_mutex_t lock;
	struct gp_vk_device *devices;
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool enables(const VkDeviceCreateInfo *info, const char *extension) {
	return gp_vk_lists(info->ppEnabledExtensionNames,
		info->enabledExtensionCount, extension);
}

static void choose_extensions(struct gp_vk_device *device,
	const struct gp_vk_physical *physical, const VkDeviceCreateInfo *info) {
	if (device->instance->get_properties2 && !enables(info, CALIBRATION) &&
		!enables(info, CALIBRATION_KHR) &&
		gp_vk_physical_has(physical, CALIBRATION)) {
		device->added_extensions[device->added_extension_count++] =
			CALIBRATION;
	}
}

static bool has_added(
	const struct gp_vk_device *device, const char *extension) {
	return gp_vk_lists(device->added_extensions,
		device->added_extension_count, extension);
}

bool gp_vk_device_hides(const struct gp_vk_device *device, const char *name) {
	return device && name &&
		((has_added(device, CALIBRATION) &&
			 strstr(name, "vkGetCalibratedTimestamps") == name) ||
			(has_added(device, COUNTERS) &&
				strstr(name, "ProfilingLock")));
}

static void start_monitor(
	struct gp_vk_device *device, struct gp_vk_monitor_choice choice) {
	device->monitored_family = choice.family;
	device->vk.monitor = gp_vk_monitor_create(&device->vk, choice);
	if (!device->vk.monitor) {
		gp_log("there are no hardware counters, since the driver gives no profiling lock "
		       "(close any other profiler)");
	}
}

static void load_functions(
	struct gp_vk_device *device, const VkDeviceCreateInfo *info) {
	struct gp_vk *vk = &device->vk;
	PFN_vkGetDeviceProcAddr get =
		GP_VK_INSTANCE_FUNCTION(device->instance, vkGetDeviceProcAddr);
#define LOAD(name) vk->name = (PFN_vk##name)get(vk->handle, "vk" #name);
	GP_VK_FUNCTIONS(LOAD)
#undef LOAD
	if (enables(info, CALIBRATION) || enables(info, CALIBRATION_KHR)) {
		vk->GetCalibratedTimestamps =
			(PFN_vkGetCalibratedTimestampsEXT)get(vk->handle,
				enables(info, CALIBRATION)
					? "vkGetCalibratedTimestampsEXT"
					: "vkGetCalibratedTimestampsKHR");
	}
}

static VkQueue get_queue(const struct gp_vk *vk,
	const VkDeviceQueueCreateInfo *info, uint32_t index) {
	VkDeviceQueueInfo2 wanted = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2,
		.flags = info->flags,
		.queueFamilyIndex = info->queueFamilyIndex,
		.queueIndex = index,
	};
	VkQueue handle = VK_NULL_HANDLE;
	if (info->flags == 0) {
		vk->GetDeviceQueue(
			vk->handle, info->queueFamilyIndex, index, &handle);
	} else if (vk->GetDeviceQueue2) {
		vk->GetDeviceQueue2(vk->handle, &wanted, &handle);
	}
	return handle;
}

static void add_queues(struct gp_vk_device *device,
	const VkDeviceQueueCreateInfo *info,
	const VkQueueFamilyProperties *family) {
	struct gp_vk *vk = &device->vk;
	bool runs_shaders = family->queueFlags &
		(VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
	/* A newer flag lets threads submit at once, in an unknown order. */
	bool ordered = info->flags <= VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT;
	uint32_t bits =
		runs_shaders && ordered ? family->timestampValidBits : 0;
	if (bits != 0 &&
		(vk->timestamp_bits == 0 || bits < vk->timestamp_bits)) {
		vk->timestamp_bits = bits;
	}
	for (uint32_t i = 0; i < info->queueCount; i++) {
		struct gp_vk_stream *stream =
			&device->streams[device->stream_count++];
		stream->device = device;
		stream->stream.queue = &stream->queue.base;
		stream->queue = (struct gp_vk_queue){
			.base.impl = &gp_vk_queue_impl,
			.vk = vk,
			.handle = get_queue(vk, info, i),
			.family = info->queueFamilyIndex,
			.runs_shaders = runs_shaders,
			.has_timestamps = bits != 0,
		};
	}
}

/* Each of several GPUs behind one device has a clock of its own. */
static bool is_group(const VkDeviceCreateInfo *info) {
	const VkDeviceGroupDeviceCreateInfo *group = gp_vk_find_in_chain(
		info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
	return group && group->physicalDeviceCount > 1;
}

static void forget(struct gp_vk_device *device) {
	for (size_t i = 0; i < device->stream_count; i++) {
		gp_vk_handles_remove(&gp_vk_dispatchable,
			(uintptr_t)device->streams[i].queue.handle);
	}
	gp_vk_handles_remove(&gp_vk_dispatchable, (uintptr_t)device->vk.handle);
	free(device->streams);
	free(device);
}

static bool follow(struct gp_vk_device *device,
	const struct gp_vk_physical *physical, const VkDeviceCreateInfo *info) {
	const VkDeviceQueueCreateInfo *queues = info->pQueueCreateInfos;
	size_t count = 0;
	for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
		count += queues[i].queueCount;
	}
	device->streams = calloc(count + 1, sizeof(*device->streams));
	if (!device->streams) {
		return false;
	}
	load_functions(device, info);
	for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
		add_queues(device, &queues[i],
			&physical->families[queues[i].queueFamilyIndex]);
	}
	if (is_group(info)) {
		device->vk.timestamp_bits = 0;
	}
	uint32_t period = gp_settings_passes();
	device->has_passes = device->vk.timestamp_bits != 0 &&
		gp_passes_are_on(period, &device->vk.info.driver);
	device->passes_due = period != GP_PASSES_UNASKED;
	gp_vk_pass_supply_init(&device->pass_supply, &device->vk);
	bool added = gp_vk_handles_add(
		&gp_vk_dispatchable, (uintptr_t)device->vk.handle, device);
	for (size_t i = 0; added && i < count; i++) {
		struct gp_vk_stream *stream = &device->streams[i];
		added = stream->queue.handle &&
			gp_vk_handles_add(&gp_vk_dispatchable,
				(uintptr_t)stream->queue.handle, stream);
	}
	if (added) {
		pthread_mutex_lock(&registry.lock);
		LL_PREPEND(registry.devices, device);
		pthread_mutex_unlock(&registry.lock);
	}
	return added;
}

VkResult gp_vk_device_create(PFN_vkCreateDevice create,
	VkPhysicalDevice physical_handle, const VkDeviceCreateInfo *info,
	const VkAllocationCallbacks *allocator, VkDevice *handle) {
	int saved_errno = errno;
	const struct gp_vk_instance *instance =
		gp_vk_instance_of(physical_handle);
	struct gp_vk_physical physical = {0};
	struct gp_vk_device *device = calloc(1, sizeof(*device));
	const char **extensions =
		calloc(info->enabledExtensionCount + GP_VK_MAX_ADDED_EXTENSIONS,
			sizeof(*extensions));
	bool followed = instance && device && extensions &&
		gp_vk_physical_init(&physical, instance, physical_handle);

	/* The game's own structures may be read-only. */
	VkDeviceCreateInfo ours = *info;
	struct gp_vk_monitor_choice choice = {0};
	bool monitors = followed && !is_group(info) &&
		gp_vk_queries_choose(&choice, &physical, info);
	VkPhysicalDevicePerformanceQueryFeaturesKHR queries = {
		.sType =
			VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR,
		.performanceCounterQueryPools = VK_TRUE,
	};
	if (monitors) {
		/* This link is not const, though the driver only reads it. */
		memcpy(&queries.pNext, &info->pNext, sizeof(queries.pNext));
		ours.pNext = &queries;
		device->added_extensions[device->added_extension_count++] =
			COUNTERS;
	}
	if (followed) {
		device->instance = instance;
		device->creator = gp_vk_calling_thread();
		device->physical = physical_handle;
		gp_vk_describe(&device->vk, &physical);
		choose_extensions(device, &physical, info);
		gp_vk_overlay_note_features(device, info);
		for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
			extensions[i] = info->ppEnabledExtensionNames[i];
		}
		for (uint32_t i = 0; i < device->added_extension_count; i++) {
			extensions[ours.enabledExtensionCount++] =
				device->added_extensions[i];
		}
		ours.ppEnabledExtensionNames = extensions;
	}
	errno = saved_errno;
	VkResult result = create(physical_handle, &ours, allocator, handle);
	saved_errno = errno;

	followed = followed && result == VK_SUCCESS;
	if (followed) {
		device->vk.handle = *handle;
		followed = follow(device, &physical, &ours);
	}
	if (followed && monitors) {
		start_monitor(device, choice);
	}
	if (device && !followed) {
		forget(device);
	}
	gp_vk_physical_finish(&physical);
	free(extensions);
	errno = saved_errno;
	return result;
}

static void drain_device(struct gp_vk_device *device, int64_t deadline_ns) {
	for (size_t i = 0; i < device->stream_count; i++) {
		struct gp_vk_stream *stream = &device->streams[i];
		bool in_use = atomic_flag_test_and_set(&stream->in_use);
		if (!in_use) {
			gp_stream_drain(&stream->stream, deadline_ns);
			atomic_flag_clear(&stream->in_use);
		}
	}
}

void gp_vk_device_destroy(struct gp_vk_device *device) {
	int saved_errno = errno;
	pthread_mutex_lock(&registry.lock);
	LL_DELETE(registry.devices, device);
	pthread_mutex_unlock(&registry.lock);
	drain_device(device, gp_now_ns() + GP_DRAIN_NS);
	gp_vk_swapchains_finish(device);
	for (size_t i = 0; i < device->stream_count; i++) {
		gp_stream_close(&device->streams[i].stream);
		gp_vk_queue_finish(&device->streams[i].queue);
	}
	gp_vk_pools_finish(device);
	gp_vk_monitor_destroy(device->vk.monitor);
	gp_vk_pass_supply_finish(&device->pass_supply);
	gp_vk_handles_free_all(&device->images);
	gp_vk_handles_free_all(&device->views);
	gp_vk_handles_free_all(&device->framebuffers);
	gp_vk_handles_free_all(&device->render_passes);
	forget(device);
	errno = saved_errno;
}

static void drain_at_end(bool of_process) {
	/* A thread that exits in a hook may hold the driver's locks. */
	if (!of_process || gp_this_thread.in_hook) {
		return;
	}
	int64_t deadline_ns = gp_now_ns() + GP_DRAIN_NS;
	pthread_mutex_lock(&registry.lock);
	for (struct gp_vk_device *device = registry.devices; device;
		device = device->next) {
		/* A game may unload the loader and leave its device behind. */
		if (gp_elf_place_of((uintptr_t)device->vk.GetEventStatus) !=
			GP_ELF_UNLOADED) {
			drain_device(device, deadline_ns);
		}
	}
	pthread_mutex_unlock(&registry.lock);
}

static void abandon_devices(void) {
	if (registry.devices) {
		memset(&gp_vk_dispatchable, 0, sizeof(gp_vk_dispatchable));
	}
	registry = (struct registry){.lock = PTHREAD_MUTEX_INITIALIZER};
}

const struct gp_front_end gp_vulkan_front_end = {
	.drain = drain_at_end,
	.abandon = abandon_devices,
};
