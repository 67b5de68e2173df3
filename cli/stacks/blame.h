#ifndef GP_CLI_STACKS_BLAME_H
#define GP_CLI_STACKS_BLAME_H

#include "cli/stacks/growth.h"
#include "counters/event.h"
#include "counters/hitch/budget.h"

/* What a hitch's time went into. docs/culprits.md states the rule. */
struct gp_culprit {
	double ms; /* beyond what ordinary frames spend there */
	enum gp_part part; /* of the budget, which holds that time */
	char *text;
	char *group; /* what like culprits have in common; NULL if the text */
	/* Each is NULL if it has none. They last as long as their source. */
	const char *function, *caller, *module, *system_call, *file;
	const struct gp_object *object; /* of a slow call */
	bool is_cut;
};

struct gp_culprit_list {
	struct gp_culprit *items;
	size_t count;
};

/* Takes its texts. One with the same text as an earlier one adds to that. */
void gp_culprit_list_add(
	struct gp_culprit_list *list, struct gp_culprit culprit);
void gp_culprit_list_finish(struct gp_culprit_list *list);

/* Adds each call that grew by `least_ms` or more. */
void gp_blame_calls(const struct gp_growth *growth, double least_ms,
	struct gp_culprit_list *list);

/* For a tree of the samples inside one GL call. `caller` may be NULL. */
struct gp_call_origin {
	const char *caller;
	bool compiled;
};

struct gp_call_origin gp_blame_origin(const struct gp_growth *growth);

#endif
