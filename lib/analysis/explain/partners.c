// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the slow calls that waited for another thread, and follows the chain to what delayed that
 * one. A wait in MPI, in OpenMP or for a lock is plain to see. A thread may also spin in code of
 * its own, and then the evidence is that the other's delays go with its slow calls and not with its
 * usual ones.
 */

#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"

#define MIN_EXCESS_NS 50e3
/*
 * A thread that holds up another has at most this part of its mean delay in that one's usual calls.
 */
#define MAX_USUAL_PART 0.4
/* These bound the work for one call, and for one region. */
#define MAX_DELAYS_SCANNED 512
#define MAX_CANDIDATES 16
#define MAX_USUAL_CALLS 300
#define MAX_THREAD_LOOKUPS 20000000

/* A time in a thread's usual calls, as a mean for one call and for each nanosecond of them. */
struct usual_rate {
	double per_call_ns, per_ns;
	/* The other thread is delayed as much in usual calls as at other times. */
	bool is_unrelated;
};

struct partner_search {
	struct region_analysis *analysis;
	const struct timeline *timeline;
	/* For a pair of threads, the index in @rates of the second's delay in the first's calls. */
	struct map pairs;
	DECLARE_ARRAY(struct usual_rate, rates);
	size_t nr_lookups;
};

/* What is known of a thread's waiting for others during some time. */
struct waiting {
	double ns;
	/* The waiting region that has most of that time, or RUN_UNKNOWN, and the waker likewise. */
	int region;
	uint32_t waker;
};

bool wait_is_for_partner(const struct delay_source *source)
{
	return source->kind == DELAY_WAIT &&
	       (source->thread != TIMELINE_NO_THREAD ||
		(!source->waker && source->name && strstr(source->name, "futex")));
}

/* A thread in poll() or read() may wait for the very thread that seems to wait for it. */
static bool is_independent(const struct delay_source *source)
{
	static const char *const calls[] = { "nanosleep", "sync", "write", DELAY_PAGE_FAULT };

	for (size_t i = 0; source->name && i < ARRAY_SIZE(calls); i++)
		if (strstr(source->name, calls[i]))
			return true;
	return false;
}

bool delay_can_hold_up(const struct timeline *timeline, const struct stretch *delay,
		       uint32_t waiter, bool is_known_to_wait)
{
	const struct delay_source *source = source_of(timeline, delay);

	if (source->kind != DELAY_WAIT)
		return source->thread != waiter;
	return !wait_is_for_partner(source) && (is_known_to_wait || is_independent(source));
}

/* The three kinds of evidence may show the same wait, so the largest counts. */
static struct waiting waiting_of(const struct timeline *timeline, uint32_t thread, double begin_ns,
				 double end_ns)
{
	struct stretch_range waits = stretches_during(&timeline->waits, thread, begin_ns, end_ns);
	struct stretch_range delays = stretches_during(&timeline->delays, thread, begin_ns, end_ns);
	struct stack_range stacks = stacks_during(timeline, thread, begin_ns, end_ns);
	struct waiting waiting = { 0, RUN_UNKNOWN, TIMELINE_NO_THREAD };
	double in_regions_ns = 0, outside_ns = 0, longest_ns = 0;

	array_for_each(wait, &waits) {
		double ns = stretch_lost_ns(wait, begin_ns, end_ns);

		in_regions_ns += ns;
		waiting.region = ns > longest_ns ? (int)wait->what : waiting.region;
		longest_ns = fmax(longest_ns, ns);
	}
	array_for_each(delay, &delays) {
		double ns = stretch_lost_ns(delay, begin_ns, end_ns);

		if (!wait_is_for_partner(source_of(timeline, delay)))
			continue;
		outside_ns += ns;
		waiting.waker = 2 * ns > longest_ns ? source_of(timeline, delay)->thread :
						      waiting.waker;
		longest_ns = fmax(longest_ns, ns);
	}
	array_for_each(stack, &stacks)
		outside_ns += stack->is_waiting ? stack->period_ns : 0;

	/* A rank's waits are all timed, and that is more exact than its samples. */
	waiting.ns = timeline->threads.items[thread].has_mpi_waits &&
				     2 * in_regions_ns > outside_ns ?
			     in_regions_ns :
			     fmax(in_regions_ns, outside_ns);
	if (2 * in_regions_ns < waiting.ns)
		waiting.region = RUN_UNKNOWN;
	return waiting;
}

