#ifndef TESTS_CALLS_JUDGE_H
#define TESTS_CALLS_JUDGE_H

#include "counters/hitch/hitch.h"
#include "tests/support/run.h"
#include "tests/support/table.h"

/* A game's log and what the rule makes of it. The arrays are by frame. */
struct judged {
	struct table log;
	struct gp_budget *budgets;
	struct gp_hitch *hitches; /* all zero where there is none */
};

struct judged play_and_judge(const char *const *argv, const char *const *env);

/* Whatever a loaded machine adds in waits for a core is passed over. */
void expect_part(const struct judged *game, size_t frame, enum gp_part part);

#endif
