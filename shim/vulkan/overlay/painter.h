#ifndef GP_SHIM_VULKAN_OVERLAY_PAINTER_H
#define GP_SHIM_VULKAN_OVERLAY_PAINTER_H

#include "shim/panel/panel.h"
#include "shim/vulkan/device.h"
#include "shim/vulkan/overlay/pixels.h"

/* Copies the panel into one swapchain's images, on one family of queues. */
struct gp_vk_painter;

struct gp_vk_painter *gp_vk_painter_create(const struct gp_vk_stream *stream,
	const VkImage *images, uint32_t count,
	const struct gp_vk_packing *packing);

/* Waits for its copies, since their images are about to go. Takes NULL. */
void gp_vk_painter_destroy(struct gp_vk_painter *painter);

/* Takes the panel if it is new, unless the GPU still reads both buffers. */
VkResult gp_vk_painter_load(struct gp_vk_painter *painter,
	const struct gp_panel_image *panel, VkExtent2D window);

/*
 * Submits a copy after the semaphores of `present`, which then waits for the
 * copy instead. It does nothing if it has no panel yet or no copy is free.
 */
VkResult gp_vk_painter_paint(struct gp_vk_painter *painter,
	const struct gp_vk_queue *queue, uint32_t image,
	VkPresentInfoKHR *present);

#endif
