// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a warm-up at the start of a region's calls, and a steady drift of their lengths. */

#include <math.h>

#include "analysis/explain/region_analysis.h"

#define MIN_WARM_UP_FACTOR 1.5
#define MAX_WARM_UP_SHARE 0.3
#define MIN_WARM_UP_CALLS 3

/* A drift is judged by the medians of this many consecutive parts of the calls. */
#define NR_STAGES 10
#define MIN_DRIFT_FACTOR 1.25
/* This many pairs of stages may go against the drift. */
#define MAX_DISORDERED_PAIRS 2

void find_warm_up(struct region_analysis *analysis)
{
	double least_ns = fmax(analysis->explanation->slow_ns,
			       MIN_WARM_UP_FACTOR * analysis->explanation->typical_ns);
	struct subset calls = unexplained_calls(analysis);
	size_t count = 0, nr_later = 0;
	struct finding finding;
	int score = 0, best = 0;

	/* The warm-up is the start in which slow calls most outnumber twice the other calls. */
	for (size_t i = 0; i < calls.count; i++) {
		score += length_of(calls.items[i]) > least_ns ? 1 : -2;
		if (score > best)
			count = i + 1;
		best = score > best ? score : best;
	}
	for (size_t i = count; i < calls.count; i++)
		nr_later += length_of(calls.items[i]) > least_ns;
	/* If many later calls are slow too, a few slow ones at the start are chance. */
	if (count < MIN_WARM_UP_CALLS || (double)count > MAX_WARM_UP_SHARE * (double)calls.count ||
	    pow((double)nr_later / (double)calls.count, best) > 1e-4)
		return;

	finding = finding_of_contrast(analysis, PATTERN_WARM_UP, subset_slice(calls, 0, count),
				      subset_slice(calls, count, calls.count));
	if (finding.cause == CAUSE_UNEXPLAINED &&
	    finding.slow_ns < MIN_PHASE_FACTOR * finding.usual_ns)
		return;
	if (finding_keep(analysis, &finding, subset_slice(calls, 0, count), MIN_PATTERN_LOSS))
		for (struct sampled_call *at = *analysis->all.items; at <= calls.items[count - 1];
		     at++)
			at->is_explained = true;
}

static struct subset stage_of(struct subset calls, size_t stage)
{
	return subset_slice(calls, stage * calls.count / NR_STAGES,
			    (stage + 1) * calls.count / NR_STAGES);
}

void find_drift(struct region_analysis *analysis)
{
	struct subset calls = unexplained_calls(analysis), first, last;
	double medians_ns[NR_STAGES], change_ns, sum_ns = 0, largest_step = 0;
	size_t nr_disordered = 0;
	struct finding finding;

	if (calls.count < 3 * NR_STAGES)
		return;
	for (size_t i = 0; i < NR_STAGES; i++)
		medians_ns[i] = subset_median_ns(analysis, stage_of(calls, i));
	change_ns = medians_ns[NR_STAGES - 1] - medians_ns[0];
	for (size_t i = 0; i < NR_STAGES; i++) {
		for (size_t j = 0; j < i; j++)
			nr_disordered += (medians_ns[i] - medians_ns[j]) * change_ns <= 0;
		if (i)
			largest_step = fmax(largest_step,
					    (medians_ns[i] - medians_ns[i - 1]) / change_ns);
		sum_ns += medians_ns[i];
	}
	if (nr_disordered > MAX_DISORDERED_PAIRS || largest_step > 0.5)
		return;

	first = stage_of(calls, 0);
	last = stage_of(calls, NR_STAGES - 1);
	finding = finding_of_contrast(analysis, PATTERN_DRIFT, change_ns > 0 ? last : first,
				      change_ns > 0 ? first : last);
	if (finding.slow_ns < MIN_DRIFT_FACTOR * finding.usual_ns)
		return;
	finding.nr_calls = subset_calls(analysis, calls);
	finding.lost_ns = finding.nr_calls * (sum_ns / NR_STAGES - finding.usual_ns);
	if (finding.cause == CAUSE_UNEXPLAINED)
		finding.share = fmin(finding.lost_ns / analysis->explanation->excess_ns, 1);
	/* For a drift these two are the start and the end, whichever is the slower. */
	finding.usual_ns = medians_ns[0];
	finding.slow_ns = medians_ns[NR_STAGES - 1];
	if (finding_keep(analysis, &finding, calls, MIN_PATTERN_LOSS))
		array_for_each(at, &analysis->all)
			(*at)->is_explained |= length_of(*at) <
					       1.2 * fmax(finding.usual_ns, finding.slow_ns);
}
