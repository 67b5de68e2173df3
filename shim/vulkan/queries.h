#ifndef GP_SHIM_VULKAN_QUERIES_H
#define GP_SHIM_VULKAN_QUERIES_H

/* Where the queries of hardware counters may stand in the game's buffers. */

#include "amd/vulkan_monitor.h"
#include "shim/vulkan/commands.h"
#include "shim/vulkan/describe.h"

/* Whether they were asked for and can be had. If only asked for, it says so. */
bool gp_vk_queries_choose(struct gp_vk_monitor_choice *choice,
	const struct gp_vk_physical *physical, const VkDeviceCreateInfo *info);

/*
 * Before a pass, a dispatch or secondary buffers. A query that cannot enclose
 * them ends here, since it could not end inside a pass.
 */
void gp_vk_queries_before_work(struct gp_vk_commands *commands, bool encloses);
void gp_vk_queries_before_end(struct gp_vk_commands *commands);

#endif
