#include <string.h>

#include "counters/util/text.h"
#include "shim/vulkan/cuts.h"
#include "shim/vulkan/targets.h"

static const char *open_label(const struct gp_vk_commands *commands) {
	uint32_t depth = commands->label_depth < GP_VK_LABEL_DEPTH
		? commands->label_depth
		: GP_VK_LABEL_DEPTH;
	return depth > 0 ? commands->labels[depth - 1] : "";
}

/* False if the buffer has a pass that gets no timestamp. */
static bool can_cut(struct gp_vk_commands *commands) {
	if (commands->cuts && !commands->passes) {
		commands->passes =
			gp_vk_passes_claim(&commands->device->pass_supply);
		commands->cuts = commands->passes != NULL;
	}
	commands->has_uncut_pass |= !commands->cuts;
	return commands->cuts;
}

static void cut(struct gp_vk_commands *commands, struct gp_pass_shape shape) {
	struct gp_pass next = {.shape = shape};
	const char *label = open_label(commands);
	memcpy(next.label, label, strlen(label));
	gp_vk_commands_settle_draws(commands);
	gp_vk_passes_cut(commands->passes, commands->handle, &next);
}

void gp_vk_begin_render_pass(
	struct gp_vk_commands *commands, const VkRenderPassBeginInfo *info) {
	commands->counts.passes++;
	bool cuts = can_cut(commands);
	if (cuts) {
		cut(commands,
			gp_vk_shape_of_render_pass(commands->device, info));
	}
}

void gp_vk_begin_rendering(
	struct gp_vk_commands *commands, const VkRenderingInfo *info) {
	if (info->flags & VK_RENDERING_RESUMING_BIT) {
		return;
	}
	commands->counts.passes++;
	bool cuts = can_cut(commands);
	if (cuts) {
		cut(commands, gp_vk_shape_of_rendering(commands->device, info));
	}
}

/* A run of dispatches under one label is one pass. */
void gp_vk_dispatch(struct gp_vk_commands *commands) {
	commands->counts.dispatches++;
	bool cuts = can_cut(commands);
	if (!cuts) {
		return;
	}
	const struct gp_vk_passes *passes = commands->passes;
	const struct gp_pass *open =
		passes->count > 0 ? &passes->passes[passes->count - 1] : NULL;
	if (!open || open->shape.kind != GP_PASS_COMPUTE ||
		strcmp(open->label, open_label(commands)) != 0) {
		cut(commands, (struct gp_pass_shape){.kind = GP_PASS_COMPUTE});
	}
}

void gp_vk_push_label(struct gp_vk_commands *commands, const char *label) {
	if (commands->cuts && commands->label_depth < GP_VK_LABEL_DEPTH) {
		gp_copy_plain(commands->labels[commands->label_depth],
			GP_LABEL_SIZE, label, -1);
	}
	commands->label_depth++;
}

/* It may have been pushed in another buffer. */
void gp_vk_pop_label(struct gp_vk_commands *commands) {
	commands->label_depth -= commands->label_depth > 0;
}
