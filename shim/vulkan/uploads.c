#include <stdlib.h>

#include "counters/util/array.h"
#include "shim/vulkan/device.h"
#include "shim/vulkan/uploads.h"

/* A format's texel block. Those with several planes are left out. */
static const struct block {
	uint32_t format;
	uint8_t bytes, width, height, depth;
} blocks[] = {
#include "vulkan_formats.h"
};

struct image {
	const struct block *block;
	uint32_t layers;
};

void gp_vk_image_created(struct gp_vk_device *device, VkImage handle,
	const VkImageCreateInfo *info) {
	const struct block *block = NULL;
	for (size_t i = 0; !block && i < GP_LENGTH(blocks); i++) {
		block = blocks[i].format == info->format ? &blocks[i] : NULL;
	}
	struct image *image = block ? malloc(sizeof(*image)) : NULL;
	if (!image) {
		return;
	}
	*image = (struct image){.block = block, .layers = info->arrayLayers};
	bool added =
		gp_vk_handles_add(&device->images, (uint64_t)handle, image);
	if (!added) {
		free(image);
	}
}

void gp_vk_image_destroyed(struct gp_vk_device *device, VkImage handle) {
	free(gp_vk_handles_remove(&device->images, (uint64_t)handle));
}

/* Depth and stencil are copied apart, and 24 bits of depth take 32. */
static uint64_t block_bytes(
	const struct block *block, VkImageAspectFlags aspect) {
	if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT) {
		return 1;
	}
	if (aspect == VK_IMAGE_ASPECT_DEPTH_BIT) {
		return block->bytes < 4 ? 2 : 4;
	}
	return block->bytes;
}

static uint64_t blocks_in(uint64_t texels, uint64_t block_texels) {
	return (texels + block_texels - 1) / block_texels;
}

void gp_vk_upload_to_image(struct gp_vk_commands *commands, VkImage handle,
	const VkImageSubresourceLayers *layers, VkExtent3D extent) {
	const struct image *image =
		gp_vk_handles_find(&commands->device->images, (uint64_t)handle);
	if (!image) {
		commands->counts.has_unsized_upload = true;
		return;
	}
	const struct block *block = image->block;
	uint32_t layer_count = layers->layerCount == VK_REMAINING_ARRAY_LAYERS
		? image->layers - layers->baseArrayLayer
		: layers->layerCount;
	commands->counts.upload_bytes +=
		block_bytes(block, layers->aspectMask) *
		blocks_in(extent.width, block->width) *
		blocks_in(extent.height, block->height) *
		blocks_in(extent.depth, block->depth) * layer_count;
}
