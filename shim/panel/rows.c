#include <string.h>

#include "counters/times.h"
#include "shim/panel/rows.h"
#include "util/array.h"

/* Counters that nobody asked for fill the panel up to this many rows. */
#define COMPACT_ROWS 8

enum rank {
	RANK_NAMED,
	RANK_MATCHED,
	RANK_HEADLINE,
	RANK_HARDWARE,
	RANK_HIDDEN,
};

static enum rank rank_unasked(const struct gp_counter *counter) {
	static const char headlines[][24] = {"draw_calls", "primitives",
		"fragment_invocations", "gpu_busy_ms", "gpu_clock_mhz",
		"gpu_temp_c", "gpu_power_w"};
	for (size_t i = 0; i < GP_LENGTH(headlines); i++) {
		if (strcmp(counter->name, headlines[i]) == 0) {
			return RANK_HEADLINE;
		}
	}
	return counter->presets & GP_PRESET_LIGHT ? RANK_HIDDEN : RANK_HARDWARE;
}

static enum rank rank_of(const struct gp_column *column) {
	if (column->choice == GP_CHOICE_DEFAULT) {
		return rank_unasked(column->counter);
	}
	return column->choice == GP_CHOICE_NAMED ? RANK_NAMED : RANK_MATCHED;
}

void gp_panel_rows_choose(
	struct gp_panel_rows *rows, const struct gp_plan *plan) {
	*rows = (struct gp_panel_rows){0};
	for (enum rank rank = 0; rank < RANK_HIDDEN; rank++) {
		bool asked = rank <= RANK_MATCHED;
		for (size_t i = GP_TIME_COLUMNS; i < plan->column_count; i++) {
			const struct gp_column *column = &plan->columns[i];
			if (rank_of(column) != rank) {
				continue;
			}
			if (rows->count <
				(asked ? GP_PANEL_ROWS : COMPACT_ROWS)) {
				rows->columns[rows->count++] = column;
			} else if (asked) {
				rows->left_out++;
			}
		}
	}
}
