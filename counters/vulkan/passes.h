#ifndef GP_COUNTERS_VULKAN_PASSES_H
#define GP_COUNTERS_VULKAN_PASSES_H

#include <pthread.h>

#include "counters/pass.h"
#include "counters/vulkan/timestamps.h"

/*
 * The passes of one recording of a game's command buffer, each with a timestamp
 * before it. A pass lasts until the next one's, or until its batch ends, so
 * nothing is written inside a pass or between its suspension and resumption.
 */

#define GP_VK_BUFFER_PASSES 256

struct gp_vk_passes {
	struct gp_vk_pass_supply *supply;
	/* The buffer, and the frames that have yet to read its timestamps. */
	_Atomic uint32_t users;
	_Atomic uint32_t submits; /* each overwrites the timestamps */
	struct gp_vk_timestamps timestamps;
	uint32_t count;
	struct gp_pass passes[GP_VK_BUFFER_PASSES];
	struct gp_vk_passes *next_spare;
};

/* A device's spare ones. */
struct gp_vk_pass_supply {
	const struct gp_vk *vk;
	pthread_mutex_t lock;
	struct gp_vk_passes *spare;
	uint32_t made;
};

void gp_vk_pass_supply_init(
	struct gp_vk_pass_supply *supply, const struct gp_vk *vk);
/* Once all have been released. */
void gp_vk_pass_supply_finish(struct gp_vk_pass_supply *supply);

/* An empty one with one user, or NULL. */
struct gp_vk_passes *gp_vk_passes_claim(struct gp_vk_pass_supply *supply);
void gp_vk_passes_release(struct gp_vk_passes *passes);

/* Outside any pass. Once it is full, its last pass stands for the rest. */
void gp_vk_passes_cut(struct gp_vk_passes *passes, VkCommandBuffer buffer,
	const struct gp_pass *next);

#endif
