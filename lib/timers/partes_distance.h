/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How far ParTES's measured times are from each other, and from the intended ones. */
#ifndef PERFVAR_TIMERS_PARTES_DISTANCE_H
#define PERFVAR_TIMERS_PARTES_DISTANCE_H

#include "timers/partes.h"

/*
 * Returns quantile number @index of @nr_quantiles, from the minimum to the maximum. The output must
 * match that of the original ParTES, so this keeps the original's definition in place of
 * sample_quantile(): it takes the sample at the rank rounded down, and does not interpolate.
 */
double partes_quantile(const struct sample *sorted, uint64_t index, uint64_t nr_quantiles);

/*
 * Returns the original's Wasserstein distance in nanoseconds: the sum of the differences between
 * the two sides' kept quantiles, divided by the number of all quantiles. With a perfect timer and
 * all quantiles kept, it equals the gap between the two lengths.
 */
double partes_distance(const struct partes_series series[2],
		       const struct partes_settings *settings);

/*
 * Returns the mean distance in nanoseconds of the kept quantiles of @sorted from where they should
 * be. That is @gap_ns above those of @other, or at @gap_ns if @other is null. The largest sample is
 * left out, so that one outlier cannot dominate the result.
 */
double partes_mean_error(const struct sample *sorted, const struct sample *other, double gap_ns,
			 const struct partes_settings *settings);

/* Returns partes_mean_error() between the two sides, which is zero for a perfect timer. */
double partes_error(const struct partes_series series[2], const struct partes_settings *settings);

#endif /* PERFVAR_TIMERS_PARTES_DISTANCE_H */
