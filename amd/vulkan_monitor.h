#ifndef GP_AMD_VULKAN_MONITOR_H
#define GP_AMD_VULKAN_MONITOR_H

/*
 * RADV's counters, through VK_KHR_performance_query. A query cannot span
 * command buffers, so each has its own, and a frame's value is their sum.
 */

#include "counters/source.h"
#include "counters/vulkan/vulkan.h"

#define GP_VK_MONITOR_COUNTERS 5

extern const struct gp_source_impl gp_vk_monitor_source;

/* The driver's numbers for our counters, on one family of queues. */
struct gp_vk_monitor_choice {
	uint32_t family;
	uint32_t indices[GP_VK_MONITOR_COUNTERS];
};

/* Fills in `indices`. False if the driver lacks one of the counters. */
bool gp_vk_monitor_choose(struct gp_vk_monitor_choice *choice,
	const VkPerformanceCounterKHR *counters,
	const VkPerformanceCounterDescriptionKHR *descriptions, uint32_t count);

VkQueryPoolPerformanceCreateInfoKHR gp_vk_monitor_request(
	const struct gp_vk_monitor_choice *choice);

/* Takes the profiling lock, before anything is recorded. NULL if it cannot. */
struct gp_vk_monitor *gp_vk_monitor_create(
	const struct gp_vk *vk, struct gp_vk_monitor_choice choice);
/* After its queries and its sampler. Takes NULL. */
void gp_vk_monitor_destroy(struct gp_vk_monitor *monitor);

/* One command buffer's query, for all its recordings. */
struct gp_vk_query;

struct gp_vk_query *gp_vk_query_create(struct gp_vk_monitor *monitor);
void gp_vk_query_destroy(struct gp_vk_query *query);
void gp_vk_query_begin(const struct gp_vk_query *query, VkCommandBuffer buffer);
void gp_vk_query_end(const struct gp_vk_query *query, VkCommandBuffer buffer);

/* Just before its buffer is submitted to `queue`. */
void gp_vk_query_submit(struct gp_vk_query *query, VkQueue queue);

/* The open frame has work that no query covers, so its cells stay empty. */
void gp_vk_monitor_miss(struct gp_vk_monitor *monitor);

#endif
