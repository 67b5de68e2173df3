#ifndef GP_COUNTERS_VULKAN_TIMER_H
#define GP_COUNTERS_VULKAN_TIMER_H

#include "counters/vulkan/vulkan.h"

/*
 * What submits tell the timer of the queue that will present their work. They
 * may come from any thread, and on any of the device's queues.
 */

/*
 * Gives the buffers to put first and last in the queue's next batch. False if
 * that batch goes without.
 */
bool gp_vk_timer_bracket(struct gp_vk_timer *timer,
	const struct gp_vk_queue *queue, VkCommandBuffer buffers[2]);

/* A batch cannot take our buffers, so its frame has no time. */
void gp_vk_timer_miss(struct gp_vk_timer *timer);

/* A submit with our buffers failed. Their results will never come. */
void gp_vk_timer_fail(struct gp_vk_timer *timer);

#endif