/* Returns the time that @thread has lost during @call, and in *@cause the cause of most of it. */
static double held_up_ns(const struct timeline *timeline, const struct sampled_call *call,
			 uint32_t thread, bool is_known_to_wait, uint8_t *cause)
{
	struct stretch_range delays = stretches_during(&timeline->delays, thread, call->begin_ns,
						       end_of(call));
	double sum_ns = 0, longest_ns = 0;

	array_for_each(delay, &delays) {
		double ns = stretch_lost_ns(delay, call->begin_ns, end_of(call));

		if (!delay_can_hold_up(timeline, delay, call->thread, is_known_to_wait))
			continue;
		sum_ns += ns;
		if (ns > longest_ns)
			*cause = cause_of_delay(source_of(timeline, delay)->kind);
		longest_ns = fmax(longest_ns, ns);
	}
	return sum_ns;
}

static double mean_delay_per_ns(const struct partner_search *search,
				const struct sampled_call *call, uint32_t other)
{
	struct subset all = search->analysis->all;
	struct sampled_call whole = *call;
	uint8_t cause;

	whole.begin_ns = (*all.items)->begin_ns;
	whole.span_ns = (float)(end_of(all.items[all.count - 1]) - whole.begin_ns);
	return held_up_ns(search->timeline, &whole, other, true, &cause) / whole.span_ns;
}

/* Returns what @other loses, or with the call's own thread what that waits, in usual calls. */
static struct usual_rate usual_rate(struct partner_search *search, const struct sampled_call *call,
				    uint32_t other)
{
	struct subset uniform = search->analysis->uniform;
	uint64_t key = (uint64_t)call->thread << 32 | other;
	ssize_t known = map_get_number(&search->pairs, key);
	double lost_ns = 0, sum_ns = 0;
	struct usual_rate rate = { 0 };
	size_t count = 0;
	uint8_t cause;

	if (known != MAP_ABSENT && search->rates.items)
		return search->rates.items[known];
	/* The step is a prime, so that the calls come from the whole run and from every phase. */
	for (size_t i = 0; i < uniform.count && count < MAX_USUAL_CALLS; i++) {
		const struct sampled_call *usual = uniform.items[i * 1000003 % uniform.count];

		if (usual->thread != call->thread ||
		    length_of(usual) > search->analysis->explanation->slow_ns)
			continue;
		lost_ns += other == call->thread ?
				   waiting_of(search->timeline, other, usual->begin_ns,
					      end_of(usual))
					   .ns :
				   held_up_ns(search->timeline, usual, other, true, &cause);
		sum_ns += usual->span_ns;
		count++;
	}
	search->nr_lookups += uniform.count / 16;
	if (count)
		rate = (struct usual_rate){ lost_ns / (double)count, lost_ns / fmax(sum_ns, 1) };
	rate.is_unrelated = other != call->thread &&
			    rate.per_ns > MAX_USUAL_PART * mean_delay_per_ns(search, call, other);
	if (array_push(&search->rates) &&
	    !map_put_number(&search->pairs, key, search->rates.count - 1))
		search->rates.items[search->rates.count - 1] = rate;
	return rate;
}

/* A rank that has not waited in MPI cannot have waited for another rank. */
static bool may_wait_for(const struct timeline *timeline, const struct sampled_call *call,
			 uint32_t other, bool waits_in_mpi)
{
	const struct timeline_thread *own = &timeline->threads.items[call->thread];
	const struct timeline_thread *partner = &timeline->threads.items[other];

	if (other == call->thread)
		return false;
	return waits_in_mpi ? partner->pid != own->pid || partner->rank != own->rank :
			      partner->rank == own->rank || !own->has_mpi_waits;
}

