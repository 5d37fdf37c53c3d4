// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the findings that the report shows, so that each trouble is told once. */

#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"

/* A finding is one of waiters if this share of its loss is in calls that waited for a partner. */
#define WAITERS_SHARE 0.8
/* The waits in MPI or at a barrier are a finding of their own only with this share of the run. */
#define MIN_WAITING_RUN_SHARE 0.03

static int costliest_first(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return (a->run_share < b->run_share) - (a->run_share > b->run_share);
}

static bool have_one_root(const struct finding *a, const struct finding *b)
{
	return culprit_is_same(culprits_root(&a->culprits), culprits_root(&b->culprits));
}

static bool is_of_step(const struct diagnosis *diagnosis, const struct finding *finding)
{
	return finding_has_region(finding) && diagnosis->step.origin != STEP_NONE &&
	       finding->region == diagnosis->step.region;
}

/*
 * Returns whether @outer only repeats @inner, because its region's calls enclose those of @inner.
 */
static bool encloses(const struct diagnosis *diagnosis, const struct finding *outer,
		     const struct finding *inner)
{
	const struct explanation *around = &diagnosis->regions[outer->region];
	const struct sampled_call *worst = inner->worst;

	if (!finding_has_region(outer) || !finding_has_region(inner) ||
	    outer->region == inner->region ||
	    ((outer->pattern != inner->pattern || outer->cause != inner->cause) &&
	     !have_one_root(outer, inner)) ||
	    inner->lost_ns < outer->lost_ns / 2 ||
	    around->typical_ns <= diagnosis->regions[inner->region].typical_ns)
		return false;
	array_for_each(at, &around->calls)
		if (at->rank == worst->rank && at->tid == worst->tid &&
		    at->begin_ns <= worst->begin_ns &&
		    at->begin_ns + length_of(at) > worst->begin_ns)
			return true;
	return false;
}

/*
 * Nested regions have the same delay, and the finding of the innermost one says most about it. But
 * a user who has asked about the steps is told in terms of the steps.
 */
static bool repeats(const struct diagnosis *diagnosis, const struct finding *finding,
		    const struct finding *other)
{
	if (is_of_step(diagnosis, finding))
		return false;
	if (is_of_step(diagnosis, other))
		return have_one_root(finding, other) || encloses(diagnosis, other, finding) ||
		       encloses(diagnosis, finding, other);
	/* The sites of MPI and OpenMP are too many to tell of one culprit at each. */
	if (other < finding && finding_has_region(finding) && have_one_root(finding, other) &&
	    finding->is_of_runtime)
		return true;
	return encloses(diagnosis, finding, other);
}

/* Tells in @finding that others have waited for its calls, as @waiters shows. */
static void add_waiters(struct finding *finding, const struct finding *waiters)
{
	const struct culprit *partner = culprits_find(&waiters->culprits, CULPRIT_PARTNER);
	struct culprit added;

	if (!partner || culprits_find(&finding->culprits, CULPRIT_PARTNER))
		return;
	added = *partner;
	added.share = fmin(partner->share * waiters->lost_ns / (waiters->lost_ns + finding->lost_ns),
			   culprits_root(&finding->culprits)->share);
	culprits_add(&finding->culprits, added);
	finding->waiters.count = waiters->waiters.count;
	finding->waiters.name = waiters->waiters.name;
}

/* Returns whether @waiters has become a part of the finding of the delay that it waited for. */
static bool join_chain(struct diagnosis *diagnosis, struct finding *waiters)
{
	struct finding *costlier = NULL;

	if (waiters->waiters.share < WAITERS_SHARE || is_of_step(diagnosis, waiters))
		return false;
	array_for_each(other, &diagnosis->findings) {
		if (other == waiters || other->is_left_out || !have_one_root(waiters, other))
			continue;
		if (other->waiters.share < WAITERS_SHARE) {
			add_waiters(other, waiters);
			waiters->is_left_out = true;
		} else if (other < waiters && other->region != waiters->region) {
			costlier = costlier ?: other;
		}
	}
	return waiters->is_left_out || costlier;
}

/* One culprit may act in two ways, as when it both interrupts a thread and preempts it. */
static void join_same_culprit(struct diagnosis *diagnosis, struct finding *finding)
{
	array_for_each(other, &diagnosis->findings) {
		if (other <= finding || other->is_left_out || finding->is_left_out ||
		    other->region != finding->region || other->pattern != PATTERN_SLOW_CALLS ||
		    finding->pattern != PATTERN_SLOW_CALLS || other->period_calls ||
		    finding->period_calls || !have_one_root(finding, other))
			continue;
		finding->share *= finding->lost_ns / (finding->lost_ns + other->lost_ns);
		finding->lost_ns += other->lost_ns;
		finding->nr_calls += other->nr_calls;
		finding->nr_occurrences += other->nr_occurrences;
		finding->run_share = fmin(finding->run_share + other->run_share, 1);
		finding->slow_ns = finding->usual_ns + finding->lost_ns / finding->nr_calls;
		other->is_left_out = true;
	}
}

void choose_findings(struct diagnosis *diagnosis, const struct summary *summary)
{
	struct finding chosen[EXPLAIN_MAX_FINDINGS];
	size_t count = 0;

	if (!diagnosis->findings.count)
		return;
	qsort(diagnosis->findings.items, diagnosis->findings.count, sizeof(*chosen),
	      costliest_first);
	array_for_each(finding, &diagnosis->findings)
		join_same_culprit(diagnosis, finding);
	qsort(diagnosis->findings.items, diagnosis->findings.count, sizeof(*chosen),
	      costliest_first);
	array_for_each(finding, &diagnosis->findings)
		finding->is_left_out = finding->is_left_out || join_chain(diagnosis, finding);
	array_for_each(finding, &diagnosis->findings)
		finding->is_left_out |= finding_has_region(finding) &&
					region_is_waiting(&summary->regions.items[finding->region]) &&
					finding->run_share < MIN_WAITING_RUN_SHARE;

	array_for_each(finding, &diagnosis->findings) {
		bool is_left_out = finding->is_left_out || count == EXPLAIN_MAX_FINDINGS;

		array_for_each(other, &diagnosis->findings)
			is_left_out = is_left_out || (other != finding && !other->is_left_out &&
						      repeats(diagnosis, finding, other));
		if (!is_left_out)
			chosen[count++] = *finding;
	}
	memcpy(diagnosis->findings.items, chosen, count * sizeof(*chosen));
	diagnosis->findings.count = count;
}
