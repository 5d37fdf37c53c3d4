// SPDX-License-Identifier: GPL-2.0-or-later
/* How a region's times change over the run, and whether they fall into several heaps. */

#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"

#define MIN_LOSS 0.03
/* A shared machine has slow phases of its own, which come close to this. */
#define MIN_PHASE_FACTOR 2

#define MIN_WARM_UP_FACTOR 1.5
#define MAX_WARM_UP_SHARE 0.3
#define MIN_WARM_UP_CALLS 3

#define NR_STAGES 10
#define MIN_DRIFT_FACTOR 1.25
#define MAX_DISORDERED_PAIRS 2

#define MIN_CALLS_FOR_MODES 50
/* In percentiles: the least that a mode holds, and what may lie in the gap beside it. */
#define MIN_MODE 8
#define GAP 3
#define MIN_GAP_FACTOR 1.25
#define MIN_ALTERNATION 0.3

static struct subset unclaimed(struct inquiry *inquiry)
{
	struct subset subset = { inquiry->spare[0], 0 };

	array_for_each(at, &inquiry->even)
		if (!(*at)->is_claimed)
			subset.items[subset.count++] = *at;
	return subset;
}

static struct subset slice(struct subset subset, size_t first, size_t end)
{
	return (struct subset){ subset.items + first, end - first };
}

void find_warm_up(struct inquiry *inquiry)
{
	double least_ns = fmax(inquiry->explanation->slow_ns,
			       MIN_WARM_UP_FACTOR * inquiry->explanation->typical_ns);
	struct subset calls = unclaimed(inquiry);
	size_t count = 0, nr_later = 0;
	struct finding finding;
	int score = 0, best = 0;

	/* The start in which the slow calls most outnumber the others, two to one at least. */
	for (size_t i = 0; i < calls.count; i++) {
		score += length_of(calls.items[i]) > least_ns ? 1 : -2;
		if (score > best)
			count = i + 1;
		best = score > best ? score : best;
	}
	for (size_t i = count; i < calls.count; i++)
		nr_later += length_of(calls.items[i]) > least_ns;
	/* Where many are slow, a few at the start are chance. */
	if (count < MIN_WARM_UP_CALLS || (double)count > MAX_WARM_UP_SHARE * (double)calls.count ||
	    pow((double)nr_later / (double)calls.count, best) > 1e-4)
		return;

	finding = finding_of_contrast(inquiry, PATTERN_WARM_UP, slice(calls, 0, count),
				      slice(calls, count, calls.count));
	if (finding.cause == CAUSE_UNEXPLAINED &&
	    finding.slow_ns < MIN_PHASE_FACTOR * finding.usual_ns)
		return;
	if (finding_keep(inquiry, &finding, slice(calls, 0, count), MIN_LOSS))
		for (struct sighting *at = *inquiry->all.items; at <= calls.items[count - 1]; at++)
			at->is_claimed = true;
}

static struct subset stage_of(struct subset calls, size_t stage)
{
	return slice(calls, stage * calls.count / NR_STAGES, (stage + 1) * calls.count / NR_STAGES);
}

void find_drift(struct inquiry *inquiry)
{
	struct subset calls = unclaimed(inquiry), first, last;
	double medians_ns[NR_STAGES], change_ns, sum_ns = 0, largest_step = 0;
	size_t nr_disordered = 0;
	struct finding finding;

	if (calls.count < 3 * NR_STAGES)
		return;
	for (size_t i = 0; i < NR_STAGES; i++)
		medians_ns[i] = subset_median_ns(inquiry, stage_of(calls, i));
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
	finding = finding_of_contrast(inquiry, PATTERN_DRIFT, change_ns > 0 ? last : first,
				      change_ns > 0 ? first : last);
	if (finding.slow_ns < MIN_DRIFT_FACTOR * finding.usual_ns)
		return;
	finding.nr_calls = subset_calls(inquiry, calls);
	finding.lost_ns = finding.nr_calls * (sum_ns / NR_STAGES - finding.usual_ns);
	if (finding.cause == CAUSE_UNEXPLAINED)
		finding.share = fmin(finding.lost_ns / inquiry->explanation->excess_ns, 1);
	/* The end comes second, whichever is the slower. */
	finding.usual_ns = medians_ns[0];
	finding.slow_ns = medians_ns[NR_STAGES - 1];
	if (finding_keep(inquiry, &finding, calls, MIN_LOSS))
		array_for_each(at, &inquiry->all)
			(*at)->is_claimed |= length_of(*at) <
					     1.2 * fmax(finding.usual_ns, finding.slow_ns);
}

