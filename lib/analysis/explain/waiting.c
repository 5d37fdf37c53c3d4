// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Recognises calls that only wait for another thread, as at a barrier. Those cost the run nothing,
 * since the partner is the slow one. The partner has a call of the same region, which ends at the
 * same time and has not waited itself.
 */

#include <math.h>

#include "analysis/explain/region_analysis.h"

/*
 * Two calls end together if the gap is this share of the longer one, or the time to wake a thread.
 */
#define TOGETHER_SHARE 0.25
#define WAKE_NS 100e3
#define MIN_WAITING_SHARE 0.6
/* These bound the work for each finding. */
#define MAX_CALLS_CHECKED 500
#define MAX_NEIGHBOURS 512

static bool has_released(const struct sampled_call *partner, const struct sampled_call *call,
			 double typical_ns)
{
	double blocked_ns = call->values[PERFVAR_NOISE_BLOCKED];
	bool came_late = partner->begin_ns > call->begin_ns + length_of(call) / 2;
	bool kept_running = blocked_ns > (length_of(call) - typical_ns) / 2 &&
			    partner->values[PERFVAR_NOISE_BLOCKED] < blocked_ns / 2;

	return partner->rank == call->rank && partner->tid != call->tid &&
	       partner->begin_ns < end_of(call) && end_of(partner) > call->begin_ns &&
	       fabs(end_of(call) - end_of(partner)) <=
		       fmax(TOGETHER_SHARE * length_of(call), WAKE_NS) &&
	       (came_late || kept_running);
}

static bool waits_for_partner(const struct explanation *explanation,
			      const struct sampled_call *call)
{
	const struct sampled_call *all = explanation->calls.items, *partner = NULL;
	size_t index = call - all, first = index > MAX_NEIGHBOURS ? index - MAX_NEIGHBOURS : 0;
	size_t end = (size_t)fmin((double)(index + MAX_NEIGHBOURS),
				  (double)explanation->calls.count);

	for (size_t i = first; i < end && !partner; i++)
		if (has_released(&all[i], call, explanation->typical_ns))
			partner = &all[i];

	/* A thread that has finished another call meanwhile goes its own way. */
	for (size_t i = first; i < end && partner; i++)
		if (&all[i] != partner && all[i].rank == partner->rank &&
		    all[i].tid == partner->tid &&
		    end_of(&all[i]) > call->begin_ns + length_of(call) * TOGETHER_SHARE &&
		    end_of(&all[i]) < end_of(call))
			return false;
	return partner;
}

bool calls_wait_for_partners(const struct region_analysis *analysis, struct subset calls)
{
	double all_ns = 0, waiting_ns = 0;

	for (size_t i = 0; i < calls.count; i += 1 + calls.count / MAX_CALLS_CHECKED) {
		all_ns += length_of(calls.items[i]);
		if (waits_for_partner(analysis->explanation, calls.items[i]))
			waiting_ns += length_of(calls.items[i]);
	}
	return waiting_ns > MIN_WAITING_SHARE * all_ns;
}
