#include "shim/vulkan/images.h"
#include "counters/util/array.h"
#include "shim/vulkan/device.h"

static const struct gp_vk_format formats[] = {
#include "vulkan_formats.h"
};

const struct gp_vk_format *gp_vk_format_find(VkFormat format) {
	for (size_t i = 0; i < GP_LENGTH(formats); i++) {
		if (formats[i].format == format) {
			return &formats[i];
		}
	}
	return NULL;
}

void gp_vk_image_created(struct gp_vk_device *device, VkImage handle,
	const VkImageCreateInfo *info) {
	struct gp_vk_image *image = gp_vk_handles_create(
		&device->images, (uint64_t)handle, sizeof(*image));
	if (!image) {
		return;
	}
	*image = (struct gp_vk_image){
		.format = gp_vk_format_find(info->format),
		.layers = info->arrayLayers,
		.samples = info->samples,
	};
}

/* Depth and stencil are copied apart, and 24 bits of depth take 32. */
static uint64_t block_bytes(
	const struct gp_vk_format *block, VkImageAspectFlags aspect) {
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
	const struct gp_vk_image *image =
		gp_vk_handles_find(&commands->device->images, (uint64_t)handle);
	if (!image || !image->format) {
		commands->counts.has_unsized_upload = true;
		return;
	}
	const struct gp_vk_format *block = image->format;
	uint32_t layer_count = layers->layerCount == VK_REMAINING_ARRAY_LAYERS
		? image->layers - layers->baseArrayLayer
		: layers->layerCount;
	commands->counts.upload_bytes +=
		block_bytes(block, layers->aspectMask) *
		blocks_in(extent.width, block->width) *
		blocks_in(extent.height, block->height) *
		blocks_in(extent.depth, block->depth) * layer_count;
}
