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
#define MAX_WALK 24
#define MIN_SLOW_NEIGHBOURS 0.7
/* The members must be about as many as the period has places. Many more would be several phases. */
#define MIN_COVERAGE 0.7
#define MAX_COVERAGE 1.3
/* The members must be too many for chance, or be this share of all slow calls. */
#define FALSE_ALARMS 1e-6
#define MOSTLY_MEMBERS 0.9
/* In a noisy stretch any distance fits, so only this share of the members may also fit the next. */
#define MAX_FITTING_NEXT 0.15
/* The distances from each slow call to this many later ones are tried as the period. */
#define NR_DISTANCES 6
#define MAX_TRIES 20
#define MAX_CALLS_TESTED 1000
/*
 * Calls that are only a little slow may hide a period, so the bar for them is doubled this often.
 */
#define NR_BARS 10
/* A member may also belong to a second period if it is this much slower than the other members. */
#define SECOND_FACTOR 1.2
#define MAX_PARTS 10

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

/* Returns the distance to the slow call that is @steps further in the list, or zero if none is. */
static uint32_t distance_to(struct subset slow, size_t index, int steps)
{
	const struct sampled_call *call = slow.items[index], *other;

	if (index + steps >= slow.count)
		return 0;
	other = slow.items[index + steps];
	return is_same_thread(call, other) ? labs((long)other->number - call->number) : 0;
}

/* If the sample has left out calls like this one, it takes more places to find a few of them. */
static bool has_slow_neighbours(struct subset slow, size_t index, uint32_t period, int direction)
{
	const struct sampled_call *call = slow.items[index];
	double nr_places = rint(NR_NEIGHBOURS * call->weight), sum = 0;
	uint32_t distance = 0;

	for (int i = 1; i <= MAX_WALK; i++) {
		distance = distance_to(slow, index, direction * i);
		if (!distance || distance > nr_places * period)
			return sum >= MIN_SLOW_NEIGHBOURS * nr_places;
		sum += distance % period ? 0 : slow.items[index + direction * i]->weight;
	}
	if (distance / period >= NR_NEIGHBOURS)
		return sum * period >= MIN_SLOW_NEIGHBOURS * distance;

	/* Many other slow calls lie between two places, so the places are looked up. */
	sum = 0;
	for (int i = 1; i <= NR_NEIGHBOURS; i++)
		sum += weight_at(slow, call, call->number + (int64_t)direction * i * period);
	return sum >= MIN_SLOW_NEIGHBOURS * NR_NEIGHBOURS;
}

