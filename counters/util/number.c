#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/number.h"

static const uint64_t powers_of_ten[] = {1, 10, 100, 1000, 10000, 100000,
	1000000, 10000000, 100000000, 1000000000, 10000000000, 100000000000,
	1000000000000, 10000000000000, 100000000000000, 1000000000000000,
	10000000000000000, 100000000000000000, 1000000000000000000,
	10000000000000000000U};

/* clang-format off */
#define TEN(s) s "0" s "1" s "2" s "3" s "4" s "5" s "6" s "7" s "8" s "9"
#define HUNDRED(s) \
	TEN(s "0") TEN(s "1") TEN(s "2") TEN(s "3") TEN(s "4") \
	TEN(s "5") TEN(s "6") TEN(s "7") TEN(s "8") TEN(s "9")

const char gp_thousandths[] =
	HUNDRED(".0") HUNDRED(".1") HUNDRED(".2") HUNDRED(".3") HUNDRED(".4")
	HUNDRED(".5") HUNDRED(".6") HUNDRED(".7") HUNDRED(".8") HUNDRED(".9");
/* clang-format on */

static const char *three_digits(uint64_t number) {
	return &gp_thousandths[4 * number + 1];
}

static char *put_digits(char *out, uint64_t number, unsigned width) {
	char *at = out + width;
	while (at - out >= 3) {
		uint64_t thousands = number / 1000;
		at -= 3;
		memcpy(at, three_digits(number - thousands * 1000), 3);
		number = thousands;
	}
	for (; at > out; number /= 10) {
		*--at = (char)('0' + number % 10);
	}
	return out + width;
}

char *gp_put_large_count(char *out, uint64_t count) {
	uint64_t thousands = count / 1000;
	out = gp_put_count(out, thousands);
	memcpy(out, three_digits(count - thousands * 1000), 3);
	return out + 3;
}

static char *put_scientific(char *out, double value) {
	unsigned exponent = 0;
	for (; value >= 10; exponent++) {
		value /= 10;
	}
	out = gp_put_fixed(out, value, 12);
	*out++ = 'e';
	return gp_put_count(out, exponent);
}

char *gp_put_fixed(char *out, double value, unsigned decimals) {
	if (value < 0) {
		*out++ = '-';
		value = -value;
	}
	if (value >= 1e18) {
		return put_scientific(out, value);
	}
	int64_t scale = (int64_t)powers_of_ten[decimals];
	int64_t whole = (int64_t)value;
	double scaled = (value - (double)whole) * (double)scale + 0.5;
	int64_t fraction = (int64_t)scaled;
	if (fraction == scale) {
		whole++;
		fraction = 0;
	}
	out = gp_put_count(out, (uint64_t)whole);
	*out++ = '.';
	return put_digits(out, (uint64_t)fraction, decimals);
}

char *gp_put_real(char *out, double value) {
	unsigned decimals = 3;
	double size = value < 0 ? -value : value;
	while (decimals < 15 && size * (double)powers_of_ten[decimals] < 1e6) {
		decimals++;
	}
	out = gp_put_fixed(out, value, decimals);
	for (; decimals > 3 && out[-1] == '0'; decimals--) {
		out--;
	}
	return out;
}

double gp_parse_real(const char *text, const char **end) {
	/* glibc hands out its static C locale here, so this cannot fail. */
	locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
	char *rest = NULL;
	double value = strtod_l(text, &rest, c_locale);
	freelocale(c_locale);
	*end = rest;
	return value;
}
