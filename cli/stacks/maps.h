#ifndef GP_CLI_STACKS_MAPS_H
#define GP_CLI_STACKS_MAPS_H

#include "cli/stacks/tree.h"

/* A range of a process's memory that holds code. */
struct gp_mapping {
	uint64_t start, end;
	uint64_t base; /* where its file's first byte is mapped */
	struct gp_tree_module *module; /* NULL for generated code */
};

struct gp_maps {
	struct gp_mapping *list; /* in order */
	size_t count;
};

/* Adds new modules to the tree. Free `list`. Empty if the process has ended. */
struct gp_maps gp_maps_read(pid_t pid, struct gp_tree *tree);

/* NULL if there is no code at that address. */
const struct gp_mapping *gp_maps_find(
	const struct gp_maps *maps, uint64_t address);

/* Whether the same files are in the same places. */
bool gp_maps_have_same_files(const struct gp_maps *a, const struct gp_maps *b);

#endif
