// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds slow calls that come at every Nth call of a thread. A call belongs to a period if most of
 * the next few calls at that distance, before or after it, are slow too. That test is local, so it
 * also works if the phase changes or if calls are missing. Once one period has been taken out, the
 * rest is searched for another.
 */

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"

#define MAX_PERIODS 3
#define MIN_MEMBERS 5
/* A call is compared with this many calls at the period's distance, and most must be slow. */
#define NR_NEIGHBOURS 4
#define MAX_NEIGHBOURS 64
#define MIN_SLOW_NEIGHBOURS 0.7
/* The members must be about as many as the period has places. Many more would be several phases. */
#define MIN_COVERAGE 0.7
#define MAX_COVERAGE 1.3
#define FALSE_ALARMS 1e-6
/* The distances from each slow call to this many later ones are tried as the period. */
#define NR_DISTANCES 6
#define MAX_TRIES 200
/* A member may also belong to a second period if it is this much slower than the other members. */
#define SECOND_FACTOR 1.2

static int by_thread_and_number(const void *left, const void *right)
{
	const struct sampled_call *a = *(struct sampled_call *const *)left;
	const struct sampled_call *b = *(struct sampled_call *const *)right;

	if (a->rank != b->rank || a->tid != b->tid)
		return a->rank != b->rank ? (a->rank > b->rank ? 1 : -1) :
					    (a->tid > b->tid ? 1 : -1);
	return (a->number > b->number) - (a->number < b->number);
}

static bool is_same_thread(const struct sampled_call *a, const struct sampled_call *b)
{
	return a->rank == b->rank && a->tid == b->tid;
}

/* Returns how many calls the slow call with @number in the thread of @call stands for, or zero. */
static double weight_at(struct subset slow, const struct sampled_call *call, int64_t number)
{
	struct sampled_call wanted = { .rank = call->rank, .tid = call->tid, .number = number };
	struct sampled_call *key = &wanted, **found;

	if (number < 0 || number > UINT32_MAX)
		return 0;
	found = bsearch(&key, slow.items, slow.count, sizeof(void *), by_thread_and_number);
	return found ? (*found)->weight : 0;
}

static bool is_member(struct subset slow, const struct sampled_call *call, uint32_t period)
{
	int count = (int)fmin(NR_NEIGHBOURS * call->weight, MAX_NEIGHBOURS);

	/* In a long stretch of slow calls, any distance would fit. */
	if (weight_at(slow, call, call->number - 1LL) &&
	    weight_at(slow, call, call->number + 1LL) && weight_at(slow, call, call->number + 2LL))
		return false;
	for (int direction = -1; direction <= 1; direction += 2) {
		double sum = 0;

		for (int i = 1; i <= count; i++)
			sum += weight_at(slow, call,
					 call->number + (int64_t)direction * i * period);
		if (sum >= MIN_SLOW_NEIGHBOURS * count)
			return true;
	}
	return false;
}

/* Returns the calls of the thread that has most of them. */
static struct subset busiest_thread(struct subset slow)
{
	struct subset best = { 0 };

	for (size_t first = 0, end; first < slow.count; first = end) {
		for (end = first;
		     end < slow.count && is_same_thread(slow.items[end], slow.items[first]);)
			end++;
		if (end - first > best.count)
			best = subset_slice(slow, first, end);
	}
	return best;
}

static bool has_period(struct subset thread, uint32_t period, double nr_calls)
{
	double members = 0, all = 0, nr_places = nr_calls / period, density;
	size_t nr_members = 0;

	array_for_each(at, &thread) {
		bool fits = is_member(thread, *at, period);

		members += fits ? (*at)->weight : 0;
		nr_members += fits;
		all += (*at)->weight;
	}
	/* By chance, three of four neighbours on one side are slow about this often. */
	density = fmin(all / nr_calls, 1);
	return nr_members >= MIN_MEMBERS && members >= MIN_COVERAGE * nr_places &&
	       members <= MAX_COVERAGE * nr_places + 1 &&
	       (members > 0.9 * all ||
		gsl_cdf_poisson_Q(nr_members / NR_NEIGHBOURS,
				  2 * (double)thread.count * pow(density, 3) + 1e-300) <
			FALSE_ALARMS);
}

static int ascending(const void *left, const void *right)
{
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

	return (a > b) - (a < b);
}

/* Returns the shortest period of one thread's slow calls among its @nr_calls, or zero. */
static uint32_t find_period(struct region_analysis *analysis, struct subset thread, double nr_calls)
{
	uint32_t *distances = calloc(NR_DISTANCES * thread.count + 1, sizeof(*distances)),
		 period = 0;
	size_t count = 0, nr_tries = 0;

	analysis->lacks_memory |= !distances;
	if (!distances)
		return 0;
	for (size_t i = 0; i < thread.count; i++)
		for (size_t j = i + 1; j < thread.count && j <= i + NR_DISTANCES; j++)
			distances[count++] = thread.items[j]->number - thread.items[i]->number;
	qsort(distances, count, sizeof(*distances), ascending);

	for (size_t first = 0, end; !period && first < count && nr_tries < MAX_TRIES; first = end) {
		double weight = thread.items[0]->weight;

		for (end = first; end < count && distances[end] == distances[first];)
			end++;
		if (distances[first] < 2 || end - first < MIN_MEMBERS - 1 ||
		    (double)(end - first) * weight * weight < nr_calls / distances[first] / 4)
			continue;
		nr_tries++;
		period = has_period(thread, distances[first], nr_calls) ? distances[first] : 0;
	}
	free(distances);
	return period;
}

