/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the steps of one kernel and profile look like under each timer. */
#ifndef PERFVAR_CAMPAIGN_HISTOGRAMS_H
#define PERFVAR_CAMPAIGN_HISTOGRAMS_H

#include "campaign/results.h"

#define HISTOGRAMS_NR_BINS 24

struct histograms_bins {
	bool is_logarithmic;
	double edges_ns[HISTOGRAMS_NR_BINS + 1];
};

struct group_verdict {
	size_t nr_timers;
	/* Of the timers' medians, over their mean; and the median of their variation. */
	double spread, variation;
	/* The interval of the largest difference between two timers, from how their runs vary. */
	double least_spread, most_spread;
	/* The fewest runs that any of the timers has. With one, the interval is NAN. */
	size_t nr_runs;
	/* "timer-stable", "timer-sensitive", "inconclusive", or null if it is neither of the two. */
	const char *agreement;
	bool is_heavy_tailed;
};

/* These take a sample that is in order, and not empty. The second is deviation over mean. */
double results_mean(const struct sample *sample);
double results_variation(const struct sample *sample);
double histograms_share_in_bin(const struct sample *sample, const struct histograms_bins *bins,
			       size_t bin);

/* From the lowest first percentile to the highest 99th. Returns false if none has steps. */
bool histograms_choose_bins(struct histograms_bins *bins, const struct result *first,
			    const struct result *end);

/* Fails with -ENOMEM. */
int group_verdict_find(struct group_verdict *verdict, const struct result *first,
		       const struct result *end);

#endif /* PERFVAR_CAMPAIGN_HISTOGRAMS_H */
