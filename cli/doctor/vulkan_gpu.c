#include <X11/Xlib.h>
#include <dlfcn.h>
#include <string.h>

#include "cli/doctor/vulkan_gpu.h"
#include "counters/util/array.h"

/* It needs the types above. */
#include <vulkan/vulkan_xlib.h>

#define SIDE 64
#define MAX_LISTED 32

#define FIND(library, name) ((__typeof__(&(name)))dlsym(library, #name))
#define LOOK_UP(name) ((PFN_##name)get(gpu->instance, #name))

/* A window comes first, as that is what games present to. */
enum {
	SURFACE_X11,
	SURFACE_HEADLESS,
	SURFACE_KINDS
};

static const char *const surface_extensions[SURFACE_KINDS] = {
	[SURFACE_X11] = VK_KHR_XLIB_SURFACE_EXTENSION_NAME,
	[SURFACE_HEADLESS] = VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME,
};

static bool has_extension(PFN_vkGetInstanceProcAddr get, const char *name) {
	PFN_vkEnumerateInstanceExtensionProperties list =
		(PFN_vkEnumerateInstanceExtensionProperties)get(
			NULL, "vkEnumerateInstanceExtensionProperties");
	VkExtensionProperties extensions[4 * MAX_LISTED];
	uint32_t count = GP_LENGTH(extensions);
	VkResult result = list(NULL, &count, extensions);
	for (uint32_t i = 0; result >= 0 && i < count; i++) {
		if (strcmp(extensions[i].extensionName, name) == 0) {
			return true;
		}
	}
	return false;
}

static VkResult create_instance(struct gp_vulkan_gpu *gpu,
	PFN_vkGetInstanceProcAddr get, bool offered[SURFACE_KINDS]) {
	const char *extensions[1 + SURFACE_KINDS] = {
		VK_KHR_SURFACE_EXTENSION_NAME};
	uint32_t count = 1;
	for (size_t i = 0; i < SURFACE_KINDS; i++) {
		offered[i] = has_extension(get, surface_extensions[i]);
		if (offered[i]) {
			extensions[count++] = surface_extensions[i];
		}
	}
	VkApplicationInfo application = {
		.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
		.apiVersion = VK_API_VERSION_1_1,
	};
	VkInstanceCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
		.pApplicationInfo = &application,
		.enabledExtensionCount = count > 1 ? count : 0,
		.ppEnabledExtensionNames = extensions,
	};
	PFN_vkCreateInstance create =
		(PFN_vkCreateInstance)get(NULL, "vkCreateInstance");
	return create(&info, NULL, &gpu->instance);
}

