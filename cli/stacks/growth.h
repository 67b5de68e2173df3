#ifndef GP_CLI_STACKS_GROWTH_H
#define GP_CLI_STACKS_GROWTH_H

#include "cli/stacks/read.h"

/* One long frame's call tree, with what ordinary frames spend in each call. */

/* Node 0 is the root, so elsewhere 0 is "none". Times include the callees. */
struct gp_growth_node {
	uint32_t call;
	uint32_t caller, first_callee, next; /* nodes */
	double ms, usual_ms;
};

struct gp_growth {
	const struct gp_stacks *stacks;
	struct gp_growth_node *nodes;
	size_t count;
	uint32_t *node_of_call;
};

void gp_growth_init(struct gp_growth *growth, const struct gp_stacks *stacks);
void gp_growth_finish(struct gp_growth *growth);

/* For each frame: clear, add its samples, then compare. */
void gp_growth_clear(struct gp_growth *growth);
void gp_growth_add(
	struct gp_growth *growth, const struct gp_stack_sample *sample);
void gp_growth_compare(struct gp_growth *growth,
	const struct gp_stack_batch *frame, double usual_ms);

/* Walks all under `top`, into the node's callees if `enters`. 0 at the end. */
uint32_t gp_growth_next(const struct gp_growth *growth, uint32_t node,
	uint32_t top, bool enters);

static inline double gp_growth_ms(
	const struct gp_growth *growth, uint32_t node) {
	return growth->nodes[node].ms - growth->nodes[node].usual_ms;
}

static inline const struct gp_stack_function *gp_growth_function(
	const struct gp_growth *growth, uint32_t node) {
	return gp_stacks_function(growth->stacks, growth->nodes[node].call);
}

#endif
