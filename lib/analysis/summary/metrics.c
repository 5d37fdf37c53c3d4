// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds each file metric's first, last, lowest, highest and mean value. */

#include <math.h>

#include "analysis/summary/parts.h"

struct metric_sums {
	struct accumulator accumulator;
	struct metric_summary *metrics;
};

static int take(struct accumulator *accumulator, const struct item *item)
{
	struct metric_sums *sums = container_of(accumulator, struct metric_sums, accumulator);
	struct metric_summary *metric = &sums->metrics[item->reading.index];
	uint64_t time_ns = item->reading.end_ns;
	double value = item->reading.value;

	if (isnan(value)) {
		metric->gaps++;
		return 0;
	}
	if (!metric->samples++) {
		metric->min = value;
		metric->max = value;
	}
	/* The ranks of a host take turns, and not in the order in which they are read. */
	if (metric->samples == 1 || time_ns < metric->first_ns) {
		metric->first = value;
		metric->first_ns = time_ns;
	}
	if (time_ns >= metric->last_ns) {
		metric->last = value;
		metric->last_ns = time_ns;
	}
	metric->min = fmin(metric->min, value);
	metric->max = fmax(metric->max, value);
	/* A sum could overflow, so the mean is kept up to date. */
	metric->mean += value / (double)metric->samples - metric->mean / (double)metric->samples;
	return 0;
}

int summarise_metrics(struct summary *summary)
{
	struct metric_sums sums = { { ITEM_METRIC_READING, take },
				    array_extend(&summary->metrics, summary->run.metrics.count) };

	return sums.metrics ? summary_scan(summary, NULL, &sums.accumulator) : -ENOMEM;
}
