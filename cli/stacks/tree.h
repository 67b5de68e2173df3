#ifndef GP_CLI_STACKS_TREE_H
#define GP_CLI_STACKS_TREE_H

#include "cli/stacks/blocked.h"
#include "cli/stacks/symbols.h"
#include "counters/util/table.h"

/*
 * Every stack that a recording has seen, each as a node of one tree. A `number`
 * is what the file calls the thing, and is 0 until it has been written.
 */

/* A file of code that the game has mapped. */
struct gp_tree_module {
	char *path; /* as the game sees it */
	uint64_t inode;
	int64_t changed_ns;
	bool is_system; /* one of the system's libraries */
	int fd; /* negative if it has none, or cannot be read */
	char *image; /* the vDSO's bytes */
	size_t image_size;
	Elf *elf; /* NULL if it is no ELF file */
	char *build_id;
	struct gp_symbols symbols; /* read when the module is written */
	uint32_t number;
	struct gp_tree_module *next;
};

/* With no module, it is a wait or one of the tree's two marks. */
struct gp_tree_function {
	struct gp_tree_function_key {
		struct gp_tree_module *module;
		uint64_t address;
	} key;
	struct gp_wait *wait;
	uint32_t number;
	UT_hash_handle hh;
};

struct gp_tree_node {
	struct gp_tree_node_key {
		struct gp_tree_node *caller; /* NULL for the outermost */
		struct gp_tree_function *function;
	} key;
	uint32_t number;
	UT_hash_handle hh;
};

/* All zero is empty. */
struct gp_tree {
	struct gp_tree_module *modules;
	struct gp_tree_function *functions, *waits;
	struct gp_tree_function cut; /* stands for the callers that are lost */
	struct gp_tree_function generated; /* code that is in no file */
	struct gp_tree_node *nodes;
};

void gp_tree_finish(struct gp_tree *tree);

struct gp_tree_function *gp_tree_function(
	struct gp_tree *tree, struct gp_tree_module *module, uint64_t address);
struct gp_tree_function *gp_tree_wait(
	struct gp_tree *tree, const struct gp_wait *wait);

/* The innermost function is first. */
struct gp_tree_node *gp_tree_add(struct gp_tree *tree,
	struct gp_tree_function *const *functions, size_t count);

#endif
