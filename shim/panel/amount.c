#include <string.h>

#include "counters/value.h"
#include "shim/panel/amount.h"
#include "util/array.h"

static double magnitude(double value) {
	return value < 0 ? -value : value;
}

static char *put_number(char *out, double value, bool whole) {
	if (!isfinite(value)) {
		return stpcpy(out, "-");
	}
	double size = magnitude(value);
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
	for (; magnitude(value) >= 1024 && step + 1 < GP_LENGTH(units);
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
	for (; magnitude(value) >= (step == 0 ? 9999.5 : 999.5) &&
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
