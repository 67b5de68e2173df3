#include <stdlib.h>
#include <string.h>

#include "counters/util/array.h"
#include "counters/util/log.h"
#include "shim/session/surface.h"
#include "shim/vulkan/overlay/overlay.h"
#include "shim/vulkan/overlay/painter.h"

static bool takes_copies(
	const struct gp_vk_device *device, VkSurfaceKHR surface) {
	PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR get =
		GP_VK_INSTANCE_FUNCTION(device->instance,
			vkGetPhysicalDeviceSurfaceCapabilitiesKHR);
	VkSurfaceCapabilitiesKHR capabilities;
	VkResult result = get(device->physical, surface, &capabilities);
	return result == VK_SUCCESS &&
		capabilities.supportedUsageFlags &
		VK_IMAGE_USAGE_TRANSFER_DST_BIT;
}

struct gp_vk_overlay gp_vk_overlay_plan(
	struct gp_vk_device *device, VkSwapchainCreateInfoKHR *info) {
	struct gp_vk_overlay overlay = {
		.device = device,
		.extent = info->imageExtent,
		.game_usage = info->imageUsage,
		.packing = gp_vk_packing_find(
			info->imageFormat, info->imageColorSpace),
	};
	if (!gp_settings_may_show_overlay()) {
		overlay.obstacle = "it was not asked for at the start";
	} else if (!overlay.packing) {
		overlay.obstacle =
			"the window has HDR or unusual colours (turn HDR off in the game to see it)";
	} else if (info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) {
		overlay.obstacle = "the window's images are protected";
	} else if (info->presentMode ==
			VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
		info->presentMode ==
			VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR) {
		overlay.obstacle = "the game draws straight to the screen";
	} else if (!takes_copies(device, info->surface)) {
		overlay.obstacle = "the driver cannot copy to the window";
	} else {
		info->imageUsage |= VK_IMAGE_USAGE_TRANSFER_DST_BIT;
	}
	return overlay;
}

static void note_widened(const struct gp_vk_overlay *overlay, VkImage image) {
	VkImageUsageFlags *usage =
		gp_vk_handles_create(&overlay->device->widened_images,
			(uint64_t)image, sizeof(*usage));
	if (usage) {
		*usage = overlay->game_usage;
	}
}

void gp_vk_overlay_attach(
	struct gp_vk_overlay *overlay, VkSwapchainKHR swapchain) {
	if (overlay->obstacle) {
		return;
	}
	const struct gp_vk *vk = &overlay->device->vk;
	uint32_t count = 0;
	vk->GetSwapchainImagesKHR(vk->handle, swapchain, &count, NULL);
	overlay->images = calloc(count + 1, sizeof(VkImage));
	VkResult result = overlay->images
		? vk->GetSwapchainImagesKHR(
			  vk->handle, swapchain, &count, overlay->images)
		: VK_ERROR_OUT_OF_HOST_MEMORY;
	overlay->image_count = result == VK_SUCCESS ? count : 0;
	bool matters = overlay->device->has_imageless_framebuffers &&
		!(overlay->game_usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT);
	for (uint32_t i = 0; matters && i < overlay->image_count; i++) {
		note_widened(overlay, overlay->images[i]);
	}
}

void gp_vk_overlay_finish(struct gp_vk_overlay *overlay) {
	gp_vk_painter_destroy(overlay->painter);
	for (uint32_t i = 0; i < overlay->image_count; i++) {
		free(gp_vk_handles_remove(&overlay->device->widened_images,
			(uint64_t)overlay->images[i]));
	}
	free(overlay->images);
}