static bool is_member(struct subset slow, size_t index, uint32_t period)
{
	/* In a long stretch of slow calls, any distance would fit. */
	if (distance_to(slow, index, -1) == 1 && distance_to(slow, index, 2) == 2)
		return false;
	return has_slow_neighbours(slow, index, period, -1) ||
	       has_slow_neighbours(slow, index, period, 1);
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

/* Returns by what share the members differ from the period's places, or INFINITY if it is none. */
static double misfit_of(struct subset thread, uint32_t period, double nr_calls)
{
	double members = 0, all = 0, nr_places = nr_calls / period, by_chance;
	size_t nr_members = 0, nr_fitting_next = 0;
	size_t stride = 2 * thread.count / MAX_CALLS_TESTED + 1;

	/* The stride varies, so that it keeps in step with no period. */
	for (size_t i = 0, step = 1; i < thread.count; i += step) {
		const struct sampled_call *call = thread.items[i];
		bool fits = is_member(thread, i, period);

		step = 1 + (i * 2654435761U >> 8) % stride;
		members += fits ? call->weight * (double)step : 0;
		nr_members += fits ? step : 0;
		nr_fitting_next += fits && is_member(thread, i, period + 1) ? step : 0;
		all += call->weight * (double)step;
	}
	/*
	 * This many calls would have three slow neighbours on one side if they were slow at random.
	 */
	by_chance = 2 * (double)thread.count * pow(fmin(all / nr_calls, 1), 3);
	if (nr_members < MIN_MEMBERS || members < MIN_COVERAGE * nr_places ||
	    members > MAX_COVERAGE * nr_places + 1 ||
	    (double)nr_fitting_next > MAX_FITTING_NEXT * (double)nr_members ||
	    (members < MOSTLY_MEMBERS * all &&
	     gsl_cdf_poisson_Q(nr_members / NR_NEIGHBOURS, by_chance) > FALSE_ALARMS))
		return INFINITY;
	return fabs(members - nr_places) / nr_places;
}

static double subset_mean_weight(struct subset calls)
{
	double sum = 0;

	array_for_each(at, &calls)
		sum += (*at)->weight;
	return sum / (double)calls.count;
}

static int ascending(const void *left, const void *right)
{
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

	return (a > b) - (a < b);
}

struct call_period {
	uint32_t calls;
	double misfit;
	/* The period's members took longer than this. */
	double bar_ns;
	/* The members are in order of time, which is also that of their addresses. */
	struct subset members;
	/* This is above one if some of the period's calls have gone to an earlier period. */
	double places_per_member;
};

/*
 * Returns whether @nr_pairs of slow calls at one distance are enough to try that as the period. A
 * true period would have @nr_expected, and chance must give far fewer.
 */
static bool is_common(struct subset thread, double nr_pairs, double nr_expected, double nr_calls)
{
	double by_chance = (double)thread.count * (double)thread.count / nr_calls;

	return nr_pairs >= MIN_MEMBERS - 1 && nr_pairs >= nr_expected / 2 &&
	       nr_pairs > 1.3 * by_chance + 2 * sqrt(by_chance);
}

/* Returns the shortest period of one thread's slow calls among its @nr_calls, if it has one. */
static struct call_period find_period(struct region_analysis *analysis, struct subset thread,
				      double nr_calls)
{
	uint32_t *distances = calloc(NR_DISTANCES * thread.count + 1, sizeof(*distances));
	double weight = subset_mean_weight(thread);
	struct call_period period = { .misfit = INFINITY };
	size_t count = 0, nr_tries = 0;

	analysis->lacks_memory |= !distances;
	if (!distances)
		return period;
	for (size_t i = 0; i < thread.count; i++)
		for (size_t j = i + 1; j < thread.count && j <= i + NR_DISTANCES; j++)
			distances[count++] = thread.items[j]->number - thread.items[i]->number;
	qsort(distances, count, sizeof(*distances), ascending);

	for (size_t first = 0, end; !period.calls && first < count && nr_tries < MAX_TRIES;
	     first = end) {
		for (end = first; end < count && distances[end] == distances[first];)
			end++;
		if (distances[first] < 2 ||
		    !is_common(thread, (double)(end - first),
			       nr_calls / distances[first] / weight / weight, nr_calls))
			continue;
		nr_tries++;
		period.misfit = misfit_of(thread, distances[first], nr_calls);
		period.calls = isinf(period.misfit) ? 0 : distances[first];
	}
	free(distances);
	return period;
}

/* The sample is in order of time, so the thread's last call is near its end. */
static double count_calls_of(const struct region_analysis *analysis, const struct sampled_call *one)
{
	size_t last = analysis->all.count - 1;

	while (last && !is_same_thread(analysis->all.items[last], one))
		last--;
	return fmax(analysis->all.items[last]->number, one->number) + 1;
}

/* Returns the calls that took longer than @bar_ns. They are kept in spare[1]. */
static struct subset calls_above(struct region_analysis *analysis, struct subset calls,
				 double bar_ns)
{
	struct subset above = { analysis->spare[1], 0 };

	array_for_each(at, &calls)
		if (length_of(*at) > bar_ns)
			above.items[above.count++] = *at;
	return above;
}

/* The lowest bar that shows a period decides which it is, and a higher one may fit it better. */
static struct call_period find_best_period(struct region_analysis *analysis, struct subset left)
{
	double typical_ns = analysis->explanation->typical_ns;
	double excess_ns = analysis->explanation->periodic_ns - typical_ns;
	struct call_period best = { .misfit = INFINITY };

	for (int i = 0; i < NR_BARS; i++) {
		double bar_ns = typical_ns + ldexp(excess_ns, i);
		struct subset thread = busiest_thread(calls_above(analysis, left, bar_ns));
		struct call_period period = { best.calls };

		if (thread.count < MIN_MEMBERS)
			break;
		if (best.calls)
			period.misfit = misfit_of(thread, best.calls,
						  count_calls_of(analysis, *thread.items));
		else
			period = find_period(analysis, thread,
					     count_calls_of(analysis, *thread.items));
		period.bar_ns = bar_ns;
		best = period.misfit < best.misfit ? period : best;
	}
	return best;
}

static bool is_multiple_of_any(uint32_t calls, const struct call_period *periods, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!(calls % periods[i].calls))
			return true;
	return false;
}

/*
 * If every 20th call is slow and every 50th too, only one call in 100 may be left once the first
 * period is taken out. So a part of a later period is the true one if all its places are slow.
 */
