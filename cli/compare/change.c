#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "cli/common/memory.h"
#include "cli/common/statistics.h"
#include "cli/compare/change.h"
#include "counters/util/array.h"

#define LEAST_VALUES 10

/* Longer series are averaged into this many batches, to bound the work. */
#define BATCHES_MAX 512

/* Likeness below this adds no variance, but would use up freedom. */
#define NEGLIGIBLE 0.05

/* Pooled, four runs have two degrees of freedom. One would show nothing. */
#define LEAST_RUNS 4

/* From here on, Student's t is as good as the normal distribution. */
#define FREEDOM_MAX 1000

/* A percentile's noise is read off this many deviations to either side. */
#define PERCENTILE_REACH 2.5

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
	struct gp_estimate *estimate, const double *centred, size_t count) {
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

struct gp_estimate gp_estimate_mean(const double *values, size_t count) {
	struct gp_range range = gp_range_of(values, count);
	struct gp_estimate estimate = {
		.value = range.mean, .variance = NAN, .freedom = NAN};
	if (range.count < LEAST_VALUES) {
		return estimate;
	}
	size_t batches = range.count < BATCHES_MAX ? range.count : BATCHES_MAX;
	double per_batch = (double)range.count / (double)batches;
	double centred[BATCHES_MAX];
	size_t known = 0, next = 0;
	for (size_t batch = 0; batch < batches; batch++) {
		size_t end =
			(size_t)((uint64_t)(batch + 1) * range.count / batches);
		double sum = 0;
		for (; known < end; next++) {
			if (!isnan(values[next])) {
				sum += values[next] - range.mean;
				known++;
			}
		}
		centred[batch] = sum / per_batch;
	}
	estimate_variance(&estimate, centred, batches);
	return estimate;
}

/*
 * Woodruff's method: the share of values above the percentile is a mean, so it
 * has a known noise, and the percentiles that far to each side bound this one.
 */
struct gp_estimate gp_estimate_percentile(
	const double *values, size_t count, double percent) {
	double *scratch = gp_alloc(count, sizeof(*scratch));
	size_t known = gp_keep_known(values, count, scratch);
	double value = gp_percentile(scratch, known, percent);

	gp_keep_known(values, count, scratch);
	for (size_t i = 0; i < known; i++) {
		scratch[i] = scratch[i] > value ? 100 : 0;
	}
	struct gp_estimate estimate = gp_estimate_mean(scratch, known);
	estimate.value = value;
	if (!isnan(estimate.variance)) {
		/* Ties with the percentile must not hide the noise. */
		double independent = percent * (100 - percent) / (double)known;
		double reach = PERCENTILE_REACH *
			sqrt(fmax(estimate.variance, independent));
		gp_keep_known(values, count, scratch);
		double low =
			gp_percentile(scratch, known, fmax(percent - reach, 0));
		double high = gp_percentile(
			scratch, known, fmin(percent + reach, 100));
		estimate.variance = pow(
			fmax(high - value, value - low) / PERCENTILE_REACH, 2);
	}
	free(scratch);
	return estimate;
}

/*
 * The chance that Student's t lies within `t` of 0 (Abramowitz and Stegun
 * 26.7.3).
 */
static double student_within(double t, int freedom) {
	double angle = atan(t / sqrt(freedom));
	double cosine = cos(angle);
	bool odd = freedom % 2 == 1;
	double term = odd ? cosine : 1, sum = 0;
	for (int power = odd ? 1 : 0; power <= freedom - 2; power += 2) {
		sum += term;
		term *= cosine * cosine * (power + 1) / (power + 2);
	}
	return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

/* The half-width of the interval, at the whole degree of freedom below. */
static double margin_of(double variance, double freedom, double risk) {
	if (!(variance > 0)) {
		return variance;
	}
	int whole = (int)fmin(fmax(freedom, 1), FREEDOM_MAX);
	double low = 0, high = 1 / risk;
	while (high - low > 1e-5) {
		double t = (low + high) / 2;
		if (student_within(t, whole) < 1 - risk) {
			low = t;
		} else {
			high = t;
		}
	}
	return high * sqrt(variance);
}

bool gp_runs_show_noise(size_t count) {
	return count >= LEAST_RUNS;
}

static double mean_of(struct gp_sample sample) {
	/* From the first, so that equal runs have exactly their value. */
	double sum = 0;
	for (size_t i = 0; i < sample.count; i++) {
		sum += sample.runs[i].value - sample.runs[0].value;
	}
	return sample.runs[0].value + sum / (double)sample.count;
}

static double squares_about_mean(struct gp_sample sample) {
	double mean = mean_of(sample), sum = 0;
	for (size_t i = 0; i < sample.count; i++) {
		sum += pow(sample.runs[i].value - mean, 2);
	}
	return sum;
}

/* Student's test: a few runs are too few to give each side its own noise. */
static double margin_between_runs(
	struct gp_sample before, struct gp_sample after, double risk) {
	double freedom = (double)(before.count + after.count - 2);
	double pooled =
		(squares_about_mean(before) + squares_about_mean(after)) /
		freedom;
	return margin_of(
		pooled * (1 / (double)before.count + 1 / (double)after.count),
		freedom, risk);
}

/* Welch and Satterthwaite. */
static double margin_within_runs(struct gp_sample before,
	struct gp_sample after, struct gp_standard standard) {
	const struct gp_sample sides[] = {before, after};
	double variance = 0, doubt = 0;
	for (size_t side = 0; side < GP_LENGTH(sides); side++) {
		double weight = pow((double)sides[side].count, -2);
		for (size_t i = 0; i < sides[side].count; i++) {
			const struct gp_estimate *run = &sides[side].runs[i];
			variance += weight *
				(run->variance +
					pow(standard.run_noise * run->value,
						2));
			doubt += pow(weight * run->variance, 2) / run->freedom;
		}
	}
	return margin_of(variance, variance * variance / doubt, standard.risk);
}

static void set_interval(
	struct gp_change *change, double margin, struct gp_standard standard) {
	change->low = change->after - change->before - margin;
	change->high = change->after - change->before + margin;
	/* A time or a count cannot lose more than it had. */
	if (change->before >= 0 && change->after >= 0 &&
		change->low < -change->before) {
		change->low = 0 - change->before;
	}
	change->significant = (change->low > 0 || change->high < 0) &&
		fabs(change->after - change->before) >=
			standard.least_share * fabs(change->before);
}

struct gp_change gp_change_of(struct gp_sample before, struct gp_sample after,
	struct gp_standard standard) {
	double margin = gp_runs_show_noise(before.count + after.count)
		? margin_between_runs(before, after, standard.risk)
		: margin_within_runs(before, after, standard);
	struct gp_change change = {
		.before = mean_of(before), .after = mean_of(after)};
	set_interval(&change, margin, standard);
	return change;
}

/* Anscombe: this root of a Poisson count has a variance of 1/4, at any rate. */
static double root_of_total(double mean, size_t runs) {
	return sqrt(mean + 0.375 / (double)runs);
}

/* The noise is that of chance events, or more if the runs show more. */
struct gp_change gp_change_of_counts(struct gp_sample before,
	struct gp_sample after, struct gp_standard standard) {
	struct gp_change change = {
		.before = mean_of(before), .after = mean_of(after)};
	double from = root_of_total(change.before, before.count);
	double to = root_of_total(change.after, after.count);
	double margin = (from + to) *
		margin_of(0.25 / (double)before.count +
				0.25 / (double)after.count,
			FREEDOM_MAX, standard.risk);
	if (gp_runs_show_noise(before.count + after.count)) {
		margin = fmax(margin,
			margin_between_runs(before, after, standard.risk));
	}
	set_interval(&change, margin, standard);
	return change;
}

double gp_change_percent(const struct gp_change *change, double amount) {
	return 100 * amount / fabs(change->before);
}

double gp_change_growth(const struct gp_change *change) {
	return change->after == change->before
		? 0
		: gp_change_percent(change, change->after - change->before);
}
