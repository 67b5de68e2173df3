#ifndef GP_COUNTERS_UTIL_NUMBER_H
#define GP_COUNTERS_UTIL_NUMBER_H

#include <stdint.h>

/* Numbers as text, with a decimal point whatever the game's locale. */

/* The most bytes that one of the gp_put_ functions writes. */
#define GP_NUMBER_MAX 40

/* These return the end of what they wrote, and do not terminate it. */
char *gp_put_count(char *out, uint64_t count);

/* `value` is finite, and `decimals` is 1 to 15. From 1e18 on: "1.234e20". */
char *gp_put_fixed(char *out, double value, unsigned decimals);

/* The same with three decimals, and quicker. */
char *gp_put_thousandths(char *out, double value);

/* At least three decimals, and seven significant digits down to 1e-9. */
char *gp_put_real(char *out, double value);

/* strtod in the C locale. */
double gp_parse_real(const char *text, const char **end);

#endif