/* These give VK_NULL_HANDLE on failure. */
static VkSurfaceKHR open_headless(
	const struct gp_vulkan_gpu *gpu, PFN_vkGetInstanceProcAddr get) {
	VkHeadlessSurfaceCreateInfoEXT info = {
		.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
	VkSurfaceKHR surface = VK_NULL_HANDLE;
	VkResult result = LOOK_UP(vkCreateHeadlessSurfaceEXT)(
		gpu->instance, &info, NULL, &surface);
	return result == VK_SUCCESS ? surface : VK_NULL_HANDLE;
}

static VkSurfaceKHR open_x11(
	const struct gp_vulkan_gpu *gpu, PFN_vkGetInstanceProcAddr get) {
	void *xlib = dlopen("libX11.so.6", RTLD_NOW);
	Display *display = xlib ? FIND(xlib, XOpenDisplay)(NULL) : NULL;
	if (!display) {
		return VK_NULL_HANDLE;
	}
	VkXlibSurfaceCreateInfoKHR info = {
		.sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
		.dpy = display,
		.window = FIND(xlib, XCreateSimpleWindow)(display,
			DefaultRootWindow(display), 0, 0, SIDE, SIDE, 0, 0, 0),
	};
	FIND(xlib, XSync)(display, False);
	VkSurfaceKHR surface = VK_NULL_HANDLE;
	VkResult result = LOOK_UP(vkCreateXlibSurfaceKHR)(
		gpu->instance, &info, NULL, &surface);
	return result == VK_SUCCESS ? surface : VK_NULL_HANDLE;
}

/* Takes the device, if one of its queues can draw to one of the surfaces. */
static bool take_device(struct gp_vulkan_gpu *gpu, VkPhysicalDevice physical,
	const VkSurfaceKHR surfaces[SURFACE_KINDS]) {
	VkQueueFamilyProperties families[MAX_LISTED];
	uint32_t count = MAX_LISTED;
	gpu->GetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
	for (size_t kind = 0; kind < SURFACE_KINDS; kind++) {
		for (uint32_t i = 0; surfaces[kind] && i < count; i++) {
			VkBool32 presents = VK_FALSE;
			gpu->GetPhysicalDeviceSurfaceSupportKHR(
				physical, i, surfaces[kind], &presents);
			if (presents &&
				families[i].queueFlags &
					VK_QUEUE_GRAPHICS_BIT) {
				gpu->physical = physical;
				gpu->surface = surfaces[kind];
				gpu->family = i;
				return true;
			}
		}
	}
	return false;
}

/* A software renderer serves only where there is no GPU. */
static bool choose_device(struct gp_vulkan_gpu *gpu, long node_minor,
	const VkSurfaceKHR surfaces[SURFACE_KINDS], struct gp_status *why) {
	VkPhysicalDevice devices[MAX_LISTED];
	uint32_t count = MAX_LISTED;
	VkResult result =
		gpu->EnumeratePhysicalDevices(gpu->instance, &count, devices);
	gp_status_set(why, "no Vulkan driver finds %s",
		node_minor < 0 ? "a device" : "that device");
	bool found = false;
	for (int software = 0; software <= 1 && !found; software++) {
		for (uint32_t i = 0; result >= 0 && i < count; i++) {
			VkPhysicalDeviceDrmPropertiesEXT drm = {
				.sType =
					VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRM_PROPERTIES_EXT};
			VkPhysicalDeviceProperties2 about = {
				.sType =
					VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
				.pNext = node_minor < 0 ? NULL : &drm,
			};
			gpu->GetPhysicalDeviceProperties2(devices[i], &about);
			bool is_software = about.properties.deviceType ==
				VK_PHYSICAL_DEVICE_TYPE_CPU;
			bool wanted = node_minor < 0 ||
				(drm.hasRender &&
					drm.renderMinor == node_minor) ||
				(drm.hasPrimary &&
					drm.primaryMinor == node_minor);
			if (!wanted || is_software != software) {
				continue;
			}
			if (take_device(gpu, devices[i], surfaces)) {
				return true;
			}
			found = true;
			gp_status_set(why,
				"Vulkan cannot present on %s: its driver has no VK_EXT_headless_surface, and %s",
				about.properties.deviceName,
				surfaces[SURFACE_X11]
					? "cannot use this X display (run doctor on the GPU's own desktop)"
					: "there is no X display (run doctor on a desktop, or under xvfb-run)");
		}
	}
	return false;
}

static VkResult create_device(struct gp_vulkan_gpu *gpu) {
	VkDeviceQueueCreateInfo queue = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
		.queueFamilyIndex = gpu->family,
		.queueCount = 1,
		.pQueuePriorities = &(float){1},
	};
	const char *extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
	VkDeviceCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
		.queueCreateInfoCount = 1,
		.pQueueCreateInfos = &queue,
		.enabledExtensionCount = 1,
		.ppEnabledExtensionNames = &extension,
	};
	return gpu->CreateDevice(gpu->physical, &info, NULL, &gpu->device);
}

