#ifndef GP_SHIM_VULKAN_RELAY_H
#define GP_SHIM_VULKAN_RELAY_H

#include "counters/queue.h"

/*
 * DXVK and vkd3d present from a worker, which mostly waits. The frames are
 * explained by the Direct3D program's own thread, which they do not name. But
 * they make the swapchain on it as it presents, or failing that the device.
 */

struct gp_render_thread gp_vk_calling_thread(void);

/* Before a translator's present: sets the queue's `relayed_thread`. */
void gp_vk_find_relayed_thread(struct gp_queue *queue,
	const struct gp_render_thread *swapchain_creator,
	const struct gp_render_thread *device_creator);

#endif
