/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The filter removes a timer's noise from a distribution of measured times. It needs a sample of
 * that noise, and it estimates the distribution of the true times, not the time of any single call.
 */
#ifndef PERFVAR_ANALYSIS_FILTER_FILTER_H
#define PERFVAR_ANALYSIS_FILTER_FILTER_H

#include "analysis/filter/curve.h"
#include "analysis/sample.h"

#define FILTER_NR_QUANTILES 7
/* With fewer measurements or samples of noise than this, the estimate is rough. */
#define FILTER_ENOUGH_SAMPLES 200
/* Distributions are compared at quantiles that divide them into this many parts. */
#define FILTER_TILES 1000

/* The quantile at the probability @p, before and after filtering. */
struct filter_quantile {
	double p;
	double measured, estimate;
	/* The 95% confidence interval of @estimate. */
	double low, high;
};

struct filter_result {
	struct curve measured, estimate;
	/*
	 * The estimate with the noise added back, which is close to @measured if the fit is good.
	 */
	struct curve explained;
	struct filter_quantile quantiles[FILTER_NR_QUANTILES];
	/* The timer's step, or zero if the measurements show none. */
	double step;
	/* How far the estimate as a whole may be shifted, with 95% confidence. */
	double shift_error;
	/* False if no true times could give these measurements with that noise. */
	bool noise_explains;
};

/*
 * Filters @measured. Both samples must be sorted, and not empty. The same samples always give the
 * same result. Returns memory to free(), or null without memory.
 */
struct filter_result *filter_run(const struct sample *measured, const struct sample *noise);

struct filter_distance {
	double ns;
	/* @ns as a share of the mean measurement. */
	double relative;
};

/*
 * Returns the mean distance between the result's @explained and @measured curves, over FILTER_TILES
 * + 1 quantiles less the share @cut at the top.
 */
struct filter_distance filter_distance(const struct filter_result *result,
				       const struct sample *measured, double cut);

static inline const struct filter_quantile *filter_median(const struct filter_result *result)
{
	return &result->quantiles[FILTER_NR_QUANTILES / 2];
}

#endif /* PERFVAR_ANALYSIS_FILTER_FILTER_H */
