/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * CPUs that run "budget" together all take the fastest frequency that any of them requests. If each
 * chose alone, threads that wait for each other would lose time at different moments and the losses
 * would add up. Nor could any CPU see its own effect on the package's energy.
 *
 * A request is a share of the top frequency, since CPUs may differ. Zero means no request.
 */
#ifndef PERFVAR_GOVERNORS_FREQ_REQUEST_H
#define PERFVAR_GOVERNORS_FREQ_REQUEST_H

#include "governor.h"

#define FREQ_REQUEST_BITS 20
#define FREQ_REQUEST_TOP (1U << (FREQ_REQUEST_BITS - 1))

/* Returns whether the CPUs that run @policy pool their requests. */
static inline bool governor_pools_requests(const struct governor_policy *policy)
{
	return policy == &governor_budget;
}

/* Returns the request that follows from the latest step. A CPU that was idle requests nothing. */
static inline uint32_t governor_freq_request(const struct governor *governor)
{
	if (!governor_pools_requests(governor->policy) || !governor->was_busy)
		return 0;
	return governor_scale(governor->khz, FREQ_REQUEST_TOP,
			      governor_fastest(&governor->settings.budget.pstates));
}

/* Returns the frequency to run at, given the @highest request of the group. */
static inline uint32_t governor_khz_for_request(const struct governor *governor, uint32_t highest)
{
	const struct governor_states *states = &governor->settings.budget.pstates;
	size_t i = 0;

	if (!governor_pools_requests(governor->policy) || !highest)
		return governor->khz;

	while (i + 1 < states->count &&
	       governor_scale(states->khz[i + 1], FREQ_REQUEST_TOP, states->khz[0]) >= highest)
		i++;
	return states->khz[i];
}

#endif /* PERFVAR_GOVERNORS_FREQ_REQUEST_H */
