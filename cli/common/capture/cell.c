#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/cell.h"

/* A double holds any whole number of this many digits. */
#define EXACT_DIGITS 15

static bool read_any_number(const char *text, double *value) {
	char copy[128];
	size_t length = strspn(text, "0123456789.,eE+-");
	if (text[length] != '\0' || length >= sizeof(copy)) {
		return false;
	}
	memcpy(copy, text, length + 1);
	char *comma = strchr(copy, ',');
	if (comma) {
		*comma = '.';
	}
	char *end;
	*value = strtod(copy, &end);
	return end != copy && *end == '\0' && isfinite(*value);
}

/*
 * strtod alone would take most of a report's time. Dividing one exact double
 * by another rounds just as it does, and covers nearly every cell.
 */
bool gp_cell_number(const char *text, double *value, char *mark) {
	static const double tens[EXACT_DIGITS + 1] = {1, 1e1, 1e2, 1e3, 1e4,
		1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
	uint64_t digits = 0;
	size_t count = 0, decimals = 0;
	const char *next = text + (*text == '-' || *text == '+');
	for (; *next >= '0' && *next <= '9'; next++, count++) {
		digits = digits * 10 + (uint64_t)(*next - '0');
	}
	*mark = '\0';
	if (*next == '.' || *next == ',') {
		*mark = *next++;
		for (; *next >= '0' && *next <= '9'; next++, decimals++) {
			digits = digits * 10 + (uint64_t)(*next - '0');
		}
		count += decimals;
	}
	if (*next != '\0' || count == 0 || count > EXACT_DIGITS) {
		return read_any_number(text, value);
	}
	double size = (double)(int64_t)digits / tens[decimals];
	*value = *text == '-' ? -size : size;
	return true;
}
