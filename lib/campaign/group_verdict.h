/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether the choice of a timer changes what is measured of one workload. */
#ifndef PERFVAR_CAMPAIGN_GROUP_VERDICT_H
#define PERFVAR_CAMPAIGN_GROUP_VERDICT_H

#include "campaign/results.h"

/* Only the timers that have steps count. */
struct group_verdict {
	size_t nr_timers;
	/* The range of the timers' median steps, as a share of the mean of those medians. */
	double spread;
	/* The median, over the timers, of their steps' coefficient of variation. */
	double variation;
	/*
	 * The confidence interval of the largest relative difference between two timers, which
	 * comes from how their runs vary. It is NAN unless there are several timers, each with
	 * several runs.
	 */
	double least_spread, most_spread;
	/* The fewest runs that any of the timers has. */
	size_t nr_runs;
	/*
	 * "timer-stable", "timer-sensitive" or "inconclusive". It is null for a single timer, and
	 * for a difference that is certain but lies between stable and sensitive.
	 */
	const char *agreement;
	bool is_heavy_tailed;
};

/* Compares the group of results from @first up to, but without, @end. Fails with -ENOMEM. */
int group_verdict_find(struct group_verdict *verdict, const struct result *first,
		       const struct result *end);

#endif /* PERFVAR_CAMPAIGN_GROUP_VERDICT_H */
