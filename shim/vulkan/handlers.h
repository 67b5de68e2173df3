#ifndef GP_SHIM_VULKAN_HANDLERS_H
#define GP_SHIM_VULKAN_HANDLERS_H

/* All that the handlers of families.txt may use. */

#include <stdlib.h>

#include "counters/calls/tally.h"
#include "shim/hooks/thread.h"
#include "shim/record/event.h"
#include "shim/session/surface.h"
#include "shim/vulkan/cuts.h"
#include "shim/vulkan/images.h"
#include "shim/vulkan/lifetime.h"
#include "shim/vulkan/present.h"
#include "shim/vulkan/queries.h"
#include "shim/vulkan/submit.h"
#include "shim/vulkan/swapchain.h"
#include "shim/vulkan/targets.h"
#include "shim/vulkan/window.h"

/* After TIME, whose `ns` it reads. The rest describes the call's object. */
#define GP_VK_SLOW(name, event_kind, ...) \
	if (ns >= GP_SLOW_CALL_NS) { \
		gp_event_add(&(struct gp_event){.call = (name), \
			.kind = (event_kind), \
			.ns = ns, \
			.object = {.hash = 0, __VA_ARGS__}}); \
	}

/*
 * Part of each entry point of a command that is only counted, so that nothing
 * moves its arguments. `is_draw` is false for the binding of a pipeline.
 */
static inline bool gp_vk_plain_command(
	VkCommandBuffer handle, bool is_draw, uintptr_t stack) {
	const struct gp_vk_entry *entry =
		gp_vk_handles_entry(&gp_vk_dispatchable, (uintptr_t)handle);
	if (__builtin_expect(!entry || gp_this_thread.in_hook, 0)) {
		return false;
	}
	struct gp_vk_commands *commands = entry->value;
	commands->counts.draws += is_draw;
	commands->counts.pipeline_binds += !is_draw;
	gp_this_thread.in_hook = UINTPTR_MAX;
	gp_this_thread.hook_stack = stack;
	return true;
}

#endif
