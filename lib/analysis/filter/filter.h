/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Estimates the true times from measurements and a sample of the timer's noise. */
#ifndef PERFVAR_ANALYSIS_FILTER_FILTER_H
#define PERFVAR_ANALYSIS_FILTER_FILTER_H

#include "analysis/filter/curve.h"
#include "analysis/sample.h"

#define FILTER_NR_QUANTILES 7
/* With fewer of either, the estimate is rough. */
#define FILTER_ENOUGH_SAMPLES 200
#define FILTER_TILES 1000

struct filter_quantile {
	double p;
	double measured, estimate;
	/* With 95% confidence. */
	double low, high;
};

struct filter_result {
	struct curve measured, estimate;
	/* The estimate with the noise added back. */
	struct curve explained;
	struct filter_quantile quantiles[FILTER_NR_QUANTILES];
	/* The timer's, if the measurements show one. */
	double step;
	/* How far all of the estimate may be shifted, with 95% confidence. */
	double shift_error;
	/* False if no true times could give these measurements with that noise. */
	bool noise_explains;
};

/*
 * Both samples are sorted, and not empty. The same ones always give the same result. Returns
 * memory to free(), or null.
 */
struct filter_result *filter_run(const struct sample *measured, const struct sample *noise);

struct filter_distance {
	double ns;
	/* Over the mean measurement. */
	double relative;
};

/* From @explained to @measured, over FILTER_TILES + 1 quantiles less the top share @cut. */
struct filter_distance filter_distance(const struct filter_result *result,
				       const struct sample *measured, double cut);

static inline const struct filter_quantile *filter_median(const struct filter_result *result)
{
	return &result->quantiles[FILTER_NR_QUANTILES / 2];
}

#endif /* PERFVAR_ANALYSIS_FILTER_FILTER_H */
