#include <locale.h>
#include <stdlib.h>

#include "counters/util/number.h"

static const uint64_t powers_of_ten[] = {1, 10, 100, 1000, 10000, 100000,
	1000000, 10000000, 100000000, 1000000000, 10000000000, 100000000000,
	1000000000000, 10000000000000, 100000000000000, 1000000000000000,
	10000000000000000, 100000000000000000, 1000000000000000000,
	10000000000000000000U};

static char *put_digits(char *out, uint64_t number, unsigned width) {
	for (char *digit = out + width; digit > out; number /= 10) {
		*--digit = (char)('0' + number % 10);
	}
	return out + width;
}

char *gp_put_count(char *out, uint64_t count) {
	unsigned width = 1;
	while (width < 20 && count >= powers_of_ten[width]) {
		width++;
	}
	return put_digits(out, count, width);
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

char *gp_put_thousandths(char *out, double value) {
	if (!(value >= 0 && value < 99)) {
		return gp_put_fixed(out, value, 3);
	}
	uint32_t scaled = (uint32_t)(value * 1000 + 0.5);
	uint32_t whole = scaled / 1000, fraction = scaled % 1000;
	if (whole >= 10) {
		*out++ = (char)('0' + whole / 10);
		whole %= 10;
	}
	out[0] = (char)('0' + whole);
	out[1] = '.';
	out[2] = (char)('0' + fraction / 100);
	out[3] = (char)('0' + fraction / 10 % 10);
	out[4] = (char)('0' + fraction % 10);
	return out + 5;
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
