#ifndef GP_COUNTERS_VULKAN_BREAKDOWN_H
#define GP_COUNTERS_VULKAN_BREAKDOWN_H

#include "counters/source.h"
#include "counters/vulkan/passes.h"

/*
 * The passes that were submitted for one timer's frames, from the submit until
 * their rows are filled. Batches are named by the timer's numbers.
 */

/* All zero is empty. */
struct gp_vk_breakdown {
	struct gp_vk_run *runs; /* of buffers, in the order of their submits */
};

/* What one submitted command buffer holds. */
struct gp_vk_submitted {
	uint64_t batch;
	struct gp_vk_passes *passes; /* NULL if it begins none */
	uint32_t resumed_draws; /* in a pass that an earlier buffer began */
	bool has_uncut_pass;
	bool is_wanted; /* its frame may be broken into passes */
};

/* Takes the passes of a frame, in order. */
struct gp_vk_pass_taker {
	void (*take)(
		struct gp_vk_pass_taker *taker, const struct gp_pass *pass);
};

/* Before the submit is counted in `passes`. False if there is no memory. */
bool gp_vk_breakdown_add(struct gp_vk_breakdown *breakdown,
	const struct gp_vk_submitted *buffer);

/* Hands on those that are new, each of which must then get a row. */
void gp_vk_breakdown_list(
	struct gp_vk_breakdown *breakdown, struct gp_vk_pass_taker *taker);

/* These forget those of the batches before `end`, and those not listed. */
void gp_vk_breakdown_drop(struct gp_vk_breakdown *breakdown, uint64_t end);
void gp_vk_breakdown_drop_unlisted(struct gp_vk_breakdown *breakdown);

/* The batch has run, between these two timestamps. */
void gp_vk_breakdown_read(struct gp_vk_breakdown *breakdown,
	const struct gp_vk *vk, uint64_t batch, const uint64_t ticks[2]);

/* The frame has the oldest passes, those of the batches before `end`. */
void gp_vk_breakdown_fill(const struct gp_vk_breakdown *breakdown, uint64_t end,
	const struct gp_request *request, const struct gp_frame *frame);

#endif
