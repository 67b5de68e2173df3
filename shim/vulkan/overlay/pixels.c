#include <string.h>

#include "counters/util/array.h"
#include "shim/vulkan/overlay/pixels.h"

#define PACKING(name, size, r, g, b, colour_bits, green_bits, a, alpha_bits) \
	{ \
		.format = VK_FORMAT_##name, \
		.bytes = (size), \
		.red = {.shift = (r), .bits = (colour_bits)}, \
		.green = {.shift = (g), .bits = (green_bits)}, \
		.blue = {.shift = (b), .bits = (colour_bits)}, \
		.alpha = {.shift = (a), .bits = (alpha_bits)}, \
	}

/* A copy encodes nothing, so an sRGB format takes the same bytes as UNORM. */
static const struct gp_vk_packing packings[] = {
	PACKING(B8G8R8A8_UNORM, 4, 16, 8, 0, 8, 8, 24, 8),
	PACKING(B8G8R8A8_SRGB, 4, 16, 8, 0, 8, 8, 24, 8),
	PACKING(R8G8B8A8_UNORM, 4, 0, 8, 16, 8, 8, 24, 8),
	PACKING(R8G8B8A8_SRGB, 4, 0, 8, 16, 8, 8, 24, 8),
	PACKING(A8B8G8R8_UNORM_PACK32, 4, 0, 8, 16, 8, 8, 24, 8),
	PACKING(A8B8G8R8_SRGB_PACK32, 4, 0, 8, 16, 8, 8, 24, 8),
	PACKING(A2R10G10B10_UNORM_PACK32, 4, 20, 10, 0, 10, 10, 30, 2),
	PACKING(A2B10G10R10_UNORM_PACK32, 4, 0, 10, 20, 10, 10, 30, 2),
	PACKING(R5G6B5_UNORM_PACK16, 2, 11, 5, 0, 5, 6, 0, 0),
	PACKING(B5G6R5_UNORM_PACK16, 2, 0, 5, 11, 5, 6, 0, 0),
};

const struct gp_vk_packing *gp_vk_packing_find(
	VkFormat format, VkColorSpaceKHR space) {
	for (size_t i = 0; i < GP_LENGTH(packings); i++) {
		if (packings[i].format == format &&
			space == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) {
			return &packings[i];
		}
	}
	return NULL;
}

static uint32_t place(struct gp_vk_channel channel, uint32_t value) {
	uint32_t most = (1U << channel.bits) - 1;
	return ((value & 0xff) * most + 127) / 255 << channel.shift;
}

void gp_vk_pack(const struct gp_vk_packing *packing,
	const struct gp_image *image, void *out) {
	size_t count = (size_t)image->width * (size_t)image->height;
	if (packing->red.shift == 16) {
		memcpy(out, image->pixels, count * sizeof(*image->pixels));
		return;
	}
	/* Most pixels repeat the one before. None is 0, as all are opaque. */
	uint32_t last = 0, packed = 0;
	for (size_t i = 0; i < count; i++) {
		if (image->pixels[i] != last) {
			last = image->pixels[i];
			packed = place(packing->red, last >> 16) |
				place(packing->green, last >> 8) |
				place(packing->blue, last) |
				place(packing->alpha, last >> 24);
		}
		if (packing->bytes == sizeof(uint32_t)) {
			((uint32_t *)out)[i] = packed;
		} else {
			((uint16_t *)out)[i] = (uint16_t)packed;
		}
	}
}
