// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes the further passes over the calls that exact quantiles, or a list of all lengths, need. */

#include <stdlib.h>
#include <sys/param.h>

#include "analysis/summary/parts.h"

/*
 * The marked bins of a pass share SHARED_PARTS parts, of 32 bytes each. If that leaves each only a
 * few, as with thousands of regions, they share up to MOST_PARTS, which saves several passes.
 */
#define SHARED_PARTS (1UL << 17)
#define MOST_PARTS (3UL << 18)
#define MIN_PARTS 8
#define WANTED_PARTS 40
#define MAX_PARTS (1UL << 14)

/* Between passes, the regions keep at most about this many bins, of 48 bytes each. */
#define SHARED_KEPT_BINS (1UL << 16)

struct refinement {
	struct accumulator accumulator;
	struct region_summary *regions;
};

struct collection {
	struct accumulator accumulator;
	struct sample *const *samples;
};

static int refine(struct accumulator *accumulator, const struct item *item)
{
	struct refinement *pass = container_of(accumulator, struct refinement, accumulator);

	array_for_each(call, &item->calls)
		lengths_add_again(&pass->regions[call->region].lengths, call->length_ns);
	return 0;
}

static size_t parts_for_each(size_t nr_marked)
{
	size_t least = MAX(MIN(MOST_PARTS / nr_marked, WANTED_PARTS), MIN_PARTS);

	return MAX(MIN(SHARED_PARTS / nr_marked, MAX_PARTS), least);
}

int summary_refine(struct summary *summary)
{
	struct refinement pass = { { ITEM_CALLS, refine }, summary->regions.items };
	size_t nr_marked = 0, nr_bins = 0;
	int err = 0;

	array_for_each(region, &summary->regions) {
		nr_marked += region->lengths.nr_marked;
		nr_bins += region->lengths.bins.count;
	}
	array_for_each(region, &summary->regions)
		if (nr_bins > SHARED_KEPT_BINS)
			lengths_compact(&region->lengths);
	if (!nr_marked)
		return 0;

	array_for_each(region, &summary->regions)
		err = err ?: lengths_begin_pass(&region->lengths, parts_for_each(nr_marked));
	err = err ?: run_rescan(&summary->run, NULL, &pass.accumulator);
	array_for_each(region, &summary->regions)
		err = err ?: lengths_end_pass(&region->lengths);
	return err ?: 1;
}

static struct distribution describe(struct lengths *lengths)
{
	struct distribution shape = { .min = lengths_at(lengths, 0),
				      .p25 = lengths_quantile(lengths, 0.25),
				      .median = lengths_quantile(lengths, 0.5),
				      .p75 = lengths_quantile(lengths, 0.75),
				      .p90 = lengths_quantile(lengths, 0.9),
				      .p99 = lengths_quantile(lengths, 0.99),
				      .max = lengths_at(lengths, lengths->count - 1),
				      .mean = lengths_mean(lengths),
				      .deviation = lengths_deviation(lengths) };

	shape.excess_ns = lengths_excess(lengths, (uint64_t)MIN(shape.median, 0x1p63));
	return shape;
}

int summarise_quantiles(struct summary *summary)
{
	int result;

	do {
		array_for_each(region, &summary->regions)
			if (region_recorded(region))
				region->distribution = describe(&region->lengths);
		result = summary_refine(summary);
	} while (result > 0);
	return result;
}

static int collect(struct accumulator *accumulator, const struct item *item)
{
	struct collection *pass = container_of(accumulator, struct collection, accumulator);

	array_for_each(call, &item->calls) {
		struct sample *sample = pass->samples[call->region];
		double *value = sample ? array_push(&sample->values) : NULL;

		if (value)
			*value = (double)call->length_ns;
		else if (sample)
			return -ENOMEM;
	}
	return 0;
}

int summary_collect_lengths(struct summary *summary, struct sample *const *samples)
{
	struct collection pass = { { ITEM_CALLS, collect }, samples };

	return run_rescan(&summary->run, NULL, &pass.accumulator);
}

int summary_collect_region(struct summary *summary, size_t region, struct sample *sample)
{
	struct sample **samples = calloc(summary->regions.count, sizeof(struct sample *));
	int err = -ENOMEM;

	if (samples) {
		samples[region] = sample;
		err = summary_collect_lengths(summary, samples);
	}
	free(samples);
	return err ?: sample->values.count ? 0 : -ESTALE;
}
