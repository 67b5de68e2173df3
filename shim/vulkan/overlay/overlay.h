#ifndef GP_SHIM_VULKAN_OVERLAY_OVERLAY_H
#define GP_SHIM_VULKAN_OVERLAY_OVERLAY_H

#include "shim/session/present.h"
#include "shim/vulkan/device.h"

/* What the overlay keeps for one swapchain. */
struct gp_vk_overlay {
	struct gp_vk_device *device;
	const struct gp_vk_packing *packing;
	VkExtent2D extent;
	VkImageUsageFlags game_usage;
	VkImage *images;
	uint32_t image_count;
	const char *obstacle; /* why it cannot be shown, or NULL */
	bool given_up;
	struct gp_vk_painter *painter; /* NULL until it is first shown */
};

/* A present as the driver gets it. The game's own may be read-only. */
struct gp_vk_presentation {
	VkPresentInfoKHR info;
	/* Copies of the first links of its chain. */
	union gp_vk_present_link {
		VkBaseInStructure base;
		VkDeviceGroupPresentInfoKHR group;
		VkDisplayPresentInfoKHR display;
		VkPresentIdKHR id;
		VkPresentTimesInfoGOOGLE times;
		VkSwapchainPresentFenceInfoEXT fence;
		VkSwapchainPresentModeInfoEXT mode;
	} links[6];
};

/* Before a swapchain is made from `info`, to which it adds what it needs. */
struct gp_vk_overlay gp_vk_overlay_plan(
	struct gp_vk_device *device, VkSwapchainCreateInfoKHR *info);
void gp_vk_overlay_attach(
	struct gp_vk_overlay *overlay, VkSwapchainKHR swapchain);
void gp_vk_overlay_finish(struct gp_vk_overlay *overlay);

void gp_vk_overlay_note_features(
	struct gp_vk_device *device, const VkDeviceCreateInfo *info);

struct gp_vk_view_request {
	VkImageViewCreateInfo info;
	VkImageViewUsageCreateInfo usage;
};

/*
 * An imageless framebuffer states the exact usage of its views, so those keep
 * the game's own. Returns `info`, or a copy in `room`.
 */
const VkImageViewCreateInfo *gp_vk_overlay_keep_usage(
	const struct gp_vk_device *device, const VkImageViewCreateInfo *info,
	struct gp_vk_view_request *room);

/* Between gp_present_end_frame and gp_present_ready, if there is a panel. */
void gp_vk_overlay_draw(const struct gp_present *present,
	const struct gp_vk_stream *stream, struct gp_vk_overlay *overlay,
	uint32_t image, struct gp_vk_presentation *presentation);

#endif
