#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/array.h"
#include "shim/hooks/lookup.h"
#include "shim/session/session.h"
#include "shim/vulkan/instance.h"

/* Libraries that give a game another API, by the engine that they name. */
static const struct engine {
	char name[12];
	bool gives_gl; /* whose hooks see the same frames */
} engines[] = {
	{.name = "mesa zink", .gives_gl = true},
	{.name = "ANGLE", .gives_gl = true},
	{.name = "DXVK"},
	{.name = "vkd3d"},
};

static const struct engine *find_engine(const VkApplicationInfo *application) {
	const char *name = application ? application->pEngineName : NULL;
	for (size_t i = 0; name && i < GP_LENGTH(engines); i++) {
		if (strcmp(name, engines[i].name) == 0) {
			return &engines[i];
		}
	}
	return NULL;
}

/* An instance and its physical devices begin with the same pointer. */
static uintptr_t dispatch_key(const void *handle) {
	return *(const uintptr_t *)handle;
}

bool gp_vk_lists(const char *const *names, uint32_t count, const char *name) {
	for (uint32_t i = 0; i < count; i++) {
		if (strcmp(names[i], name) == 0) {
			return true;
		}
	}
	return false;
}

static void follow(
	VkInstance handle, const VkInstanceCreateInfo *info, uintptr_t origin) {
	const VkApplicationInfo *application = info->pApplicationInfo;
	const struct engine *engine = find_engine(application);
	if (engine && engine->gives_gl) {
		return;
	}
	gp_function getter =
		gp_elf_find_in_dependencies("vkGetInstanceProcAddr", origin);
	struct gp_vk_instance *instance =
		getter ? malloc(sizeof(*instance)) : NULL;
	if (!instance) {
		return;
	}
	*instance = (struct gp_vk_instance){
		.handle = handle,
		.api_version = application ? application->apiVersion : 0,
		.get_proc_address = (PFN_vkGetInstanceProcAddr)getter,
		.translator = engine ? engine->name : NULL,
		.translator_version = engine ? application->engineVersion : 0,
	};
	if (gp_vk_lists(info->ppEnabledExtensionNames,
		    info->enabledExtensionCount,
		    VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME)) {
		instance->get_properties2 = GP_VK_INSTANCE_FUNCTION(
			instance, vkGetPhysicalDeviceProperties2KHR);
	} else if (instance->api_version >= VK_API_VERSION_1_1) {
		instance->get_properties2 = GP_VK_INSTANCE_FUNCTION(
			instance, vkGetPhysicalDeviceProperties2);
	}
	bool added = gp_vk_handles_add(
		&gp_vk_dispatchable, (uintptr_t)handle, instance);
	if (added) {
		gp_vk_handles_add(
			&gp_vk_dispatchable, dispatch_key(handle), instance);
	} else {
		free(instance);
	}
}

void gp_vk_instance_created(
	VkInstance handle, const VkInstanceCreateInfo *info, uintptr_t origin) {
	int saved_errno = errno;
	if (gp_session_is_wanted()) {
		follow(handle, info, origin);
	}
	errno = saved_errno;
}

void gp_vk_instance_destroyed(VkInstance handle) {
	struct gp_vk_instance *instance =
		gp_vk_handles_remove(&gp_vk_dispatchable, (uintptr_t)handle);
	if (instance) {
		gp_vk_handles_remove(&gp_vk_dispatchable, dispatch_key(handle));
		free(instance);
	}
}

const struct gp_vk_instance *gp_vk_instance_of(VkPhysicalDevice device) {
	return gp_vk_handles_find(&gp_vk_dispatchable, dispatch_key(device));
}

gp_function gp_vk_proc_address(const char *name, gp_function real,
	const struct gp_route *getter, bool followed) {
	gp_lookup_restore_variables();
	size_t hook = real && name ? gp_hook_by_name(name) : gp_hook_count;
	if (hook == gp_hook_count) {
		return real;
	}
	/* The loader names its own exports, and ours have taken their place. */
	if (real == gp_hook_entry(hook, 0)) {
		int saved_errno = errno;
		gp_function own =
			gp_elf_find_in_dependencies(name, getter->origin);
		real = own ? own : real;
		errno = saved_errno;
	}
	/* A driver is unloaded with its instance, which frees the route. */
	return followed ? gp_route_bind(hook, real, (uintptr_t)real) : real;
}