static void shorten_period(struct subset whole, struct call_period *periods, size_t index)
{
	struct call_period *period = &periods[index];

	period->places_per_member = 1;
	for (uint32_t parts = MAX_PARTS; index && parts > 1; parts--) {
		uint32_t calls = period->calls / parts;
		double nr_slow = 0, nr_places = 0;

		if (period->calls % parts || calls < 2 || is_multiple_of_any(calls, periods, index))
			continue;
		array_for_each(at, &period->members)
			for (uint32_t i = 1; i < parts; i++, nr_places++)
				nr_slow += weight_at(whole, *at,
						     (*at)->number + (int64_t)i * calls);
		if (nr_slow >= MOSTLY_MEMBERS * nr_places) {
			period->calls = calls;
			period->places_per_member = parts;
			return;
		}
	}
}

static int by_address(const void *left, const void *right)
{
	const void *a = *(void *const *)left, *b = *(void *const *)right;

	return (a > b) - (a < b);
}

static size_t count_periods_of(const struct call_period *periods, struct sampled_call *call)
{
	size_t count = 0;

	for (size_t i = 0; i < MAX_PERIODS && periods[i].members.count; i++)
		count += !!bsearch(&call, periods[i].members.items, periods[i].members.count,
				   sizeof(void *), by_address);
	return count;
}

/* Lists the members of a period, and leaves in @left the calls that may have a further one. */
static bool take_members(struct region_analysis *analysis, struct subset *left,
			 struct call_period *periods, size_t index)
{
	struct subset above = calls_above(analysis, *left, periods[index].bar_ns);
	struct subset *members = &periods[index].members;
	size_t kept = 0;
	double longer_ns;

	members->items = calloc(above.count + 1, sizeof(void *));
	analysis->lacks_memory |= !members->items;
	if (!members->items)
		return false;
	array_for_each(at, &above)
		if (is_member(above, at - above.items, periods[index].calls))
			members->items[members->count++] = *at;
	qsort(members->items, members->count, sizeof(void *), by_address);

	longer_ns = SECOND_FACTOR * subset_quantile(analysis, *members, FIELD_LENGTH, 0.3);
	array_for_each(at, left) {
		size_t nr_periods = count_periods_of(periods, *at);

		if (!nr_periods || (nr_periods == 1 && length_of(*at) > longer_ns))
			left->items[kept++] = *at;
	}
	left->count = kept;
	return true;
}

/*
 * A period is described by the members that are in no other period. If nearly all its members are
 * in the first period too, the calls of that one are the usual calls for it.
 */
static void report_period(struct region_analysis *analysis, struct call_period *periods,
			  size_t index)
{
	const struct call_period *period = &periods[index];
	struct subset pure = { analysis->spare[0], 0 }, around = { 0 };
	const struct finding *kept;

	array_for_each(at, &period->members)
		if (count_periods_of(periods, *at) == 1)
			pure.items[pure.count++] = *at;
	if (4 * pure.count < period->members.count) {
		pure = period->members;
		around = index ? periods->members : around;
	}
	if (!keep_periodic_calls(analysis, pure, around, period->calls,
				 subset_mean_weight(period->members) *
					 (double)period->members.count * period->places_per_member))
		return;

	kept = &analysis->diagnosis->findings.items[analysis->diagnosis->findings.count - 1];
	/* A member that an intruder has mostly had is left for the finding about that intruder. */
	array_for_each(at, &period->members) {
		(*at)->is_explained = (*at)->cause == kept->cause ||
				      !is_much_disturbed(analysis, *at);
		(*at)->finding_culprit = kept->call_culprit;
	}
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
		if (!(*at)->is_explained && length_of(*at) > analysis->explanation->periodic_ns &&
		    !is_only_disturbed(analysis, *at))
			whole.items[whole.count++] = *at;
	qsort(whole.items, whole.count, sizeof(void *), by_thread_and_number);
	left = (struct subset){ memcpy(lists + whole.count, lists, whole.count * sizeof(void *)),
				whole.count };

	for (size_t i = 0; i < MAX_PERIODS; i++) {
		periods[i] = find_best_period(analysis, left);
		if (!periods[i].calls || !take_members(analysis, &left, periods, i))
			break;
		shorten_period(whole, periods, i);
	}
	for (size_t i = 0; i < MAX_PERIODS && periods[i].members.count && !analysis->lacks_memory;
	     i++)
		report_period(analysis, periods, i);
	for (size_t i = 0; i < MAX_PERIODS; i++)
		free(periods[i].members.items);
	free(lists);
}
