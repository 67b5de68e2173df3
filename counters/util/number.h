#ifndef GP_COUNTERS_UTIL_NUMBER_H
#define GP_COUNTERS_UTIL_NUMBER_H

#include <stdint.h>
#include <string.h>

/* Numbers as text, with a decimal point whatever the game's locale. */

/* The most bytes that one of the gp_put_ functions writes. */
#define GP_NUMBER_MAX 40

/* From ".000" to ".999", so that three digits take one division. */
extern const char gp_thousandths[] __attribute__((visibility("hidden")));

/* These return the end of what they wrote, and do not terminate it. */
char *gp_put_large_count(char *out, uint64_t count);

static inline char *gp_put_count(char *out, uint64_t count) {
	if (count < 10) {
		*out = (char)('0' + count);
		return out + 1;
	}
	if (count < 100) {
		memcpy(out, &gp_thousandths[4 * count + 2], 2);
		return out + 2;
	}
	if (count < 1000) {
		memcpy(out, &gp_thousandths[4 * count + 1], 3);
		return out + 3;
	}
	return gp_put_large_count(out, count);
}

/* `value` is finite, and `decimals` is 1 to 15. From 1e18 on: "1.234e20". */
char *gp_put_fixed(char *out, double value, unsigned decimals);

/* The same with three decimals, and quicker. */
static inline char *gp_put_thousandths(char *out, double value) {
	if (!(value >= 0 && value < 99)) {
		return gp_put_fixed(out, value, 3);
	}
	uint32_t scaled = (uint32_t)(value * 1000 + 0.5);
	size_t fraction = scaled % 1000;
	out = gp_put_count(out, scaled / 1000);
	memcpy(out, &gp_thousandths[4 * fraction], 4);
	return out + 4;
}

/* The same with six, as for a time in seconds. */
static inline char *gp_put_millionths(char *out, double value) {
	if (!(value >= 0 && value < 1e9)) {
		return gp_put_fixed(out, value, 6);
	}
	uint32_t whole = (uint32_t)value;
	uint32_t scaled = (uint32_t)((value - whole) * 1e6 + 0.5);
	if (scaled == 1000000) {
		whole++;
		scaled = 0;
	}
	size_t high = scaled / 1000, low = scaled % 1000;
	out = gp_put_count(out, whole);
	memcpy(out, &gp_thousandths[4 * high], 4);
	memcpy(out + 4, &gp_thousandths[4 * low + 1], 3);
	return out + 7;
}

/* At least three decimals, and seven significant digits down to 1e-9. */
char *gp_put_real(char *out, double value);

/* strtod in the C locale. */
double gp_parse_real(const char *text, const char **end);

#endif
