#ifndef GP_CLI_STACKS_UNWIND_H
#define GP_CLI_STACKS_UNWIND_H

#include "cli/stacks/tree.h"

/* Turns one process's snapshots into nodes of a tree, with libdw. */
struct gp_unwinder;

struct gp_unwinder *gp_unwinder_create(pid_t pid, struct gp_tree *tree);
void gp_unwinder_destroy(struct gp_unwinder *unwinder);

bool gp_unwinder_is_32_bit(const struct gp_unwinder *unwinder);

/* For when the process has loaded code. */
void gp_unwinder_read_maps(struct gp_unwinder *unwinder);

/* `wait` is NULL for a thread that was running. */
struct gp_tree_node *gp_unwind(struct gp_unwinder *unwinder,
	const struct gp_snapshot *snapshot, const struct gp_wait *wait);

#endif
