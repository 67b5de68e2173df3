#ifndef GP_CLI_COMMON_CAPTURE_CELL_H
#define GP_CLI_COMMON_CAPTURE_CELL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Reads a finite decimal number that is all of `text`. `mark` is set to its
 * decimal mark, '.' or ',', or to '\0' if it has none.
 */
bool gp_cell_number(const char *text, double *value, char *mark);

/* Reads "2024-3-9 17:05:59.25" as seconds since 1970. */
bool gp_cell_date(const char *text, double *seconds);

/* A double holds any whole number of this many digits. */
#define GP_EXACT_DIGITS 15

/* Appends the digits at `text` to `digits`, and returns their end. */
static inline const char *gp_cell_digits(const char *text, uint64_t *digits) {
	for (;; text++) {
		uint64_t digit = (uint64_t)(unsigned char)*text - '0';
		if (digit > 9) {
			return text;
		}
		*digits = *digits * 10 + digit;
	}
}

/*
 * Reads a number such as "-12.5" and returns its end, or `text` if there is
 * none or it is too long.
 *
 * strtod would take most of a report's time. Dividing one exact double by
 * another rounds just as it does, and covers nearly every cell.
 */
static inline const char *gp_cell_scan(
	const char *text, char mark, double *value) {
	static const double tens[GP_EXACT_DIGITS + 1] = {1, 1e1, 1e2, 1e3, 1e4,
		1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
	uint64_t digits = 0;
	const char *next = gp_cell_digits(text, &digits);
	size_t count = (size_t)(next - text);
	double sign = 1;
	if (count == 0 && *text == '-') {
		next = gp_cell_digits(text + 1, &digits);
		count = (size_t)(next - text) - 1;
		sign = -1;
	}
	if (*next != mark || mark == '\0') {
		if (count == 0 || count > GP_EXACT_DIGITS) {
			return text;
		}
		*value = (double)(int64_t)digits * sign;
		return next;
	}
	const char *end = gp_cell_digits(next + 1, &digits);
	size_t decimals = (size_t)(end - next) - 1;
	if (count + decimals == 0 || count + decimals > GP_EXACT_DIGITS) {
		return text;
	}
	*value = (double)(int64_t)digits * sign / tens[decimals];
	return end;
}

#endif
