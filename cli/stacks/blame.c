#include <stdlib.h>
#include <string.h>

#include "cli/common/memory.h"
#include "cli/stacks/blame.h"
#include "cli/stacks/names.h"
#include "counters/util/array.h"

/* The blame passes to a function's callees if they have this much of it. */
#define CALLEES_SHARE 0.7
/* A call is said to wait, or to compile, if this much of it did. */
#define WAIT_SHARE 0.5
#define COMPILER_SHARE 0.3
/* A library that has more calls than this below it is the game's engine. */
#define LIBRARY_DEPTH 16

void gp_culprit_list_add(
	struct gp_culprit_list *list, struct gp_culprit culprit) {
	for (size_t i = 0; i < list->count; i++) {
		if (strcmp(list->items[i].text, culprit.text) == 0) {
			list->items[i].ms += culprit.ms;
			free(culprit.text);
			free(culprit.group);
			return;
		}
	}
	GP_PUSH(list->items, list->count, culprit);
}

void gp_culprit_list_finish(struct gp_culprit_list *list) {
	for (size_t i = 0; i < list->count; i++) {
		free(list->items[i].text);
		free(list->items[i].group);
	}
	free(list->items);
	*list = (struct gp_culprit_list){0};
}

static enum gp_code code_of(const struct gp_growth *growth, uint32_t node) {
	return gp_growth_function(growth, node)->code;
}

static uint32_t caller_of(const struct gp_growth *growth, uint32_t node) {
	return growth->nodes[node].caller;
}

static bool is_under(
	const struct gp_growth *growth, uint32_t node, uint32_t top) {
	while (node != top && node != 0) {
		node = caller_of(growth, node);
	}
	return node == top;
}

/* What is under a call. Each function is the one that grew most, or NULL. */
struct contents {
	double compiler_ms, wait_ms;
	uint32_t wait; /* a node */
	const struct gp_stack_function *api;
	bool has_driver;
};

static struct contents look_under(
	const struct gp_growth *growth, uint32_t top) {
	struct contents found = {0};
	double api_ms = gp_growth_ms(growth, top) / 2;
	uint32_t node = top;
	do {
		const struct gp_stack_function *function =
			gp_growth_function(growth, node);
		double ms = gp_growth_ms(growth, node);
		found.compiler_ms += function->is_compiler ? ms : 0;
		if (function->code == GP_CODE_WAIT && ms > 0) {
			found.wait_ms += ms;
			if (!found.wait ||
				ms > gp_growth_ms(growth, found.wait)) {
				found.wait = node;
			}
		} else if (function->code == GP_CODE_DRIVER && ms > api_ms) {
			found.has_driver = true;
			if (!found.api && gp_is_api_function(function->name)) {
				found.api = function;
			}
		}
		node = gp_growth_next(
			growth, node, top, !function->is_compiler);
	} while (node != 0);
	return found;
}

/* Of the code under the node, the module in which most time was spent. */
static const char *busiest_module(
	const struct gp_growth *growth, uint32_t top) {
	const struct gp_stacks *stacks = growth->stacks;
	double *ms = gp_alloc(stacks->module_count, sizeof(*ms));
	for (uint32_t node = growth->nodes[top].first_callee; node;
		node = gp_growth_next(growth, node, top, true)) {
		double grown = gp_growth_ms(growth, node);
		uint32_t caller = caller_of(growth, node);
		ms[gp_growth_function(growth, node)->module] += grown;
		if (caller != top) {
			ms[gp_growth_function(growth, caller)->module] -= grown;
		}
	}
	size_t best = 0;
	for (size_t i = 0; i < stacks->module_count; i++) {
		best = ms[i] > ms[best] ? i : best;
	}
	free(ms);
	return best ? stacks->modules[best].name : "generated code";
}

struct call_words {
	const char *start, *words;
	bool takes_file;
};

static struct call_words words_for(const char *call) {
	static const struct call_words table[] = {
		{"open", "blocked opening", true},
		{"read", "blocked reading", true},
		{"pread", "blocked reading", true},
		{"write", "blocked writing", true},
		{"pwrite", "blocked writing", true},
		{"wait", "waiting for a child process", false},
		{"nanosleep", "asleep", false},
		{"clock_nanosleep", "asleep", false},
	};
	for (size_t i = 0; i < GP_LENGTH(table); i++) {
		if (strncmp(call, table[i].start, strlen(table[i].start)) ==
			0) {
			return table[i];
		}
	}
	return (struct call_words){.words = "blocked"};
}

/* `in` is the library function that waited, or NULL. */
static char *describe_wait(
	const struct gp_stack_function *wait, const char *in) {
	const char *call = wait->system_call, *file = wait->file;
	struct call_words words = words_for(call);
	if (*call == '\0') {
		return gp_format("blocked in a page fault%s%s",
			in ? " in " : "", in ? in : "");
	}
	if (words.takes_file && strcmp(file, "[pipe]") == 0) {
		return gp_format("%s a pipe%s%s", words.words, in ? " in " : "",
			in ? in : "");
	}
	if (words.takes_file && *file) {
		return gp_format("%s %s", words.words, file);
	}
	char *text =
		gp_format("%s in ", words.takes_file ? "blocked" : words.words);
	if (in && !strstr(call, in)) {
		gp_append(&text, "%s (%s)", in, call);
	} else {
		gp_append(&text, "%s", call);
	}
	gp_append(&text, "%s%s", *file ? " on " : "", file);
	return text;
}

