#include <string.h>
#include <unistd.h>

#include "cli/common/lookup.h"
#include "cli/common/memory.h"
#include "cli/stacks/tree.h"

/*
 * Recursion makes new stacks without end. Past this many nodes, which take
 * 50 MB, a new stack keeps only its innermost functions.
 */
#define NODES_MAX 500000
#define FUNCTIONS_WHEN_FULL 2

/* Past this many, a wait loses its file's name. */
#define WAITS_MAX 20000

static void free_functions(struct gp_tree_function *table) {
	for (struct gp_tree_function *each = table; each;
		each = each->hh.next) {
		free(each->wait);
	}
	GP_TABLE_FREE(table);
}

void gp_tree_finish(struct gp_tree *tree) {
	GP_TABLE_FREE(tree->nodes);
	free_functions(tree->functions);
	free_functions(tree->waits);
	while (tree->modules) {
		struct gp_tree_module *module = tree->modules;
		tree->modules = module->next;
		gp_symbols_finish(&module->symbols);
		elf_end(module->elf);
		if (module->fd >= 0) {
			close(module->fd);
		}
		free(module->image);
		free(module->build_id);
		free(module->path);
		free(module);
	}
}

struct gp_tree_function *gp_tree_function(
	struct gp_tree *tree, struct gp_tree_module *module, uint64_t address) {
	struct gp_tree_function_key key;
	memset(&key, 0, sizeof(key));
	key.module = module;
	key.address = address;
	struct gp_tree_function *function;
	HASH_FIND(hh, tree->functions, &key, sizeof(key), function);
	if (!function) {
		function = gp_alloc(1, sizeof(*function));
		memcpy(&function->key, &key, sizeof(key));
		HASH_ADD(hh, tree->functions, key, sizeof(key), function);
	}
	return function;
}

struct gp_tree_function *gp_tree_wait(
	struct gp_tree *tree, const struct gp_wait *wait) {
	struct gp_wait key = *wait;
	struct gp_tree_function *function;
	HASH_FIND(hh, tree->waits, &key, sizeof(key), function);
	if (!function && HASH_COUNT(tree->waits) >= WAITS_MAX) {
		memset(key.file, 0, sizeof(key.file));
		HASH_FIND(hh, tree->waits, &key, sizeof(key), function);
	}
	if (!function) {
		function = gp_alloc(1, sizeof(*function));
		function->wait = gp_alloc(1, sizeof(key));
		*function->wait = key;
		HASH_ADD_KEYPTR(
			hh, tree->waits, function->wait, sizeof(key), function);
	}
	return function;
}

static struct gp_tree_node *find_node(struct gp_tree *tree,
	struct gp_tree_node *caller, struct gp_tree_function *function,
	bool may_add) {
	struct gp_tree_node_key key;
	memset(&key, 0, sizeof(key));
	key.caller = caller;
	key.function = function;
	struct gp_tree_node *node;
	HASH_FIND(hh, tree->nodes, &key, sizeof(key), node);
	if (!node && may_add) {
		node = gp_alloc(1, sizeof(*node));
		node->key = key;
		HASH_ADD(hh, tree->nodes, key, sizeof(key), node);
	}
	return node;
}

struct gp_tree_node *gp_tree_add(struct gp_tree *tree,
	struct gp_tree_function *const *functions, size_t count) {
	bool may_add = HASH_COUNT(tree->nodes) < NODES_MAX ||
		count <= FUNCTIONS_WHEN_FULL;
	struct gp_tree_node *node = NULL;
	while (count > 0) {
		node = find_node(tree, node, functions[--count], may_add);
		if (!node) {
			node = find_node(tree, NULL, &tree->cut, true);
			count = FUNCTIONS_WHEN_FULL;
			may_add = true;
		}
	}
	return node;
}