static int by_length(const void *left, const void *right)
{
	double a = length_of(*(struct sighting *const *)left);
	double b = length_of(*(struct sighting *const *)right);

	return (a > b) - (a < b);
}

static double percentile_ns(struct subset sorted, size_t percent)
{
	return fmax(length_of(sorted.items[percent * (sorted.count - 1) / 100]), 1);
}

static double log_span(struct subset sorted, size_t from, size_t to)
{
	return log(percentile_ns(sorted, to) / percentile_ns(sorted, from));
}

/* A gap is a few percent of the calls that span more than several times as many on each side. */
static bool is_gap(const struct inquiry *inquiry, struct subset sorted, size_t at)
{
	double gap = log_span(sorted, at, at + GAP);

	return gap > log(MIN_GAP_FACTOR) && gap > 3 * log_span(sorted, at - MIN_MODE + 2, at) &&
	       gap > 3 * log_span(sorted, at + GAP, at + GAP + MIN_MODE - 3) &&
	       !(percentile_ns(sorted, at + GAP) - percentile_ns(sorted, at) <
		 4 * inquiry->run->timer_cost_ns);
}

static bool alternates(const struct inquiry *inquiry, double border_ns, double slow_share)
{
	double nr_changes = 0;

	for (size_t i = 1; i < inquiry->even.count; i++)
		nr_changes += (length_of(inquiry->even.items[i]) > border_ns) !=
			      (length_of(inquiry->even.items[i - 1]) > border_ns);
	return nr_changes >=
	       MIN_ALTERNATION * 2 * slow_share * (1 - slow_share) * (double)inquiry->even.count;
}

/* Returns how many modes there are, with the index at which each starts, and then the end. */
static size_t split_modes(const struct inquiry *inquiry, struct subset sorted,
			  size_t starts[EXPLAIN_MAX_MODES + 1])
{
	size_t count = 1, next = 0;

	starts[0] = 0;
	for (size_t at = MIN_MODE - 2; at + GAP + MIN_MODE - 2 <= 100 && count < EXPLAIN_MAX_MODES;
	     at++) {
		double border_ns =
			sqrt(percentile_ns(sorted, at) * percentile_ns(sorted, at + GAP));

		if (!is_gap(inquiry, sorted, at) ||
		    (log_span(sorted, at - 1, at + GAP + 1) < log(MIN_PHASE_FACTOR) &&
		     !alternates(inquiry, border_ns, (double)at / 100)))
			continue;
		while (next + 1 < sorted.count && length_of(sorted.items[next]) < border_ns)
			next++;
		if (next > starts[count - 1])
			starts[count++] = next;
		at += GAP;
	}
	starts[count] = sorted.count;
	return count;
}

void find_modes(struct inquiry *inquiry)
{
	struct subset sorted = unclaimed(inquiry);
	size_t starts[EXPLAIN_MAX_MODES + 1], count;
	struct finding finding;

	if (sorted.count < MIN_CALLS_FOR_MODES)
		return;
	qsort(sorted.items, sorted.count, sizeof(void *), by_length);
	count = split_modes(inquiry, sorted, starts);
	if (count < 2)
		return;

	finding = finding_of_contrast(inquiry, PATTERN_MODES,
				      slice(sorted, starts[1], sorted.count),
				      slice(sorted, 0, starts[1]));
	for (finding.nr_modes = 0; finding.nr_modes < count; finding.nr_modes++) {
		struct subset mode = slice(sorted, starts[finding.nr_modes],
					   starts[finding.nr_modes + 1]);

		finding.modes[finding.nr_modes] = (struct mode){
			percentile_ns(mode, 50), (double)mode.count / (double)inquiry->even.count
		};
	}
	if (finding_keep(inquiry, &finding, slice(sorted, starts[1], sorted.count), MIN_LOSS))
		array_for_each(at, &inquiry->all)
			(*at)->is_claimed |= length_of(*at) < 1.5 * finding.modes[count - 1].ns;
}
