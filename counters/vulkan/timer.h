#ifndef GP_COUNTERS_VULKAN_TIMER_H
#define GP_COUNTERS_VULKAN_TIMER_H

#include "counters/vulkan/breakdown.h"

/*
 * What submits tell the timer of the queue that will present their work. They
 * may come from any thread, and on any of the device's queues.
 */

#define GP_VK_UNTIMED UINT64_MAX

/*
 * Gives the buffers to put first and last in the queue's next batch, and
 * returns the batch's number, or GP_VK_UNTIMED if it goes without.
 */
uint64_t gp_vk_timer_bracket(struct gp_vk_timer *timer,
	const struct gp_vk_queue *queue, VkCommandBuffer buffers[2]);

/* For each of that batch's buffers that has passes, or is wanted. */
void gp_vk_timer_add_passes(
	struct gp_vk_timer *timer, const struct gp_vk_submitted *buffer);

/* Just before the frame ends. Gives nothing unless it has all of its passes. */
void gp_vk_timer_list_passes(
	struct gp_vk_timer *timer, struct gp_vk_pass_taker *taker);

/* After a present that has begun no frame, since `end` opens one at once. */
void gp_vk_timer_pause(struct gp_vk_timer *timer);

/* A batch cannot take our buffers, so its frame has no time. */
void gp_vk_timer_miss(struct gp_vk_timer *timer);

/* A submit with our buffers failed. Their results will never come. */
void gp_vk_timer_fail(struct gp_vk_timer *timer);

#endif
