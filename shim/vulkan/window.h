#ifndef GP_SHIM_VULKAN_WINDOW_H
#define GP_SHIM_VULKAN_WINDOW_H

/* The window behind a surface, whose keys we listen to. */

#include <X11/Xlib.h>
#include <xcb/xcb.h>

#include "shim/keys/keys.h"
#include "shim/vulkan/instance.h"

/* These need the types above. */
#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

static inline void gp_vk_window_created(VkInstance instance,
	VkSurfaceKHR surface, struct gp_native_window window) {
	if (gp_vk_handles_find(&gp_vk_dispatchable, (uintptr_t)instance)) {
		gp_keys_add_window(
			(uintptr_t)instance, (uintptr_t)surface, window);
	}
}

#endif
