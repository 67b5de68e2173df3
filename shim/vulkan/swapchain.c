#include <stdlib.h>

#include "shim/vulkan/relay.h"
#include "shim/vulkan/swapchain.h"

void gp_vk_swapchain_created(struct gp_vk_device *device, VkSwapchainKHR handle,
	const VkSwapchainCreateInfoKHR *info, struct gp_vk_overlay overlay) {
	struct gp_vk_swapchain *swapchain = gp_vk_handles_create(
		&device->swapchains, (uint64_t)handle, sizeof(*swapchain));
	if (!swapchain) {
		return;
	}
	*swapchain = (struct gp_vk_swapchain){
		.surface = info->surface,
		.creator = gp_vk_calling_thread(),
		.extent = info->imageExtent,
		.overlay = overlay,
	};
	/* The window may move to another queue before the old one goes. */
	struct gp_vk_swapchain *old = info->oldSwapchain
		? gp_vk_swapchain_find(device, info->oldSwapchain)
		: NULL;
	if (old) {
		swapchain->presenter = old->presenter;
		old->presenter = NULL;
	}
	gp_vk_overlay_attach(&swapchain->overlay, handle);
}

static void destroy(void *value) {
	struct gp_vk_swapchain *swapchain = value;
	if (!swapchain) {
		return;
	}
	if (swapchain->presenter) {
		swapchain->presenter->presents = false;
	}
	gp_vk_overlay_finish(&swapchain->overlay);
	free(swapchain);
}

void gp_vk_swapchain_destroyed(
	struct gp_vk_device *device, VkSwapchainKHR handle) {
	destroy(gp_vk_handles_remove(&device->swapchains, (uint64_t)handle));
}

void gp_vk_swapchains_finish(struct gp_vk_device *device) {
	gp_vk_handles_finish(&device->swapchains, destroy);
	gp_vk_handles_free_all(&device->widened_images);
}
