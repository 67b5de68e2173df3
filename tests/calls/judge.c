#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "tests/calls/judge.h"

struct judged play_and_judge(const char *const *argv, const char *const *env) {
	struct run ran =
		run_profiled((struct launch){.argv = argv, .env = env});
	write_file("printed.csv", ran.out);
	struct judged game = {.log = table_read("log.csv")};
	game.budgets = calloc(game.log.rows + 1, sizeof(*game.budgets));
	game.hitches = calloc(game.log.rows + 1, sizeof(*game.hitches));
	struct gp_hitch_finder finder = {0};
	for (size_t row = 0; row < game.log.rows; row++) {
		struct gp_facts facts = {.frame = row + 1};
		for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
			const char *column = gp_fact_column(fact);
			facts.values[fact] = table_has(&game.log, column)
				? table_number(&game.log, row, column)
				: NAN;
		}
		game.budgets[facts.frame] =
			*gp_hitch_finder_add(&finder, &facts);
		if (facts.frame == game.log.rows) {
			gp_hitch_finder_end(&finder);
		}
		for (struct gp_hitch hitch;
			gp_hitch_finder_next(&finder, &hitch);) {
			game.hitches[hitch.frame] = hitch;
		}
	}
	return game;
}

void expect_part(const struct judged *game, size_t frame, enum gp_part part) {
	const struct gp_hitch *hitch = &game->hitches[frame];
	cr_assert_eq(hitch->frame, frame, "frame %zu is no hitch", frame);
	for (enum gp_part other = 0; other < GP_PART_COUNT; other++) {
		cr_expect(other == GP_PART_CORE ||
				hitch->excess_ms[other] <=
					hitch->excess_ms[part],
			"frame %zu is not %s: %s", frame, gp_part_name(part),
			hitch->evidence);
	}
}
