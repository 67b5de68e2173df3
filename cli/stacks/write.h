#ifndef GP_CLI_STACKS_WRITE_H
#define GP_CLI_STACKS_WRITE_H

#include <stdio.h>

#include "cli/stacks/tree.h"

/* Writing a capture's stacks, in the format of docs/log-format.md. */

#define GP_STACKS_HEADER "gpuprof-stacks,1\n"

/* One long frame, or a stretch of ordinary ones. All zero is empty. */
struct gp_frame_batch {
	uint64_t surface, first_frame;
	uint64_t frame_count;
	double time_s, frame_ms; /* the last frame's, and the sum */
	struct gp_batch_sample {
		struct gp_tree_node *node;
		uint64_t us;
		uint64_t at_us; /* since its frame began */
	} *samples;
	size_t count;
};

struct gp_stack_writer {
	FILE *file;
	struct gp_tree *tree;
	uint32_t modules, functions, nodes; /* how many are written */
};

void gp_stack_writer_begin(struct gp_stack_writer *writer);

/* It may reorder the samples. */
void gp_stack_writer_add(
	struct gp_stack_writer *writer, struct gp_frame_batch *batch);

#endif