static void describe(const struct gp_growth *growth, uint32_t node,
	struct gp_culprit *culprit) {
	const struct gp_stack_function *function =
		gp_growth_function(growth, node);
	struct contents under = look_under(growth, node);
	bool is_game = function->code == GP_CODE_GAME;
	bool in_driver = !is_game && (under.has_driver || under.api);
	if (under.api && !is_game) {
		function = under.api;
	}
	if (function->module) {
		culprit->function = function->name;
		culprit->module =
			growth->stacks->modules[function->module].name;
	}
	const char *in = function->has_symbol ? function->name : NULL;
	culprit->part = in_driver ? GP_PART_DRAW : GP_PART_GAME;
	if (under.compiler_ms > culprit->ms * COMPILER_SHARE &&
		(in_driver || (culprit->is_cut && !culprit->caller))) {
		culprit->part = GP_PART_SHADER;
		culprit->text = gp_format("the driver's compiler%s%s",
			under.api ? ", in " : "", under.api ? in : "");
	} else if (under.wait_ms > culprit->ms * WAIT_SHARE && !is_game) {
		const struct gp_stack_function *wait =
			gp_growth_function(growth, under.wait);
		culprit->part = in_driver ? GP_PART_DRAW : GP_PART_SLEEP;
		culprit->system_call =
			*wait->system_call ? wait->system_call : NULL;
		culprit->file = *wait->file ? wait->file : NULL;
		culprit->text = describe_wait(
			wait, in_driver && !under.api ? "the driver" : in);
	} else if (in_driver && !under.api) {
		culprit->text = gp_format("in the driver");
	} else if (function->module) {
		culprit->text = gp_format("in %s", function->name);
	} else {
		culprit->text =
			gp_format("in %s", busiest_module(growth, node));
	}
}

/*
 * Nobody can mend the inside of a library, so the blame goes to the game's call
 * into it.
 */
static uint32_t way_in(const struct gp_growth *growth, uint32_t node) {
	uint32_t entry = node;
	bool in_driver = false;
	int depth = 0;
	for (uint32_t at = node;
		at != 0 && code_of(growth, at) != GP_CODE_GAME &&
		code_of(growth, at) != GP_CODE_CUT;
		at = caller_of(growth, at)) {
		const struct gp_stack_function *function =
			gp_growth_function(growth, at);
		in_driver |= function->code == GP_CODE_DRIVER ||
			function->is_compiler;
		depth = function->code == GP_CODE_DRIVER ? 0 : depth + 1;
		if (depth > LIBRARY_DEPTH && !in_driver) {
			return code_of(growth, node) == GP_CODE_WAIT
				? caller_of(growth, node)
				: node;
		}
		/* Above the driver may be SDL, or the whole of an engine. */
		bool is_above = in_driver && function->code != GP_CODE_DRIVER &&
			code_of(growth, entry) == GP_CODE_DRIVER &&
			!function->is_compiler;
		entry = is_above && depth > 3 ? entry : at;
	}
	return entry;
}

static void blame(const struct gp_growth *growth, uint32_t node,
	struct gp_culprit_list *list) {
	struct gp_culprit culprit = {.ms = gp_growth_ms(growth, node)};
	for (uint32_t at = node; at != 0; at = caller_of(growth, at)) {
		culprit.is_cut = code_of(growth, at) == GP_CODE_CUT;
	}
	const struct gp_stack_function *caller =
		gp_growth_function(growth, caller_of(growth, node));
	culprit.caller = caller->module ? caller->name : NULL;
	describe(growth, node, &culprit);
	if (culprit.caller) {
		gp_append(&culprit.text, "%s from %s",
			strstr(culprit.text, "compiler, in ") ? "" : ",",
			culprit.caller);
	}
	gp_append(&culprit.text, culprit.is_cut ? " (stack cut short)" : "");
	gp_culprit_list_add(list, culprit);
}

static bool passes_blame(
	const struct gp_growth *growth, uint32_t node, double least_ms) {
	double ms = 0;
	for (uint32_t callee = growth->nodes[node].first_callee; callee;
		callee = growth->nodes[callee].next) {
		double grown = gp_growth_ms(growth, callee);
		ms += grown >= least_ms ? grown : 0;
	}
	return ms >= gp_growth_ms(growth, node) * CALLEES_SHARE;
}

void gp_blame_calls(const struct gp_growth *growth, double least_ms,
	struct gp_culprit_list *list) {
	uint32_t blamed = 0;
	for (uint32_t node = growth->nodes[0].first_callee; node != 0;) {
		bool grew = gp_growth_ms(growth, node) >= least_ms &&
			!(blamed && is_under(growth, node, blamed));
		bool passes = grew && passes_blame(growth, node, least_ms);
		if (grew && !passes) {
			blamed = way_in(growth, node);
			blame(growth, blamed, list);
		}
		node = gp_growth_next(growth, node, 0, passes);
	}
}

struct gp_call_origin gp_blame_origin(const struct gp_growth *growth) {
	struct gp_call_origin origin = {
		.compiled = look_under(growth, 0).compiler_ms >
			growth->nodes[0].ms * COMPILER_SHARE};
	double most_ms = 0;
	for (uint32_t node = growth->nodes[0].first_callee; node != 0;) {
		const struct gp_stack_function *caller =
			gp_growth_function(growth, caller_of(growth, node));
		bool is_entry = code_of(growth, node) == GP_CODE_DRIVER;
		if (is_entry && caller->module &&
			growth->nodes[node].ms > most_ms) {
			most_ms = growth->nodes[node].ms;
			origin.caller = caller->name;
		}
		node = gp_growth_next(growth, node, 0, !is_entry);
	}
	return origin;
}
