#include <stdlib.h>

#include "counters/vulkan/passes.h"

#define MAX_MADE 512
#define RESET_TOGETHER 16

void gp_vk_pass_supply_init(
	struct gp_vk_pass_supply *supply, const struct gp_vk *vk) {
	*supply = (struct gp_vk_pass_supply){.vk = vk};
	pthread_mutex_init(&supply->lock, NULL);
}

void gp_vk_pass_supply_finish(struct gp_vk_pass_supply *supply) {
	while (supply->spare) {
		struct gp_vk_passes *passes = supply->spare;
		supply->spare = passes->next_spare;
		gp_vk_timestamps_finish(&passes->timestamps, supply->vk);
		free(passes);
	}
	pthread_mutex_destroy(&supply->lock);
}

static struct gp_vk_passes *create(struct gp_vk_pass_supply *supply) {
	struct gp_vk_passes *passes = malloc(sizeof(*passes));
	bool made = passes &&
		gp_vk_timestamps_init(
			&passes->timestamps, supply->vk, GP_VK_BUFFER_PASSES);
	if (!made) {
		free(passes);
		return NULL;
	}
	passes->supply = supply;
	return passes;
}

struct gp_vk_passes *gp_vk_passes_claim(struct gp_vk_pass_supply *supply) {
	pthread_mutex_lock(&supply->lock);
	struct gp_vk_passes *passes = supply->spare;
	bool makes = !passes && supply->made < MAX_MADE;
	supply->spare = passes ? passes->next_spare : NULL;
	supply->made += makes;
	pthread_mutex_unlock(&supply->lock);
	if (makes) {
		passes = create(supply);
	}
	if (passes) {
		passes->users = 1;
		passes->submits = 0;
		passes->count = 0;
	}
	return passes;
}

void gp_vk_passes_release(struct gp_vk_passes *passes) {
	uint32_t users = passes ? atomic_fetch_sub(&passes->users, 1) : 0;
	if (users == 1) {
		struct gp_vk_pass_supply *supply = passes->supply;
		pthread_mutex_lock(&supply->lock);
		passes->next_spare = supply->spare;
		supply->spare = passes;
		pthread_mutex_unlock(&supply->lock);
	}
}

void gp_vk_passes_cut(struct gp_vk_passes *passes, VkCommandBuffer buffer,
	const struct gp_pass *next) {
	const struct gp_vk *vk = passes->supply->vk;
	if (passes->count == GP_VK_BUFFER_PASSES) {
		struct gp_pass *last = &passes->passes[passes->count - 1];
		*last = (struct gp_pass){.shape.kind = GP_PASS_REST,
			.draw_calls = last->draw_calls};
		return;
	}
	if (passes->count % RESET_TOGETHER == 0) {
		vk->CmdResetQueryPool(buffer, passes->timestamps.pool,
			passes->count, RESET_TOGETHER);
	}
	gp_vk_timestamps_write(&passes->timestamps, vk, buffer, passes->count);
	passes->passes[passes->count++] = *next;
}
