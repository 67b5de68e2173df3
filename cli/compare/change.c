#include <math.h>
#include <stdint.h>

#include "cli/common/statistics.h"
#include "cli/compare/change.h"
#include "util/array.h"

#define LEAST_VALUES 10

/* Longer series are averaged into this many batches, to bound the work. */
#define BATCHES_MAX 512

/* Likeness below this adds no variance, but would use up freedom. */
#define NEGLIGIBLE 0.05

/* A series' mean, and how far another run's might lie from it. */
struct estimate {
	double mean;
	double variance; /* of the mean */
	double freedom; /* degrees of freedom of that variance */
};

static double autocovariance(const double *centred, size_t count, size_t lag) {
	double sum = 0;
	for (size_t i = lag; i < count; i++) {
		sum += centred[i] * centred[i - lag];
	}
	return sum / (double)count;
}

/*
 * Neighbouring frames are alike, so n frames tell less than n independent
 * ones. The variance takes in the autocovariances for as long as each pair of
 * them is positive (Geyer's initial positive sequence). A window of w lags
 * leaves about n / w independent stretches.
 */
static void estimate_variance(
	struct estimate *estimate, const double *centred, size_t count) {
	double plain = autocovariance(centred, count, 0);
	double sum = -plain;
	size_t lags = 0;
	for (; lags + 2 <= count / 4 || lags == 0; lags += 2) {
		double pair = autocovariance(centred, count, lags) +
			autocovariance(centred, count, lags + 1);
		if (pair <= NEGLIGIBLE * plain && lags > 0) {
			break;
		}
		sum += 2 * pair;
	}
	double window = 2 * (double)lags - 1;
	/* Centring on the series' own mean took `window` values' worth. */
	estimate->variance = fmax(sum, plain) / ((double)count - window);
	estimate->freedom = (double)count / window;
}

static struct estimate estimate_of(const double *values, size_t count) {
	struct gp_range range = gp_range_of(values, count);
	struct estimate estimate = {range.mean, NAN, NAN};
	if (range.count < LEAST_VALUES) {
		return estimate;
	}
	size_t batches = range.count < BATCHES_MAX ? range.count : BATCHES_MAX;
	double per_batch = (double)range.count / (double)batches;
	double centred[BATCHES_MAX] = {0};
	uint64_t known = 0;
	for (size_t i = 0; i < count; i++) {
		if (!isnan(values[i])) {
			centred[known++ * batches / range.count] +=
				(values[i] - range.mean) / per_batch;
		}
	}
	estimate_variance(&estimate, centred, batches);
	return estimate;
}

/* The 97.5th percentile of Student's t, at the whole degree below. */
static double student_t(double freedom) {
	static const double few[] = {12.706, 12.706, 4.303, 3.182, 2.776};
	if ((size_t)freedom < GP_LENGTH(few)) {
		return few[(size_t)freedom];
	}
	/* Abramowitz and Stegun 26.7.5. */
	double step = 1 / floor(freedom);
	return 1.959964 + step * (2.372271 + step * (2.8225 + step * 2.555849));
}

struct gp_change gp_change_of(const double *before, size_t before_count,
	const double *after, size_t after_count) {
	struct estimate a = estimate_of(before, before_count);
	struct estimate b = estimate_of(after, after_count);
	double variance = a.variance + b.variance;
	double margin = variance;
	if (variance > 0 && isfinite(variance)) {
		/* Welch and Satterthwaite. */
		double freedom = 1 /
			(pow(a.variance / variance, 2) / a.freedom +
				pow(b.variance / variance, 2) / b.freedom);
		margin = student_t(freedom) * sqrt(variance);
	}
	double difference = b.mean - a.mean;
	return (struct gp_change){
		a.mean, b.mean, difference - margin, difference + margin};
}

bool gp_change_is_significant(const struct gp_change *change) {
	return change->low > 0 || change->high < 0;
}

double gp_change_percent(const struct gp_change *change, double amount) {
	return 100 * amount / fabs(change->before);
}
