#include <criterion/criterion.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/number.h"
#include "tests/support/random.h"

static char text[GP_NUMBER_MAX + 1];

static const char *ended(char *end) {
	*end = '\0';
	return text;
}

Test(number, counts_agree_with_printf) {
	srand48(3);
	uint64_t power = 1;
	size_t wrong = 0;
	for (int i = 0; i < 20000; i++) {
		/* Every power of ten and its neighbour below, then any size. */
		uint64_t count = i < 40
			? power - (i % 2)
			: ((uint64_t)mrand48() << 32 ^ lrand48()) >> i % 64;
		power *= i % 2 ? 10 : 1;
		char expected[32];
		snprintf(expected, sizeof(expected), "%" PRIu64, count);
		wrong +=
			strcmp(ended(gp_put_count(text, count)), expected) != 0;
	}
	cr_assert_eq(wrong, 0);
	cr_assert_str_eq(
		ended(gp_put_count(text, UINT64_MAX)), "18446744073709551615");
}

Test(number, fixed_decimals_round_and_carry) {
	cr_expect_str_eq(ended(gp_put_fixed(text, 0, 3)), "0.000");
	cr_expect_str_eq(ended(gp_put_fixed(text, 16.6666, 3)), "16.667");
	cr_expect_str_eq(ended(gp_put_fixed(text, 9.9996, 3)), "10.000");
	cr_expect_str_eq(ended(gp_put_fixed(text, 0.0404, 3)), "0.040");
	cr_expect_str_eq(ended(gp_put_fixed(text, -2.5, 6)), "-2.500000");
	cr_expect_str_eq(
		ended(gp_put_fixed(text, 86400.000001, 6)), "86400.000001");
}

Test(number, thousandths_agree_with_printf) {
	size_t wrong = 0;
	/* Steps of 0.0007, never on a tie, through both ways of writing. */
	for (int i = -1000; i < 150000; i++) {
		double value = i * 0.0007 + 0.00001;
		char expected[32];
		snprintf(expected, sizeof(expected), "%.3f", value);
		wrong += strcmp(ended(gp_put_thousandths(text, value)),
				 expected) != 0;
	}
	cr_assert_eq(wrong, 0);
}

Test(number, millionths_agree_with_printf) {
	size_t wrong = 0;
	/* Never on a tie. The first rounds up to a whole number. */
	for (int i = 0; i < 20000; i++) {
		double value = 0.9999997 + i * (i % 2 ? 7.654321 : -0.000123);
		char expected[32];
		snprintf(expected, sizeof(expected), "%.6f", value);
		wrong += strcmp(ended(gp_put_millionths(text, value)),
				 expected) != 0;
	}
	cr_expect_eq(wrong, 0);
	cr_expect_str_eq(
		ended(gp_put_millionths(text, 5e9)), "5000000000.000000");
}

Test(number, reals_keep_seven_digits_at_any_size) {
	srand48(4);
	double worst = 0;
	for (int i = 0; i < 20000; i++) {
		double value = (1 + random_below(9000000) / 1e6) *
			pow(10, i % 40 - 9) * (i % 3 ? 1 : -1);
		worst = fmax(worst,
			fabs(strtod(ended(gp_put_real(text, value)), NULL) /
					value -
				1));
	}
	cr_assert_lt(worst, 1e-6);
	cr_expect_str_eq(ended(gp_put_real(text, 3)), "3.000");
	cr_expect_str_eq(ended(gp_put_real(text, 0.03125)), "0.03125");
}
