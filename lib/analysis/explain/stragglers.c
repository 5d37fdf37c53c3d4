// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds a place whose calls are slower than others' at the same time: a node, rank, thread or CPU.
 */

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"

#define MIN_FACTOR 1.25
#define MIN_LOSS 0.002
/* This is the chance that any place stands out by luck. */
#define FALSE_ALARMS 1e-3
/* A rank whose calls are too few for the sign test must lose this share of the run in them. */
#define MIN_LONG_STEP_LOSS 0.1

static uint64_t place_of(const struct sampled_call *call, enum finding_pattern level)
{
	if (level == PATTERN_SLOW_NODE)
		return call->host;
	if (level == PATTERN_SLOW_RANK)
		return call->rank;
	if (level == PATTERN_SLOW_THREAD)
		return (uint64_t)call->rank << 32 | call->tid;
	return (uint64_t)call->host << 32 | (uint32_t)call->cpu;
}

/* The calls lie in memory in order of time, and those of each place keep that order. */
static int by_place(const void *left, const void *right, void *level)
{
	const struct sampled_call *a = *(struct sampled_call *const *)left,
				  *b = *(struct sampled_call *const *)right;
	uint64_t here = place_of(a, *(enum finding_pattern *)level),
		 there = place_of(b, *(enum finding_pattern *)level);

	return here != there ? (here > there) - (here < there) : (a > b) - (a < b);
}

/* Sets @place to the calls of the next place in @sorted. Start with an empty @place. */
static bool next_place(struct subset *place, struct subset sorted, enum finding_pattern level)
{
	struct sampled_call **first = place->items ? place->items + place->count : sorted.items;
	struct sampled_call **end = first;

	while (end < sorted.items + sorted.count &&
	       place_of(*end, level) == place_of(*first, level))
		end++;
	*place = (struct subset){ first, end - first };
	return place->count;
}

static bool is_one_place(struct subset subset, enum finding_pattern level)
{
	array_for_each(at, &subset)
		if (place_of(*at, level) != place_of(*subset.items, level))
			return false;
	return true;
}

static struct subset others_meanwhile(struct region_analysis *analysis, struct subset place,
				      enum finding_pattern level)
{
	const struct sampled_call *first = *place.items, *last = place.items[place.count - 1];
	struct subset others = { analysis->spare[1], 0 };

	array_for_each(at, &analysis->uniform)
		if (place_of(*at, level) != place_of(first, level) &&
		    (*at)->begin_ns + length_of(*at) >= first->begin_ns &&
		    (*at)->begin_ns <= last->begin_ns + length_of(last))
			others.items[others.count++] = *at;
	return others;
}

static bool accepts_few_calls(const struct region_analysis *analysis, enum finding_pattern level)
{
	return analysis->has_long_steps && level <= PATTERN_SLOW_RANK;
}

static bool stands_out(struct region_analysis *analysis, struct subset place,
		       enum finding_pattern level, double usual_ns, size_t nr_places)
{
	double median_ns = subset_median_ns(analysis, place);
	size_t nr_slower = 0;

	array_for_each(at, &place)
		nr_slower += length_of(*at) > sqrt(MIN_FACTOR) * usual_ns;
	if (5 * nr_slower < 4 * place.count || median_ns < MIN_FACTOR * usual_ns)
		return false;
	if (accepts_few_calls(analysis, level) &&
	    (median_ns - usual_ns) * (double)place.count >=
		    MIN_LONG_STEP_LOSS * (double)analysis->summary->elapsed_ns)
		return true;
	return gsl_cdf_binomial_Q(nr_slower - 1, 0.5, place.count) <
	       FALSE_ALARMS / (double)nr_places;
}

static void name_place(const struct region_analysis *analysis, struct subset place,
		       struct finding *finding)
{
	const struct sampled_call *first = *place.items;
	const struct run_rank *rank = &analysis->summary->run.ranks.items[first->rank];

	if (analysis->summary->run.ranks.count > 1)
		finding->host = rank->host;
	if (analysis->summary->run.ranks.count > 1 && is_one_place(place, PATTERN_SLOW_RANK))
		finding->rank = rank->number;
	if (finding->pattern == PATTERN_SLOW_THREAD)
		finding->tid = first->tid;
	if (is_one_place(place, PATTERN_SLOW_CPU))
		finding->cpu = first->cpu;
}

static void mark_explained(struct region_analysis *analysis, const struct sampled_call *member,
			   enum finding_pattern level)
{
	array_for_each(at, &analysis->all)
		(*at)->is_explained |= place_of(*at, level) == place_of(member, level);
}

static bool find_at(struct region_analysis *analysis, enum finding_pattern level)
{
	struct subset sorted = { analysis->spare[0], analysis->uniform.count }, slowest = { 0 },
		      others;
	struct subset place = { 0 };
	struct finding finding;
	double most_ns = 0;
	size_t nr_places = 0,
	       min_calls = accepts_few_calls(analysis, level) ? 1 : EXPLAIN_MIN_CALLS;

	if (is_one_place(analysis->uniform, level))
		return false;
	memcpy(sorted.items, analysis->uniform.items, sorted.count * sizeof(void *));
	qsort_r(sorted.items, sorted.count, sizeof(void *), by_place, &level);
	for (; next_place(&place, sorted, level); nr_places++) {
		double ns = place.count >= min_calls ? subset_median_ns(analysis, place) : 0;

		if (ns > most_ns)
			slowest = place;
		most_ns = fmax(most_ns, ns);
	}
	/* A node with only one rank is reported as that rank. */
	if (!slowest.count ||
	    (level == PATTERN_SLOW_NODE && is_one_place(slowest, PATTERN_SLOW_RANK)))
		return false;
	others = others_meanwhile(analysis, slowest, level);
	if (others.count < min_calls)
		return false;
	finding = finding_of_contrast(analysis, level, slowest, others);
	if (!stands_out(analysis, slowest, level, finding.usual_ns, nr_places))
		return false;

	name_place(analysis, slowest, &finding);
	for (place = (struct subset){ 0 }; next_place(&place, sorted, level);) {
		if (!stands_out(analysis, place, level, finding.usual_ns, nr_places))
			continue;
		finding.nr_others += place.items != slowest.items;
		mark_explained(analysis, *place.items, level);
	}
	/*
	 * One place among many has a small part of the region's time, though all may wait for it.
	 */
	finding_keep(analysis, &finding, slowest, MIN_LOSS / (double)nr_places);
	return true;
}

void find_stragglers(struct region_analysis *analysis)
{
	for (int level = PATTERN_SLOW_NODE; level <= PATTERN_SLOW_CPU; level++)
		if (find_at(analysis, level))
			return;
}
