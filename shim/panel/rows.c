#include <string.h>

#include "counters/times.h"
#include "counters/util/array.h"
#include "shim/panel/rows.h"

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

static char *put_number(char *out, double value, bool whole) {
	if (!isfinite(value)) {
		return stpcpy(out, "-");
	}
	double size = __builtin_fabs(value);
	if (size >= 1e18) {
		return gp_put_fixed(out, value, 1);
	}
	if (whole || size >= 99.95) {
		out = value < 0 ? stpcpy(out, "-") : out;
		return gp_put_count(out, (uint64_t)(size + 0.5));
	}
	unsigned decimals = size >= 9.995 ? 1 : 2;
	return gp_put_fixed(out, value, size > 0 && size < 0.1 ? 3 : decimals);
}

struct gp_amount gp_amount_plain(double value) {
	struct gp_amount amount = {.unit = ""};
	put_number(amount.number, value, false);
	return amount;
}

static struct gp_amount amount_of_bytes(double value) {
	static const char units[][4] = {"B", "KiB", "MiB", "GiB", "TiB"};
	size_t step = 0;
	for (; __builtin_fabs(value) >= 1024 && step + 1 < GP_LENGTH(units);
		step++) {
		value /= 1024;
	}
	struct gp_amount amount = {.unit = units[step]};
	put_number(amount.number, value, step == 0);
	return amount;
}

static const char *short_unit(const struct gp_counter *counter) {
	static const struct {
		char unit[8], symbol[4];
	} symbols[] = {{"percent", "%"}, {"celsius", "C"}, {"watts", "W"},
		{"volts", "V"}, {"ms", "ms"}, {"rpm", "rpm"}};
	for (size_t i = 0; i < GP_LENGTH(symbols); i++) {
		if (strcmp(counter->unit, symbols[i].unit) == 0) {
			return symbols[i].symbol;
		}
	}
	return strstr(counter->name, counter->unit) ? "" : counter->unit;
}

struct gp_amount gp_amount_of(const struct gp_counter *counter, double value) {
	static const char prefixes[] = "kMGT";
	if (strcmp(counter->unit, "bytes") == 0) {
		return amount_of_bytes(value);
	}
	size_t step = 0;
	for (; __builtin_fabs(value) >= (step == 0 ? 9999.5 : 999.5) &&
		prefixes[step];
		step++) {
		value /= 1000;
	}
	/* A rare event's mean must not round to none. */
	bool whole = step == 0 && counter->type == GP_TYPE_COUNT &&
		(value == 0 || value >= 1);
	struct gp_amount amount = {.unit = short_unit(counter)};
	char *end = put_number(amount.number, value, whole);
	if (step > 0) {
		*end = prefixes[step - 1];
	}
	return amount;
}
