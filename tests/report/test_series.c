#include "cli/common/capture/series.h"
#include "cli/common/statistics.h"
#include "tests/report/commands.h"
#include "tests/support/random.h"

#define MOST 3500

static double random_value(int digits, int decimals, bool odd) {
	const double oddities[] = {1e300, -1e15, 1e15, 1.0 / 3, 5e-324};
	if (odd && random_below(1000) == 0) {
		return oddities[random_below(5)];
	}
	return round((drand48() - 0.3) * pow(10, digits)) / pow(10, decimals);
}

Test(series, gives_back_exactly_what_it_took) {
	for (int seed = 0; seed < 400; seed++) {
		srand48(seed);
		int digits = random_below(17), decimals = random_below(10);
		int unknown_percent = random_below(3) * 50;
		size_t count = 1 + random_below(MOST);
		double values[MOST], read[MOST];
		struct gp_series series = {0};
		/* Some columns hardly ever change. */
		int run = seed % 3 == 0 ? 1000 : 1;
		for (size_t i = 0; i < count; i++) {
			if (i > 0 && random_below(run) > 0) {
				values[i] = values[i - 1];
			} else if (random_below(100) < unknown_percent) {
				values[i] = NAN;
			} else {
				values[i] = random_value(
					digits, decimals, seed % 2);
			}
			gp_series_append(&series, values[i]);
		}
		size_t first = random_below(count);
		gp_series_read(&series, first, count - first, read + first);
		for (size_t i = 0; i < count; i++) {
			double got =
				i < first ? gp_series_at(&series, i) : read[i];
			if (isnan(values[i]) ? !isnan(got) : got != values[i]) {
				cr_assert_fail("seed %d: %.17g became %.17g",
					seed, values[i], got);
			}
		}
		gp_series_finish(&series);
	}
}

Test(series, a_percentile_is_that_of_the_sorted_values) {
	for (int seed = 0; seed < 300; seed++) {
		srand48(seed);
		int count = 1 + random_below(MOST);
		double sorted[MOST + 1] = {0}, shuffled[MOST];
		for (int i = 0; i < count; i++) {
			/* Every other list has many ties. */
			sorted[i + 1] = sorted[i] +
				(seed % 2 ? drand48() : random_below(50) == 0);
			int place = random_below(i + 1);
			shuffled[i] = place < i ? shuffled[place] : 0;
			shuffled[place] = sorted[i];
		}
		double rank = drand48() * (count - 1);
		int below = (int)rank;
		double expected = sorted[below] +
			(rank - below) * (sorted[below + 1] - sorted[below]);
		double percent = count > 1 ? 100 * rank / (count - 1) : 50;
		cr_assert_float_eq(gp_percentile(shuffled, count, percent),
			expected, 1e-9, "seed %d", seed);
	}
}
