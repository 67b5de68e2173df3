#ifndef GP_COUNTERS_PASS_GROUP_H
#define GP_COUNTERS_PASS_GROUP_H

#include <stddef.h>

#include "counters/pass.h"

/*
 * How passes are shown to people, in the overlay and the command alike.
 * docs/passes.md states the rules in words.
 */

#define GP_PASS_TITLE_SIZE (GP_LABEL_SIZE + GP_PASS_NAME_SIZE + 32)

/* One pass, or several in a row that are steps of one effect. */
struct gp_pass_group {
	size_t count;
	/* It has the game's own label, or else may guess: "(shadow map?)". */
	char title[GP_PASS_TITLE_SIZE];
};

/* The group that begins with the first of these, which are at least one. */
struct gp_pass_group gp_pass_group_at(
	const struct gp_pass_result *passes, size_t count);

/* Whether two names differ in no more than their " #2". */
bool gp_pass_names_share_shape(const char *a, const char *b);

#endif
