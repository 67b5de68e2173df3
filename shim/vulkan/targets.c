/* Views, framebuffers and render passes are each kept as a part of a shape. */
#include <string.h>

#include "shim/vulkan/images.h"
#include "shim/vulkan/targets.h"

static void keep(
	struct gp_vk_handles *table, uint64_t key, struct gp_pass_shape shape) {
	struct gp_pass_shape *copy =
		gp_vk_handles_create(table, key, sizeof(*copy));
	if (copy) {
		*copy = shape;
	}
}

static struct gp_pass_shape recall(
	const struct gp_vk_handles *table, uint64_t key) {
	const struct gp_pass_shape *shape = gp_vk_handles_find(table, key);
	return shape ? *shape : (struct gp_pass_shape){.kind = GP_PASS_COLOR};
}

static struct gp_pass_shape attachment(
	VkFormat format, VkSampleCountFlagBits samples) {
	struct gp_pass_shape shape = {
		.kind = GP_PASS_COLOR, .samples = (uint8_t)samples};
	const struct gp_vk_format *known = gp_vk_format_find(format);
	if (known) {
		memcpy(shape.format, known->name, sizeof(shape.format));
	}
	return shape;
}

static void add_attachment(
	struct gp_pass_shape *shape, struct gp_pass_shape one, bool is_depth) {
	if (one.samples > shape->samples) {
		shape->samples = one.samples;
	}
	if (one.kind == GP_PASS_WINDOW) {
		shape->kind = GP_PASS_WINDOW;
	}
	if (is_depth) {
		shape->has_depth = true;
	} else {
		shape->color_count++;
		memcpy(shape->format, one.format, sizeof(shape->format));
	}
}

/* Only a swapchain's images are not made by vkCreateImage. */
void gp_vk_view_created(struct gp_vk_device *device, VkImageView handle,
	const VkImageViewCreateInfo *info) {
	const struct gp_vk_image *image =
		gp_vk_handles_find(&device->images, (uint64_t)info->image);
	struct gp_pass_shape shape = {.kind = GP_PASS_WINDOW};
	if (image) {
		shape = attachment(info->format, image->samples);
	}
	keep(&device->views, (uint64_t)handle, shape);
}

static bool has_window(const struct gp_vk_device *device,
	const VkImageView *views, uint32_t count) {
	for (uint32_t i = 0; i < count; i++) {
		if (recall(&device->views, (uint64_t)views[i]).kind ==
			GP_PASS_WINDOW) {
			return true;
		}
	}
	return false;
}

void gp_vk_framebuffer_created(struct gp_vk_device *device,
	VkFramebuffer handle, const VkFramebufferCreateInfo *info) {
	if (!(info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) &&
		has_window(device, info->pAttachments, info->attachmentCount)) {
		keep(&device->framebuffers, (uint64_t)handle,
			(struct gp_pass_shape){.kind = GP_PASS_WINDOW});
	}
}

/* A bit for each attachment. VK_ATTACHMENT_UNUSED has none. */
static uint64_t bit_of(uint32_t index) {
	return index < 64 ? UINT64_C(1) << index : 0;
}

/* Both versions of the structures have these members. */
#define KEEP_RENDER_PASS(device, handle, info) \
	uint64_t colors = 0, depths = 0; \
	for (uint32_t i = 0; i < (info)->subpassCount; i++) { \
		__auto_type subpass = &(info)->pSubpasses[i]; \
		for (uint32_t j = 0; j < subpass->colorAttachmentCount; j++) { \
			colors |= bit_of( \
				subpass->pColorAttachments[j].attachment); \
		} \
		if (subpass->pDepthStencilAttachment) { \
			depths |= bit_of( \
				subpass->pDepthStencilAttachment->attachment); \
		} \
	} \
	struct gp_pass_shape shape = {.kind = GP_PASS_COLOR}; \
	for (uint32_t i = 0; i < (info)->attachmentCount; i++) { \
		if ((colors | depths) & bit_of(i)) { \
			add_attachment(&shape, \
				attachment((info)->pAttachments[i].format, \
					(info)->pAttachments[i].samples), \
				(depths & bit_of(i)) != 0); \
		} \
	} \
	keep(&(device)->render_passes, (uint64_t)(handle), shape)

void gp_vk_render_pass_created(struct gp_vk_device *device, VkRenderPass handle,
	const VkRenderPassCreateInfo *info) {
	KEEP_RENDER_PASS(device, handle, info);
}

void gp_vk_render_pass2_created(struct gp_vk_device *device,
	VkRenderPass handle, const VkRenderPassCreateInfo2 *info) {
	KEEP_RENDER_PASS(device, handle, info);
}

static struct gp_pass_shape finish(struct gp_pass_shape shape, VkRect2D area) {
	if (shape.kind == GP_PASS_WINDOW) {
		shape = (struct gp_pass_shape){
			.kind = GP_PASS_WINDOW, .samples = shape.samples};
	} else if (shape.color_count == 0 && shape.has_depth) {
		shape.kind = GP_PASS_DEPTH;
	}
	shape.width = area.extent.width;
	shape.height = area.extent.height;
	return shape;
}

struct gp_pass_shape gp_vk_shape_of_render_pass(
	const struct gp_vk_device *device, const VkRenderPassBeginInfo *info) {
	struct gp_pass_shape shape =
		recall(&device->render_passes, (uint64_t)info->renderPass);
	const VkRenderPassAttachmentBeginInfo *views =
		gp_vk_find_in_chain(info->pNext,
			VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
	if (gp_vk_handles_find(
		    &device->framebuffers, (uint64_t)info->framebuffer) ||
		(views &&
			has_window(device, views->pAttachments,
				views->attachmentCount))) {
		shape.kind = GP_PASS_WINDOW;
	}
	return finish(shape, info->renderArea);
}

static void add_view(const struct gp_vk_device *device,
	struct gp_pass_shape *shape, const VkRenderingAttachmentInfo *info,
	bool is_depth) {
	if (!info || !info->imageView) {
		return;
	}
	add_attachment(shape, recall(&device->views, (uint64_t)info->imageView),
		is_depth);
	if (info->resolveMode != VK_RESOLVE_MODE_NONE &&
		has_window(device, &info->resolveImageView, 1)) {
		shape->kind = GP_PASS_WINDOW;
	}
}

struct gp_pass_shape gp_vk_shape_of_rendering(
	const struct gp_vk_device *device, const VkRenderingInfo *info) {
	struct gp_pass_shape shape = {.kind = GP_PASS_COLOR};
	for (uint32_t i = 0; i < info->colorAttachmentCount; i++) {
		add_view(device, &shape, &info->pColorAttachments[i], false);
	}
	add_view(device, &shape, info->pDepthAttachment, true);
	add_view(device, &shape, info->pStencilAttachment, true);
	return finish(shape, info->renderArea);
}
