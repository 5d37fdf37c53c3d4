// SPDX-License-Identifier: GPL-2.0-or-later
/* Sums up whom a finding's calls have waited for, and who has done the waiting. */

#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"

#define MAX_PARTNERS 2
/* A partner is certain if this share of the waiting for it was seen, and in this many calls. */
#define SEEN_SHARE 0.8
#define MIN_SEEN_CALLS 3

struct thread_tally {
	/* The time that others have waited for this thread, and that in which they were seen to. */
	double awaited_ns, seen_ns;
	size_t nr_seen;
	/* The time that this thread has waited for others, and that which it has lost by itself. */
	double waited_ns, own_ns;
	/* The longest wait for this thread. */
	const struct sampled_call *longest;
};

/* A spinning thread does not tell whom it waits for, so a busy partner is only a good guess. */
static bool was_seen(const struct sampled_call *call)
{
	return call->is_known_to_wait &&
	       (call->waited_in != RUN_UNKNOWN || call->partner_cause != CAUSE_UNEXPLAINED ||
		call->was_woken_by_partner);
}

/* Returns "MPI_Wait" for the region "in MPI_Wait at SITE", and likewise for OpenMP's barriers. */
static const char *place_of_wait(struct region_analysis *analysis, const struct sampled_call *call)
{
	const char *name;

	if (call->waited_in == RUN_UNKNOWN)
		return NULL;
	name = text_after(analysis->summary->regions.items[call->waited_in].name,
			  MPI_WAITING_PREFIX);
	if (!name)
		return "an OpenMP barrier";
	return map_intern(&analysis->diagnosis->timeline.names, strndupa(name, strcspn(name, " ")));
}

static void describe_waiters(struct region_analysis *analysis, struct finding *finding,
			     const struct thread_tally *tallies, double all_ns)
{
	const struct timeline *timeline = &analysis->diagnosis->timeline;

	for (size_t i = 0; i < timeline->threads.count; i++) {
		if (!(tallies[i].waited_ns > 0))
			continue;
		finding->waiters.count++;
		if (tallies[i].waited_ns >= SEEN_SHARE * all_ns)
			finding->waiters.name = culprit_of_partner(analysis, i).name;
	}
}

void add_partners(struct region_analysis *analysis, struct finding *finding,
		  const struct contrast *contrast)
{
	const struct timeline *timeline = &analysis->diagnosis->timeline;
	struct thread_tally *tallies = calloc(timeline->threads.count + 1, sizeof(*tallies));
	double all_ns = 0, waiting_ns = 0;

	analysis->lacks_memory |= !tallies;
	if (!tallies)
		return;
	array_for_each(at, &contrast->slow) {
		const struct sampled_call *call = *at;
		double ns = contrast_weight(contrast, call) * call->partner_ns;
		struct thread_tally *tally;

		if (call->thread == TIMELINE_NO_THREAD)
			continue;
		if (call->partner == TIMELINE_NO_THREAD) {
			tallies[call->thread].own_ns += contrast_weight(contrast, call) *
							(length_of(call) - contrast->usual_ns);
			continue;
		}
		tally = &tallies[call->partner];
		tally->awaited_ns += ns;
		tally->seen_ns += was_seen(call) ? ns : 0;
		tally->nr_seen += was_seen(call);
		if (!tally->longest || call->partner_ns > tally->longest->partner_ns)
			tally->longest = call;
		tallies[call->thread].waited_ns += ns;
		all_ns += ns;
		waiting_ns += contrast_weight(contrast, call) *
			      (length_of(call) - contrast->usual_ns);
	}
	finding->waiters.share = waiting_ns / contrast->lost_ns;
	if (all_ns)
		describe_waiters(analysis, finding, tallies, all_ns);

	for (size_t i = 0; all_ns && i < MAX_PARTNERS; i++) {
		struct thread_tally *best = tallies;
		struct culprit partner;

		for (struct thread_tally *at = tallies; at < tallies + timeline->threads.count;
		     at++)
			best = at->awaited_ns > best->awaited_ns ? at : best;
		if (!best->awaited_ns || !best->longest)
			break;
		partner = culprit_of_partner(analysis, best - tallies);
		partner.share = best->awaited_ns / contrast->lost_ns;
		partner.is_certain = best->seen_ns >= SEEN_SHARE * best->awaited_ns &&
				     best->nr_seen >= MIN_SEEN_CALLS;
		partner.detail = place_of_wait(analysis, best->longest);
		culprits_add(&finding->culprits, partner);
		/* All the other threads may wait for the partner's one loss. */
		finding->waiters.has_partners_calls |=
			2 * best->own_ns * (double)finding->waiters.count > best->awaited_ns;
		best->awaited_ns = 0;
	}
	free(tallies);
}
