/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sorting and quantiles, for values that are all in memory. lengths.h is for those that are not. */
#ifndef PERFVAR_ANALYSIS_STATISTICS_H
#define PERFVAR_ANALYSIS_STATISTICS_H

#include <stddef.h>
#include <stdint.h>

/* A quantile lies @fraction of the way from the value at @rank to the next one. */
struct quantile_place {
	uint64_t rank;
	double fraction;
};

/* Quantiles interpolate between neighbours, as the defaults of R and NumPy do. */
struct quantile_place statistics_quantile_place(uint64_t count, double p);

/* Returns the quantile @p of @count values, of which there is at least one. */
double statistics_quantile(const double *sorted, size_t count, double p);

/*
 * Returns the one of @count values that lies nearest to the quantile @p, and reorders them. Use it
 * where a value between two that have occurred would mislead, as for a gap or a count.
 */
double statistics_nearest(double *values, size_t count, double p);

/* Sorts in linear time, with as much memory again. Fails with -ENOMEM. */
int statistics_sort(double *values, size_t count);

#endif /* PERFVAR_ANALYSIS_STATISTICS_H */
