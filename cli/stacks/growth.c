#include <stdlib.h>

#include "cli/common/memory.h"
#include "cli/stacks/growth.h"

/* The ordinary frames are those on either side that are not much longer. */
#define ORDINARY_MS 1000.0
#define BATCHES_MAX 200
#define LONGEST_ORDINARY 1.25

void gp_growth_init(struct gp_growth *growth, const struct gp_stacks *stacks) {
	*growth = (struct gp_growth){
		.stacks = stacks,
		.node_of_call = gp_alloc(stacks->call_count, sizeof(uint32_t)),
	};
}

void gp_growth_finish(struct gp_growth *growth) {
	free(growth->nodes);
	free(growth->node_of_call);
}

void gp_growth_clear(struct gp_growth *growth) {
	for (size_t i = 0; i < growth->count; i++) {
		growth->node_of_call[growth->nodes[i].call] = 0;
	}
	growth->count = 0;
	GP_PUSH(growth->nodes, growth->count, (struct gp_growth_node){0});
}

void gp_growth_add(
	struct gp_growth *growth, const struct gp_stack_sample *sample) {
	uint32_t fresh_callee = 0;
	for (uint32_t call = sample->call;;
		call = growth->stacks->calls[call].caller) {
		bool is_fresh = call != 0 && growth->node_of_call[call] == 0;
		if (is_fresh) {
			growth->node_of_call[call] = (uint32_t)growth->count;
			GP_PUSH(growth->nodes, growth->count,
				(struct gp_growth_node){.call = call});
		}
		uint32_t index = growth->node_of_call[call];
		struct gp_growth_node *node = &growth->nodes[index];
		node->ms += sample->ms;
		if (fresh_callee != 0) {
			growth->nodes[fresh_callee].caller = index;
			growth->nodes[fresh_callee].next = node->first_callee;
			node->first_callee = fresh_callee;
		}
		fresh_callee = is_fresh ? index : 0;
		if (call == 0) {
			return;
		}
	}
}

static void add_ordinary(
	struct gp_growth *growth, const struct gp_stack_batch *batch) {
	const struct gp_stacks *stacks = growth->stacks;
	for (size_t i = 0; i < batch->sample_count; i++) {
		const struct gp_stack_sample *sample =
			&stacks->samples[batch->first_sample + i];
		for (uint32_t call = sample->call; call != 0;
			call = stacks->calls[call].caller) {
			uint32_t node = growth->node_of_call[call];
			growth->nodes[node].usual_ms += node ? sample->ms : 0;
		}
	}
}

/* Returns how long the frames that it added lasted. */
static double add_side(struct gp_growth *growth,
	const struct gp_stack_batch *frame, ptrdiff_t step, double usual_ms) {
	const struct gp_stacks *stacks = growth->stacks;
	ptrdiff_t index = frame - stacks->batches + step;
	double ms = 0;
	for (int tried = 0; tried < BATCHES_MAX && ms < ORDINARY_MS &&
		index >= 0 && (size_t)index < stacks->batch_count;
		tried++, index += step) {
		const struct gp_stack_batch *batch = &stacks->batches[index];
		if (batch->surface == frame->surface &&
			batch->frame_ms / (double)batch->frame_count <
				usual_ms * LONGEST_ORDINARY + 2) {
			add_ordinary(growth, batch);
			ms += batch->frame_ms;
		}
	}
	return ms;
}

void gp_growth_compare(struct gp_growth *growth,
	const struct gp_stack_batch *frame, double usual_ms) {
	double ms = add_side(growth, frame, -1, usual_ms) +
		add_side(growth, frame, 1, usual_ms);
	for (size_t i = 0; ms > 0 && i < growth->count; i++) {
		growth->nodes[i].usual_ms *= usual_ms / ms;
	}
}

uint32_t gp_growth_next(const struct gp_growth *growth, uint32_t node,
	uint32_t top, bool enters) {
	const struct gp_growth_node *nodes = growth->nodes;
	if (enters && nodes[node].first_callee) {
		return nodes[node].first_callee;
	}
	while (node != top && !nodes[node].next) {
		node = nodes[node].caller;
	}
	return node == top ? 0 : nodes[node].next;
}