/* Lists the threads that have the longest delays which end within @call. */
static size_t list_delayed(const struct timeline *timeline, const struct sampled_call *call,
			   double least_ns, uint32_t threads[MAX_CANDIDATES])
{
	size_t at = timeline_first_ending_after(timeline, call->begin_ns), count = 0;

	for (size_t i = 0; i < MAX_DELAYS_SCANNED && at + i < timeline->delays.list.count &&
			   count < MAX_CANDIDATES;
	     i++) {
		const struct stretch *delay =
			&timeline->delays.list.items[timeline->by_end[at + i]];
		size_t known = 0;

		if (delay->end_ns > end_of(call))
			break;
		while (known < count && threads[known] != delay->thread)
			known++;
		if (known == count && delay->lost_ns >= least_ns &&
		    delay_can_hold_up(timeline, delay, call->thread, true))
			threads[count++] = delay->thread;
	}
	return count;
}

static void find_delayed_partner(struct partner_search *search, struct sampled_call *call,
				 double rest_ns, bool waits_in_mpi)
{
	const struct timeline *timeline = search->timeline;
	uint32_t threads[MAX_CANDIDATES];
	size_t count = list_delayed(timeline, call, rest_ns / MAX_CANDIDATES, threads);
	double most_ns = rest_ns / 2;

	for (size_t i = 0; i < count; i++) {
		uint8_t cause = CAUSE_UNEXPLAINED;
		struct usual_rate usual;
		double ns;

		if (!may_wait_for(timeline, call, threads[i], waits_in_mpi))
			continue;
		ns = held_up_ns(timeline, call, threads[i], call->is_known_to_wait, &cause);
		if (ns <= most_ns)
			continue;
		usual = usual_rate(search, call, threads[i]);
		ns -= usual.per_ns * call->span_ns;
		if (ns <= most_ns || (usual.is_unrelated && !call->is_known_to_wait))
			continue;
		most_ns = ns;
		call->partner = threads[i];
		call->partner_cause = cause;
		call->partner_ns = (float)(call->is_known_to_wait ? rest_ns : fmin(ns, rest_ns));
	}
}

static double blocked_ns(const struct timeline *timeline, const struct sampled_call *call,
			 uint32_t thread)
{
	struct stretch_range delays = stretches_during(&timeline->delays, thread, call->begin_ns,
						       end_of(call));
	double sum_ns = 0;

	array_for_each(delay, &delays)
		if (source_of(timeline, delay)->kind == DELAY_WAIT)
			sum_ns += stretch_lost_ns(delay, call->begin_ns, end_of(call));
	return sum_ns;
}

/* The partner is the thread that has kept working while this one waited. */
static uint32_t find_busy_partner(struct partner_search *search, const struct sampled_call *call,
				  double waited_ns, bool waits_in_mpi)
{
	const struct timeline *timeline = search->timeline;
	uint32_t partner = TIMELINE_NO_THREAD;
	double least_ns = waited_ns / 2;

	for (uint32_t i = 0; i < timeline->threads.count && search->nr_lookups < MAX_THREAD_LOOKUPS;
	     i++, search->nr_lookups++) {
		const struct timeline_thread *other = &timeline->threads.items[i];
		double idle_ns;

		if (!may_wait_for(timeline, call, i, waits_in_mpi) ||
		    (waits_in_mpi ? !other->has_mpi_waits :
				    other->pid != timeline->threads.items[call->thread].pid ||
					    !stacks_during(timeline, i, call->begin_ns - waited_ns,
							   end_of(call) + waited_ns)
						     .count))
			continue;
		idle_ns = waiting_of(timeline, i, call->begin_ns, end_of(call)).ns;
		if (!waits_in_mpi)
			idle_ns = fmax(idle_ns, blocked_ns(timeline, call, i));
		if (idle_ns < least_ns)
			partner = i;
		least_ns = fmin(least_ns, idle_ns);
	}
	return partner;
}

/* Returns the call's time above the typical that its own thread's delays leave unexplained. */
static double rest_of(const struct region_analysis *analysis, const struct sampled_call *call)
{
	double parts_ns[NR_CAUSES];

	if (region_is_waiting(analysis->region))
		return length_of(call) - analysis->explanation->typical_ns;
	causes_split(analysis, call, parts_ns);
	return parts_ns[CAUSE_UNEXPLAINED] + parts_ns[PERFVAR_NOISE_BLOCKED] +
	       parts_ns[CAUSE_INSTRUCTIONS];
}

