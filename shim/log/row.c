#include <string.h>

#include "shim/log/row.h"
#include "util/number.h"

#define SECOND_DECIMALS 6
#define MILLISECOND_DECIMALS 3

size_t gp_row_max_length(const struct gp_plan *plan) {
	_Static_assert(
		GP_NAME_MAX >= GP_NUMBER_MAX, "names are the longest cells");
	return plan->column_count * (GP_NAME_MAX + 1);
}

char *gp_row_put_header(char *out, const struct gp_plan *plan) {
	for (size_t i = 0; i < plan->column_count; i++) {
		out = stpcpy(out, plan->columns[i].counter->name);
		*out++ = ',';
	}
	out[-1] = '\n';
	return out;
}

static char *put_real(
	char *out, const struct gp_counter *counter, double real) {
	const char *unit = counter->unit;
	if (unit[0] == 'm' && unit[1] == 's' && unit[2] == '\0') {
		/* Most times are zero in most frames. */
		return real == 0
			? mempcpy(out, "0.000", strlen("0.000"))
			: gp_put_fixed(out, real, MILLISECOND_DECIMALS);
	}
	if (unit[0] == 's' && unit[1] == '\0') {
		return gp_put_fixed(out, real, SECOND_DECIMALS);
	}
	/* Formulas run in doubles, even those that only add up counts. */
	if (counter->type == GP_TYPE_COUNT && real >= 0 && real < 0x1p63 &&
		real == (double)(int64_t)real) {
		return gp_put_count(out, (uint64_t)(int64_t)real);
	}
	return gp_put_real(out, real);
}

char *gp_row_put(
	char *out, const struct gp_plan *plan, const struct gp_value *values) {
	const struct gp_column *end = plan->columns + plan->column_count;
	for (const struct gp_column *column = plan->columns; column < end;
		column++) {
		const struct gp_value *value = &values[column->slot];
		if (value->kind == GP_VALUE_COUNT) {
			out = gp_put_count(out, value->count);
		} else if (value->kind == GP_VALUE_REAL) {
			out = put_real(out, column->counter, value->real);
		}
		*out++ = ',';
	}
	out[-1] = '\n';
	return out;
}
