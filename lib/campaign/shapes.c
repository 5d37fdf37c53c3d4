// SPDX-License-Identifier: GPL-2.0-or-later

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "campaign/shapes.h"

/* TacVar's. */
#define LOGARITHMIC_SPAN 20
#define STABLE_SPREAD 0.05
#define SENSITIVE_SPREAD 0.25
#define HEAVY_VARIATION 0.3

double shape_mean(const struct sample *sample)
{
	return gsl_stats_mean(sample->values.items, 1, sample->values.count);
}

double shape_variation(const struct sample *sample)
{
	double mean = shape_mean(sample);

	if (mean <= 0)
		return 0;
	return gsl_stats_sd_with_fixed_mean(sample->values.items, 1, sample->values.count, mean) /
	       mean;
}

double shape_share_in_bin(const struct sample *sample, const struct shape_bins *bins, size_t bin)
{
	double low = bins->edges_ns[bin], high = bins->edges_ns[bin + 1];
	size_t count = 0;

	array_for_each(value, &sample->values)
		count += *value >= low &&
			 (*value < high || (bin + 1 == SHAPE_BINS && *value == high));
	return (double)count / (double)sample->values.count;
}

bool shape_choose_bins(struct shape_bins *bins, const struct result *first,
		       const struct result *end)
{
	double low = INFINITY, high = 0;

	for (const struct result *result = first; result < end; result++) {
		if (!result->steps.values.count)
			continue;
		low = fmin(low, sample_quantile(&result->steps, 0.01));
		high = fmax(high, sample_quantile(&result->steps, 0.99));
	}
	if (isinf(low))
		return false;

	high = fmax(high, low + 1);
	bins->is_logarithmic = low > 0 && high > LOGARITHMIC_SPAN * low;
	for (size_t i = 0; i < SHAPE_BINS; i++) {
		double share = (double)i / SHAPE_BINS;

		bins->edges_ns[i] = bins->is_logarithmic ? low * pow(high / low, share) :
							   low + (high - low) * share;
	}
	bins->edges_ns[SHAPE_BINS] = high;
	return true;
}

int shape_judge(struct shape_verdict *verdict, const struct result *first, const struct result *end)
{
	double least = INFINITY, most = 0, sum = 0;
	struct sample variations = { 0 };
	int err = 0;

	for (const struct result *result = first; !err && result < end; result++) {
		double median;

		if (!result->steps.values.count)
			continue;
		median = sample_quantile(&result->steps, 0.5);
		least = fmin(least, median);
		most = fmax(most, median);
		sum += median;
		err = sample_add(&variations, shape_variation(&result->steps));
	}

	*verdict = (struct shape_verdict){ .nr_timers = variations.values.count };
	err = err ?: sample_sort(&variations);
	if (!err && verdict->nr_timers) {
		verdict->spread = sum > 0 ? (most - least) * (double)verdict->nr_timers / sum : 0;
		verdict->variation = sample_quantile(&variations, 0.5);
		verdict->is_heavy_tailed = verdict->variation > HEAVY_VARIATION;
	}
	if (verdict->nr_timers > 1 && verdict->spread < STABLE_SPREAD)
		verdict->agreement = "timer-stable";
	if (verdict->nr_timers > 1 && verdict->spread > SENSITIVE_SPREAD)
		verdict->agreement = "timer-sensitive";
	free(variations.values.items);
	return err;
}