/*
 * If every 20th call is slow and every 50th too, only one call in 100 is left once the first period
 * is taken out. So a part of @period is the true one if all its places are slow in @whole.
 */
static uint32_t shorten_period(struct subset whole, struct subset thread, uint32_t period)
{
	for (uint32_t parts = 10; parts > 1; parts--) {
		double nr_slow = 0, nr_places = 0;

		if (period % parts || period / parts < 2)
			continue;
		array_for_each(at, &thread) {
			if (!is_member(thread, *at, period))
				continue;
			for (uint32_t i = 1; i < parts; i++, nr_places++)
				nr_slow += weight_at(whole, *at,
						     (*at)->number + i * (period / parts));
		}
		if (nr_slow >= 0.85 * nr_places)
			return period / parts;
	}
	return period;
}

static double count_calls_of(const struct region_analysis *analysis, const struct sampled_call *one)
{
	uint32_t last = 0;

	array_for_each(at, &analysis->all)
		if (is_same_thread(*at, one) && (*at)->number > last)
			last = (*at)->number;
	return last + 1.0;
}

/* Puts the members of @period into spare[0], and leaves in @left what may have another period. */
static struct subset take_members(struct region_analysis *analysis, struct subset *left,
				  uint32_t period)
{
	struct subset members = { analysis->spare[0], 0 };
	size_t kept = 0, next = 0;
	double longer_ns;

	array_for_each(at, left)
		if (is_member(*left, *at, period))
			members.items[members.count++] = *at;
	longer_ns = SECOND_FACTOR * subset_quantile(analysis, members, FIELD_LENGTH, 0.3);
	array_for_each(at, left) {
		bool is_taken = next < members.count && members.items[next] == *at;

		next += is_taken;
		if (!is_taken || length_of(*at) > longer_ns)
			left->items[kept++] = *at;
	}
	left->count = kept;
	return members;
}

struct call_period {
	uint32_t calls;
	struct subset members;
	/* This is above one if some of the period's calls have gone to an earlier period. */
	double places_per_member;
};

static void find_periods(struct region_analysis *analysis, struct subset whole, struct subset left,
			 struct call_period periods[MAX_PERIODS])
{
	for (size_t i = 0; i < MAX_PERIODS && left.count >= MIN_MEMBERS; i++) {
		struct subset thread = busiest_thread(left), members;
		uint32_t period = find_period(analysis, thread,
					      count_calls_of(analysis, *thread.items));

		if (!period)
			return;
		periods[i].calls = i ? shorten_period(whole, thread, period) : period;
		for (size_t j = 0; j < i; j++)
			if (periods[j].calls == periods[i].calls)
				periods[i].calls = period;
		members = take_members(analysis, &left, period);
		periods[i].members.items = calloc(members.count + 1, sizeof(void *));
		analysis->lacks_memory |= !periods[i].members.items;
		if (!periods[i].members.items)
			return;
		periods[i].members.count = members.count;
		memcpy(periods[i].members.items, members.items, members.count * sizeof(void *));
		periods[i].places_per_member = (double)period / periods[i].calls;
	}
}

static int by_address(const void *left, const void *right)
{
	const void *a = *(void *const *)left, *b = *(void *const *)right;

	return (a > b) - (a < b);
}

static bool is_among(const struct call_period *period, struct sampled_call *call)
{
	return period->members.count && bsearch(&call, period->members.items, period->members.count,
						sizeof(void *), by_address);
}

/*
 * A period is described by the members that are in no other period, and that were not hit by
 * something else. If all its members are in an earlier period, that one's are the usual calls.
 */
static void report_period(struct region_analysis *analysis, struct call_period *periods,
			  size_t index)
{
	const struct call_period *period = &periods[index];
	struct subset pure = { analysis->spare[0], 0 }, around = { 0 };
	double nr_members = 0;

	array_for_each(at, &period->members) {
		bool is_shared = false;

		for (size_t i = 0; i < MAX_PERIODS; i++)
			is_shared |= i != index && is_among(&periods[i], *at);
		if (!is_shared)
			pure.items[pure.count++] = *at;
		nr_members += (*at)->weight;
	}
	if (4 * pure.count < period->members.count) {
		pure = period->members;
		around = index ? periods->members : around;
	}
	if (!keep_periodic_calls(analysis, pure, around, period->calls,
				 nr_members * period->places_per_member))
		return;
	array_for_each(at, &period->members)
		(*at)->is_explained = true;
}

void find_periodic_calls(struct region_analysis *analysis)
{
	struct sampled_call **lists = calloc(2 * analysis->all.count + 1, sizeof(void *));
	struct call_period periods[MAX_PERIODS] = { 0 };
	struct subset whole = { lists, 0 }, left;

	analysis->lacks_memory |= !lists;
	if (!lists)
		return;
	array_for_each(at, &analysis->all)
		if (!(*at)->is_explained && length_of(*at) > analysis->explanation->slow_ns &&
		    !is_only_disturbed(analysis, *at))
			whole.items[whole.count++] = *at;
	qsort(whole.items, whole.count, sizeof(void *), by_thread_and_number);
	left = (struct subset){ memcpy(lists + whole.count, lists, whole.count * sizeof(void *)),
				whole.count };

	find_periods(analysis, whole, left, periods);
	/* The calls lie in memory in order of time. */
	for (size_t i = 0; i < MAX_PERIODS && periods[i].members.count; i++)
		qsort(periods[i].members.items, periods[i].members.count, sizeof(void *),
		      by_address);
	for (size_t i = 0; i < MAX_PERIODS && periods[i].members.count; i++)
		report_period(analysis, periods, i);
	for (size_t i = 0; i < MAX_PERIODS; i++)
		free(periods[i].members.items);
	free(lists);
}