/* A hidden window may wait a second for each refresh. */
static VkPresentModeKHR choose_mode(const struct gp_vulkan_gpu *gpu) {
	VkPresentModeKHR modes[MAX_LISTED];
	uint32_t count = MAX_LISTED;
	VkResult result = gpu->GetPhysicalDeviceSurfacePresentModesKHR(
		gpu->physical, gpu->surface, &count, modes);
	for (uint32_t i = 0; result >= 0 && i < count; i++) {
		if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR ||
			modes[i] == VK_PRESENT_MODE_MAILBOX_KHR) {
			return modes[i];
		}
	}
	return VK_PRESENT_MODE_FIFO_KHR;
}

static VkResult create_swapchain(struct gp_vulkan_gpu *gpu) {
	VkSurfaceCapabilitiesKHR can = {0};
	gpu->GetPhysicalDeviceSurfaceCapabilitiesKHR(
		gpu->physical, gpu->surface, &can);
	VkSurfaceFormatKHR formats[MAX_LISTED];
	uint32_t count = MAX_LISTED;
	VkResult result = gpu->GetPhysicalDeviceSurfaceFormatsKHR(
		gpu->physical, gpu->surface, &count, formats);
	if (result < 0) {
		return result;
	}
	VkSwapchainCreateInfoKHR info = {
		.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
		.surface = gpu->surface,
		/* One more lets the next frame begin before this one shows. */
		.minImageCount = can.minImageCount +
			(can.minImageCount != can.maxImageCount),
		.imageFormat = formats[0].format,
		.imageColorSpace = formats[0].colorSpace,
		.imageExtent = {.width = SIDE, .height = SIDE},
		.imageArrayLayers = 1,
		.imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
		.preTransform = can.currentTransform,
		.compositeAlpha = can.supportedCompositeAlpha &
			-can.supportedCompositeAlpha,
		.presentMode = choose_mode(gpu),
	};
	result = gpu->CreateSwapchainKHR(
		gpu->device, &info, NULL, &gpu->swapchain);
	if (result != VK_SUCCESS) {
		return result;
	}
	gpu->image_count = GP_VULKAN_MAX_IMAGES;
	return gpu->GetSwapchainImagesKHR(
		gpu->device, gpu->swapchain, &gpu->image_count, gpu->images);
}

bool gp_vulkan_gpu_open(
	struct gp_vulkan_gpu *gpu, long node_minor, struct gp_status *why) {
	*gpu = (struct gp_vulkan_gpu){0};
	void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
	PFN_vkGetInstanceProcAddr get = loader
		? (PFN_vkGetInstanceProcAddr)dlsym(
			  loader, "vkGetInstanceProcAddr")
		: NULL;
	if (!get) {
		gp_status_set(why, "libvulkan.so.1 is not installed");
		return false;
	}
	bool offered[SURFACE_KINDS];
	VkResult result = create_instance(gpu, get, offered);
	if (result != VK_SUCCESS) {
		gp_status_set(why,
			"no Vulkan driver is installed, or none starts (error %d)",
			result);
		return false;
	}
#define LOAD(name) gpu->name = LOOK_UP(vk##name);
	GP_VULKAN_GPU_FUNCTIONS(LOAD)
#undef LOAD
	VkSurfaceKHR surfaces[SURFACE_KINDS] = {0};
	if (offered[SURFACE_X11]) {
		surfaces[SURFACE_X11] = open_x11(gpu, get);
	}
	if (offered[SURFACE_HEADLESS]) {
		surfaces[SURFACE_HEADLESS] = open_headless(gpu, get);
	}
	if (!choose_device(gpu, node_minor, surfaces, why)) {
		return false;
	}
	result = create_device(gpu);
	if (result == VK_SUCCESS) {
		gpu->GetDeviceQueue(gpu->device, gpu->family, 0, &gpu->queue);
		result = create_swapchain(gpu);
	}
	gp_status_set(why,
		"the Vulkan driver makes no device or swapchain (error %d)",
		result);
	return result == VK_SUCCESS;
}
