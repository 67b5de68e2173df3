#ifndef GP_SHIM_VULKAN_DEVICE_H
#define GP_SHIM_VULKAN_DEVICE_H

#include "counters/vulkan/passes.h"
#include "shim/session/stream.h"
#include "shim/vulkan/instance.h"

/*
 * A queue, and the stream of the frames that it presents. Work on a queue that
 * presents nothing belongs to the frames of the device's latest that does.
 */
struct gp_vk_stream {
	struct gp_vk_queue queue;
	struct gp_stream stream;
	struct gp_vk_device *device;
	atomic_bool presents;
	atomic_flag in_use; /* by a present, or by the end of the process */
};

#define GP_VK_MAX_ADDED_EXTENSIONS 2

struct gp_vk_device {
	struct gp_vk vk;
	const struct gp_vk_instance *instance;
	VkPhysicalDevice physical;
	struct gp_render_thread creator;
	/* Those that we enabled, and the game did not. */
	const char *added_extensions[GP_VK_MAX_ADDED_EXTENSIONS];
	uint32_t added_extension_count;

	struct gp_vk_stream *streams;
	size_t stream_count;
	_Atomic(struct gp_vk_stream *) presenter; /* NULL before any present */

	/* Such handles are unique only within their device and type. */
	struct gp_vk_handles pools, swapchains;
	struct gp_vk_handles images, views, framebuffers, render_passes;
	/* Each image to which the overlay added a usage, and the game's own. */
	struct gp_vk_handles widened_images;
	bool has_imageless_framebuffers;

	uint32_t monitored_family;
	/* A later subpass may turn to secondary buffers without warning. */
	atomic_bool has_subpasses;

	bool has_passes; /* it may ever be asked for them */
	atomic_bool
		passes_due; /* what is recorded now may be in such a frame */
	/* Buffers with passes that were freed after one submit, in a row. */
	_Atomic uint32_t single_uses;
	struct gp_vk_pass_supply pass_supply;

	struct gp_vk_device *next;
};

/* Each is NULL for an object that is not followed. */
static inline struct gp_vk_device *gp_vk_device_find(VkDevice handle) {
	return gp_vk_handles_find(&gp_vk_dispatchable, (uintptr_t)handle);
}

static inline struct gp_vk_stream *gp_vk_stream_find(VkQueue handle) {
	return gp_vk_handles_find(&gp_vk_dispatchable, (uintptr_t)handle);
}

/* NULL if the chain has no structure of that type. */
static inline const void *gp_vk_find_in_chain(
	const VkBaseInStructure *chain, VkStructureType type) {
	while (chain && chain->sType != type) {
		chain = chain->pNext;
	}
	return chain;
}

#endif
