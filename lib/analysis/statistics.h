/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef PERFVAR_ANALYSIS_STATISTICS_H
#define PERFVAR_ANALYSIS_STATISTICS_H

#include <stddef.h>
#include <stdint.h>

/* Quantiles interpolate between neighbours, as R's and NumPy's defaults do. */
struct distribution {
	uint64_t min;
	double p25, median, p75, p90, p99;
	uint64_t max;
	double mean;
	/* Of the values themselves, not an estimate for a population behind them. */
	double deviation;
};

/* Reorders @values, of which there is at least one. Takes linear time and no memory. */
struct distribution statistics_describe(uint64_t *values, size_t count);

/* Takes linear time, and as much memory again. Fails with -ENOMEM. */
int statistics_sort(double *values, size_t count);

/* Of at least one value, in order. */
double statistics_quantile(const double *sorted, size_t count, double p);

#endif /* PERFVAR_ANALYSIS_STATISTICS_H */