void gp_vk_overlay_note_features(
	struct gp_vk_device *device, const VkDeviceCreateInfo *info) {
	const VkPhysicalDeviceVulkan12Features *core =
		gp_vk_find_in_chain(info->pNext,
			VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
	const VkPhysicalDeviceImagelessFramebufferFeatures *extension = gp_vk_find_in_chain(
		info->pNext,
		VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGELESS_FRAMEBUFFER_FEATURES);
	device->has_imageless_framebuffers =
		(core && core->imagelessFramebuffer) ||
		(extension && extension->imagelessFramebuffer);
}

const VkImageViewCreateInfo *gp_vk_overlay_keep_usage(
	const struct gp_vk_device *device, const VkImageViewCreateInfo *info,
	struct gp_vk_view_request *room) {
	const VkImageUsageFlags *usage = gp_vk_handles_find(
		&device->widened_images, (uint64_t)info->image);
	if (!usage ||
		gp_vk_find_in_chain(info->pNext,
			VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO)) {
		return info;
	}
	room->usage = (VkImageViewUsageCreateInfo){
		.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
		.pNext = info->pNext,
		.usage = *usage,
	};
	room->info = *info;
	room->info.pNext = &room->usage;
	return &room->info;
}

/* 0 for a structure that we do not know. */
static size_t link_size(VkStructureType type) {
	switch (type) {
	case VK_STRUCTURE_TYPE_DEVICE_GROUP_PRESENT_INFO_KHR:
		return sizeof(VkDeviceGroupPresentInfoKHR);
	case VK_STRUCTURE_TYPE_DISPLAY_PRESENT_INFO_KHR:
		return sizeof(VkDisplayPresentInfoKHR);
	case VK_STRUCTURE_TYPE_PRESENT_ID_KHR:
		return sizeof(VkPresentIdKHR);
	case VK_STRUCTURE_TYPE_PRESENT_TIMES_INFO_GOOGLE:
		return sizeof(VkPresentTimesInfoGOOGLE);
	case VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT:
		return sizeof(VkSwapchainPresentFenceInfoEXT);
	case VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT:
		return sizeof(VkSwapchainPresentModeInfoEXT);
	default:
		return 0;
	}
}

/* The game's list of what has changed leaves out the panel. */
static void drop_regions(struct gp_vk_presentation *presentation) {
	const VkBaseInStructure *link = presentation->info.pNext;
	const VkBaseInStructure *regions = gp_vk_find_in_chain(
		link, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR);
	if (!regions) {
		return;
	}
	union gp_vk_present_link *copies = presentation->links;
	size_t count = 0;
	for (; link != regions; link = link->pNext) {
		size_t size = link_size(link->sType);
		if (size == 0 || count == GP_LENGTH(presentation->links)) {
			return;
		}
		memcpy(&copies[count++], link, size);
	}
	const VkBaseInStructure *rest = regions->pNext;
	for (; count > 0; count--) {
		copies[count - 1].base.pNext = rest;
		rest = &copies[count - 1].base;
	}
	presentation->info.pNext = rest;
}

static VkResult load_panel(
	const struct gp_present *present, struct gp_vk_overlay *overlay) {
	struct gp_panel_window window = {
		.surface =
			gp_surface_number(present->display, present->surface),
		.width = (int)overlay->extent.width,
		.height = (int)overlay->extent.height,
	};
	struct gp_panel_image *image = gp_panel_lock(
		present->session->panel, window, present->entered_ns);
	if (!image) {
		return VK_SUCCESS;
	}
	VkResult result =
		gp_vk_painter_load(overlay->painter, image, overlay->extent);
	gp_panel_unlock(image);
	return result;
}

static void give_up(struct gp_vk_overlay *overlay, const char *cause) {
	overlay->given_up = true;
	gp_log("the overlay is off, since %s; logging goes on ('gpuprof top' shows live figures)",
		cause);
}

void gp_vk_overlay_draw(const struct gp_present *present,
	const struct gp_vk_stream *stream, struct gp_vk_overlay *overlay,
	uint32_t image, struct gp_vk_presentation *presentation) {
	if (present->session->settings.overlay_form == GP_OVERLAY_HIDDEN ||
		overlay->given_up) {
		return;
	}
	if (overlay->obstacle || !stream->queue.runs_shaders) {
		give_up(overlay,
			overlay->obstacle
				? overlay->obstacle
				: "the queue that presents cannot draw");
		return;
	}
	if (!overlay->painter) {
		overlay->painter = gp_vk_painter_create(stream, overlay->images,
			overlay->image_count, overlay->packing);
	}
	VkResult result = overlay->painter ? load_panel(present, overlay)
					   : VK_ERROR_OUT_OF_HOST_MEMORY;
	if (result == VK_SUCCESS) {
		result = gp_vk_painter_paint(overlay->painter, &stream->queue,
			image, &presentation->info);
	}
	if (result == VK_SUCCESS) {
		drop_regions(presentation);
	} else {
		give_up(overlay, "the driver could not copy it to the window");
	}
}
