// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the bins for a group's steps, and counts the steps in each bin. */

#include <math.h>

#include "campaign/histograms.h"

/* As in TacVar, the bins are logarithmic if the last edge is over this many times the first. */
#define LOGARITHMIC_SPAN 20

double histograms_share_in_bin(const struct sample *sample, const struct histograms_bins *bins,
			       size_t bin)
{
	double low = bins->edges_ns[bin], high = bins->edges_ns[bin + 1];
	size_t count = 0;

	array_for_each(value, &sample->values)
		count += *value >= low &&
			 (*value < high || (bin + 1 == HISTOGRAMS_NR_BINS && *value == high));
	return (double)count / (double)sample->values.count;
}

bool histograms_choose_bins(struct histograms_bins *bins, const struct result *first,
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
	for (size_t i = 0; i < HISTOGRAMS_NR_BINS; i++) {
		double share = (double)i / HISTOGRAMS_NR_BINS;

		bins->edges_ns[i] = bins->is_logarithmic ? low * pow(high / low, share) :
							   low + (high - low) * share;
	}
	bins->edges_ns[HISTOGRAMS_NR_BINS] = high;
	return true;
}
