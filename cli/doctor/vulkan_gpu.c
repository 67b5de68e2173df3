#include <X11/Xlib.h>
#include <dlfcn.h>

#include "cli/doctor/vulkan_gpu.h"
#include "counters/util/array.h"

/* It needs the types above. */
#include <vulkan/vulkan_xlib.h>

#define SIDE 64
#define MAX_LISTED 32

#define FIND(library, name) ((__typeof__(&(name)))dlsym(library, #name))
#define LOOK_UP(name) ((PFN_##name)get(gpu->instance, #name))

static bool create_instance(struct gp_vulkan_gpu *gpu,
	PFN_vkGetInstanceProcAddr get, const char *surface_extension) {
	const char *extensions[] = {
		VK_KHR_SURFACE_EXTENSION_NAME, surface_extension};
	VkApplicationInfo application = {
		.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
		.apiVersion = VK_API_VERSION_1_1,
	};
	VkInstanceCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
		.pApplicationInfo = &application,
		.enabledExtensionCount = GP_LENGTH(extensions),
		.ppEnabledExtensionNames = extensions,
	};
	PFN_vkCreateInstance create =
		(PFN_vkCreateInstance)get(NULL, "vkCreateInstance");
	return create(&info, NULL, &gpu->instance) == VK_SUCCESS;
}

static bool open_headless(
	struct gp_vulkan_gpu *gpu, PFN_vkGetInstanceProcAddr get) {
	VkHeadlessSurfaceCreateInfoEXT info = {
		.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
	bool created = create_instance(
		gpu, get, VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME);
	return created &&
		LOOK_UP(vkCreateHeadlessSurfaceEXT)(gpu->instance, &info, NULL,
			&gpu->surface) == VK_SUCCESS;
}

static bool open_x11(struct gp_vulkan_gpu *gpu, PFN_vkGetInstanceProcAddr get) {
	void *xlib = dlopen("libX11.so.6", RTLD_NOW);
	Display *display = xlib ? FIND(xlib, XOpenDisplay)(NULL) : NULL;
	bool created = display &&
		create_instance(gpu, get, VK_KHR_XLIB_SURFACE_EXTENSION_NAME);
	if (!created) {
		return false;
	}
	VkXlibSurfaceCreateInfoKHR info = {
		.sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
		.dpy = display,
		.window = FIND(xlib, XCreateSimpleWindow)(display,
			DefaultRootWindow(display), 0, 0, SIDE, SIDE, 0, 0, 0),
	};
	FIND(xlib, XSync)(display, False);
	return LOOK_UP(vkCreateXlibSurfaceKHR)(
		       gpu->instance, &info, NULL, &gpu->surface) == VK_SUCCESS;
}

static bool find_family(const struct gp_vulkan_gpu *gpu,
	VkPhysicalDevice physical, uint32_t *family) {
	VkQueueFamilyProperties families[MAX_LISTED];
	uint32_t count = MAX_LISTED;
	gpu->GetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
	for (uint32_t i = 0; i < count; i++) {
		VkBool32 presents = VK_FALSE;
		gpu->GetPhysicalDeviceSurfaceSupportKHR(
			physical, i, gpu->surface, &presents);
		if (presents &&
			families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) {
			*family = i;
			return true;
		}
	}
	return false;
}

/* A software renderer serves only if no GPU does. */
static bool choose_device(struct gp_vulkan_gpu *gpu, long node_minor) {
	VkPhysicalDevice devices[MAX_LISTED];
	uint32_t count = MAX_LISTED;
	VkResult result =
		gpu->EnumeratePhysicalDevices(gpu->instance, &count, devices);
	for (uint32_t i = 0; result >= 0 && i < count; i++) {
		VkPhysicalDeviceDrmPropertiesEXT drm = {
			.sType =
				VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRM_PROPERTIES_EXT};
		VkPhysicalDeviceProperties2 about = {
			.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
			.pNext = node_minor < 0 ? NULL : &drm,
		};
		gpu->GetPhysicalDeviceProperties2(devices[i], &about);
		bool wanted = node_minor < 0 ||
			(drm.hasRender && drm.renderMinor == node_minor) ||
			(drm.hasPrimary && drm.primaryMinor == node_minor);
		bool usable =
			wanted && find_family(gpu, devices[i], &gpu->family);
		if (usable) {
			gpu->physical = devices[i];
		}
		if (usable &&
			about.properties.deviceType !=
				VK_PHYSICAL_DEVICE_TYPE_CPU) {
			break;
		}
	}
	return gpu->physical != VK_NULL_HANDLE;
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
		.minImageCount = can.minImageCount,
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

/* One driver may offer headless surfaces while the one that is wanted does not.
 */
static bool find_device(struct gp_vulkan_gpu *gpu,
	PFN_vkGetInstanceProcAddr get, bool headless, long node_minor) {
	bool opened = headless ? open_headless(gpu, get) : open_x11(gpu, get);
	if (!opened) {
		return false;
	}
#define LOAD(name) gpu->name = LOOK_UP(vk##name);
	GP_VULKAN_GPU_FUNCTIONS(LOAD)
#undef LOAD
	return choose_device(gpu, node_minor);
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
	bool found = find_device(gpu, get, true, node_minor) ||
		find_device(gpu, get, false, node_minor);
	if (!found) {
		gp_status_set(why,
			"no driver can present here (that takes VK_EXT_headless_surface or an X display)");
		return false;
	}
	VkResult result = create_device(gpu);
	if (result == VK_SUCCESS) {
		gpu->GetDeviceQueue(gpu->device, gpu->family, 0, &gpu->queue);
		result = create_swapchain(gpu);
	}
	gp_status_set(why, "the driver makes no device or swapchain (error %d)",
		result);
	return result == VK_SUCCESS;
}
