// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes the quantiles of ParTES's samples, and sums their differences into distances. */

#include <math.h>
#include <sys/param.h>

#include "timers/partes_distance.h"

double partes_quantile(const struct sample *sorted, uint64_t index, uint64_t nr_quantiles)
{
	return sorted->values.items[index * (sorted->values.count - 1) / (nr_quantiles - 1)];
}

/* Returns how many of the lowest quantiles count. */
static uint64_t count_kept(const struct partes_settings *settings)
{
	/* The small addend undoes rounding: in floating point, 0.29 * 100 is just below 29. */
	return (uint64_t)(settings->kept_share * (double)settings->nr_quantiles + 1e-9);
}

double partes_distance(const struct partes_series series[2], const struct partes_settings *settings)
{
	double sum = 0;

	for (uint64_t i = 0; i < count_kept(settings); i++)
		sum += fabs(partes_quantile(&series[1].sorted, i, settings->nr_quantiles) -
			    partes_quantile(&series[0].sorted, i, settings->nr_quantiles));
	return sum / (double)settings->nr_quantiles;
}

/*
 * Returns the sample in the middle of slice @index, of @nr_quantiles equal slices. The largest
 * sample is left out, unless it is the only one.
 */
static double midpoint_quantile(const struct sample *sorted, uint64_t index, uint64_t nr_quantiles)
{
	size_t count = MAX(sorted->values.count - 1, 1);

	return sorted->values.items[(2 * index + 1) * count / (2 * nr_quantiles)];
}

double partes_mean_error(const struct sample *sorted, const struct sample *other, double gap_ns,
			 const struct partes_settings *settings)
{
	uint64_t nr_kept = MAX(count_kept(settings), 1);
	double sum = 0;

	for (uint64_t i = 0; i < nr_kept; i++)
		sum += fabs(midpoint_quantile(sorted, i, settings->nr_quantiles) - gap_ns -
			    (other ? midpoint_quantile(other, i, settings->nr_quantiles) : 0));
	return sum / (double)nr_kept;
}

double partes_error(const struct partes_series series[2], const struct partes_settings *settings)
{
	return partes_mean_error(&series[1].sorted, &series[0].sorted,
				 settings->sides[1].ns - settings->sides[0].ns, settings);
}