/* Returns whether the call's longest wait is one that nobody has seen, which may be for a lock. */
static bool waits_unseen(const struct timeline *timeline, const struct sampled_call *call)
{
	struct stretch_range delays = stretches_during(&timeline->delays, call->thread,
						       call->begin_ns, end_of(call));
	const struct stretch *longest = NULL;

	array_for_each(delay, &delays)
		if (!longest || delay->lost_ns > longest->lost_ns)
			longest = delay;
	return longest && !source_of(timeline, longest)->name &&
	       source_of(timeline, longest)->evidence != DELAY_EXACT;
}

static void find_partner(struct partner_search *search, struct sampled_call *call)
{
	const struct region_analysis *analysis = search->analysis;
	const struct timeline *timeline = search->timeline;
	double rest_ns = rest_of(analysis, call), waited_ns;
	struct waiting waiting;
	bool waits_in_mpi;

	if (rest_ns <
	    fmax(MIN_EXCESS_NS, (length_of(call) - analysis->explanation->typical_ns) / 2))
		return;
	waiting = waiting_of(timeline, call->thread, call->begin_ns, end_of(call));
	waited_ns = waiting.ns ? waiting.ns - usual_rate(search, call, call->thread).per_call_ns :
				 0;
	call->is_known_to_wait = waited_ns >= rest_ns / 2;
	call->waited_in = call->is_known_to_wait ? waiting.region : RUN_UNKNOWN;
	waits_in_mpi = call->waited_in != RUN_UNKNOWN &&
		       text_after(analysis->summary->regions.items[call->waited_in].name,
				  MPI_WAITING_PREFIX "MPI_");
	/* A thread that sleeps or reads a file of its own accord waits for no partner. */
	if (!call->is_known_to_wait && call->cause == PERFVAR_NOISE_BLOCKED &&
	    !waits_unseen(timeline, call))
		return;

	find_delayed_partner(search, call, rest_ns, waits_in_mpi);
	if (call->partner != TIMELINE_NO_THREAD || !call->is_known_to_wait)
		return;
	call->was_woken_by_partner = waiting.waker != TIMELINE_NO_THREAD && !waits_in_mpi;
	call->partner = call->was_woken_by_partner ?
				waiting.waker :
				find_busy_partner(search, call, waited_ns, waits_in_mpi);
	call->partner_ns = call->partner == TIMELINE_NO_THREAD ? 0 :
								 (float)fmin(waited_ns, rest_ns);
}

/* Returns the slow call that the partner made of this region while @call waited, or null. */
static const struct sampled_call *partners_call(const struct region_analysis *analysis,
						const struct sampled_call *call)
{
	const struct explanation *explanation = analysis->explanation;
	const struct sampled_call *first = explanation->calls.items;
	size_t index = call - first, reach = 4 * analysis->diagnosis->timeline.threads.count + 8;
	double middle_ns = end_of(call) - call->partner_ns / 2;

	for (size_t i = index > reach ? index - reach : 0;
	     i < explanation->calls.count && first[i].begin_ns < middle_ns && i < index + reach;
	     i++)
		if (first[i].thread == call->partner && end_of(&first[i]) > middle_ns &&
		    length_of(&first[i]) > explanation->slow_ns)
			return &first[i];
	return NULL;
}

void find_partners(struct region_analysis *analysis)
{
	struct partner_search search = { analysis, &analysis->diagnosis->timeline };

	/* The length of a rank's computing leaves its waits out. */
	if (search.timeline->threads.count < 2 ||
	    mpi_region_kind(analysis->region->name) == MPI_REGION_COMPUTING)
		return;
	array_for_each(at, &analysis->all)
		if ((*at)->thread != TIMELINE_NO_THREAD && search.nr_lookups < MAX_THREAD_LOOKUPS &&
		    length_of(*at) > analysis->explanation->slow_ns)
			find_partner(&search, *at);
	map_free(&search.pairs);
	free(search.rates.items);

	/* A call that has waited takes the cause of the delay, so that both are in one finding. */
	array_for_each(at, &analysis->all) {
		const struct sampled_call *other;

		if ((*at)->partner == TIMELINE_NO_THREAD)
			continue;
		other = partners_call(analysis, *at);
		if ((*at)->partner_cause != CAUSE_UNEXPLAINED)
			(*at)->cause = (*at)->partner_cause;
		else if (other)
			(*at)->cause = other->cause;
	}
}
