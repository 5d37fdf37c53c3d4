// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds a program's step while it runs. The step is marked by the outermost function that is called
 * over and over at a steady pace. The samples show which functions take much of the time, and a
 * breakpoint shows how often each of those is called.
 *
 * The first function that repeats is timed at once. The search then goes on with its callers and
 * with the functions beside it, and starts afresh if the program moves on to another phase.
 */

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "record/sources/stacks/stacks.h"

#define MIN_SAMPLES 6
#define MAX_BUSY_FUNCTIONS 48
/* A function must be on this share of the stacks to replace a usable step beside it. */
#define MIN_RIVAL_SHARE 0.2
/* A function that is on this share of the stacks probably holds the loop, or lies around it. */
#define LOOP_SHARE 0.9

/* A trial needs this many hits. Replacing a usable step by a longer one needs all of a trial's. */
#define MIN_HITS 6
/* Each trial of a function lasts twice as long as the one before, within these limits. */
#define MIN_PATIENCE_NS (20 * NS_PER_MS)
#define MAX_PATIENCE_NS (8 * NS_PER_S)
/* Steps are steady if their quartiles, and their mean and median, are within these factors. */
#define MAX_SPREAD 4
#define MAX_SKEW 10
/* Two functions have the same pace if their intervals are within this factor. */
#define SAME_PACE 1.5
#define MAX_LOST_STEPS 20
#define MAX_LOST_NS (200 * NS_PER_MS)
/* A shorter step could be timed only in bursts, so a longer one is better. */
#define SHORT_STEP_NS (500 * NS_PER_US)
/* But a step of this length may leave too few for the rest of the run. */
#define LONG_STEP_NS (20 * NS_PER_MS)
/* Below this length a step is a last resort, and below the next it would be mostly breakpoint. */
#define TINY_STEP_NS (50 * NS_PER_US)
#define MIN_STEP_NS (15 * NS_PER_US)
/* A step's phase may be over once this many steps are missing, and this long has passed. */
#define MISSING_STEPS 20
#define MIN_SILENCE_NS (60 * NS_PER_MS)

#define EAGER_PERIOD_NS (20 * NS_PER_MS)
/* The search is eager for this long after the start, or after a new choice. */
#define EAGER_FOR_NS (100 * NS_PER_MS)

struct busy_function {
	struct code_function *function;
	/*
	 * The recent samples that have the function, and those that have it around or in the step.
	 */
	unsigned int count, nr_around, nr_inside;
	/* The function's distance from the outermost frame. */
	unsigned int depth;
	bool is_recursive;
};

struct search {
	struct stacks *stacks;
	struct sampled_thread *thread;
	uint64_t now_ns;
	/* The step that is timed, or null if there is none or if its phase is over. */
	struct code_function *step;
	uint64_t step_ns;
	unsigned int nr_samples, nr_in_step;
	/* The functions that are on more stacks come first, and of those the outer ones. */
	DECLARE_ARRAY(struct busy_function, busy);
};

/* A process's first thread mostly drives the others, so it is taken if it is nearly as busy. */
static struct sampled_thread *choose_thread(struct stacks *stacks, uint64_t now_ns)
{
	double decay = exp2(-(double)(now_ns - stacks->searched_ns) / NS_PER_S), most = 0;
	struct sampled_thread *old = thread_set_find(&stacks->threads, stacks->search_tid);
	struct sampled_thread *best = NULL;

	stacks->searched_ns = now_ns;
	thread_set_for_each(struct sampled_thread, thread, &stacks->threads) {
		double score = thread->activity * (thread->id.tid == thread->id.pid ? 3 : 1) *
			       (thread == old ? 2 : 1);

		if (score > most)
			best = thread;
		most = fmax(most, score);
		thread->activity *= decay;
	}
	for (size_t i = 0; old && old != best && i < STEPS_NR_BREAKPOINTS; i++)
		if (!old->breakpoints[i].is_timed)
			steps_clear(&old->breakpoints[i]);
	stacks->search_tid = best ? best->id.tid : 0;
	return best;
}

static struct busy_function *find_busy(const struct search *search,
				       const struct code_function *function)
{
	array_for_each(busy, &search->busy)
		if (busy->function == function)
			return busy;
	return NULL;
}

static void count_sample(struct search *search, uint32_t frame)
{
	struct code_function *stack[UNWINDER_MAX_DEPTH];
	size_t depth = 0, step_at = SIZE_MAX;

	for (; frame; frame = stacks_frame(search->stacks, frame)->caller) {
		stack[depth] = stacks_frame(search->stacks, frame)->function;
		step_at = stack[depth] == search->step ? depth : step_at;
		depth++;
	}
	search->nr_in_step += step_at != SIZE_MAX;

	for (size_t i = 0; i < depth; i++) {
		struct busy_function *busy = find_busy(search, stack[i]);
		bool is_repeated = false;

		if (!stacks_is_own(search->stacks, stack[i]))
			continue;
		busy = busy ?: array_push(&search->busy);
		if (!busy)
			return;
		for (size_t inner = 0; inner < i; inner++)
			is_repeated |= stack[inner] == stack[i];
		busy->function = stack[i];
		busy->is_recursive |= is_repeated;
		busy->count += !is_repeated;
		busy->nr_around += step_at != SIZE_MAX && i > step_at;
		busy->nr_inside += step_at != SIZE_MAX && i <= step_at;
		busy->depth = MAX(busy->depth, depth - i);
	}
}

static int busiest_first(const void *left, const void *right)
{
	const struct busy_function *a = left, *b = right;

	return (int)b->count - (int)a->count ?: (int)a->depth - (int)b->depth;
}

/* A recursive function is called at every level, so the time between its calls means nothing. */
static bool can_mark_steps(const struct busy_function *busy)
{
	const struct code_function *function = busy->function;

	return !busy->is_recursive && function->address && strcmp(function->name, "main") != 0 &&
	       strcmp(function->name, "_start") != 0 && function->object->has_code &&
	       object_code_may_be_called(&function->object->code, function->address);
}

static void list_busy(struct search *search)
{
	size_t kept = 0;

	search->nr_samples = MIN(search->thread->nr_recent, STACKS_RECENT);
	for (size_t i = 0; i < search->nr_samples; i++)
		count_sample(search, search->thread->recent[i]);
	array_for_each(busy, &search->busy)
		if (can_mark_steps(busy))
			search->busy.items[kept++] = *busy;
	if (kept)
		qsort(search->busy.items, kept, sizeof(*search->busy.items), busiest_first);
	search->busy.count = MIN(kept, MAX_BUSY_FUNCTIONS);
}

static bool is_still_called(struct search *search, const struct code_function *function)
{
	const struct breakpoint *breakpoint = function ? steps_find(search->thread, function) :
							 NULL;
	const struct step_candidate *candidate = breakpoint ?
							 steps_candidate(search->stacks, function) :
							 NULL;
	uint64_t last_ns;

	if (!candidate)
		return false;
	last_ns = MAX(breakpoint->last.time_ns, breakpoint->has_gap ? breakpoint->raised_ns : 0);
	return breakpoint->nr_hits >= breakpoint->limit ||
	       search->now_ns < MAX(last_ns, breakpoint->opened_ns) +
					MAX(MISSING_STEPS * candidate->interval_ns, MIN_SILENCE_NS);
}

/* If the step that has covered most comes back, the other was only a phase inside one step. */
static void find_step(struct search *search)
{
	struct stacks *stacks = search->stacks;

	if (is_still_called(search, stacks->timed[1]))
		steps_choose(stacks, stacks->timed[1], NULL);
	if (!is_still_called(search, stacks->timed[0]))
		return;
	search->step = stacks->timed[0];
	search->step_ns = steps_candidate(stacks, search->step)->interval_ns;
}

static int by_size(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

/* Returns the median time between a trial's hits, or zero if their pace is not steady. */
static uint64_t steady_interval_ns(const struct breakpoint *breakpoint)
{
	size_t count = MIN(breakpoint->nr_hits, STEPS_TRIAL_HITS) - 1;
	const struct step_hit *hits = breakpoint->trial;
	uint64_t intervals_ns[STEPS_TRIAL_HITS];

	for (size_t i = 0; i < count; i++)
		intervals_ns[i] = hits[i + 1].time_ns - hits[i].time_ns;
	qsort(intervals_ns, count, sizeof(*intervals_ns), by_size);
	if (intervals_ns[3 * count / 4] > MAX_SPREAD * intervals_ns[count / 4] ||
	    hits[count].time_ns - hits[0].time_ns > MAX_SKEW * count * intervals_ns[count / 2])
		return 0;
	return intervals_ns[count / 2];
}

static bool lies_around_step(const struct search *search, const struct busy_function *busy)
{
	return busy->nr_around && 2 * busy->nr_around > search->nr_in_step;
}

/*
 * A function around the step is better, unless it leaves few steps. Of two functions side by side,
 * the more frequent is better, since the other is then an occasional part of its steps.
 */
static bool is_better(const struct search *search, const struct busy_function *busy,
		      uint64_t interval_ns, bool is_complete)
{
	double ratio = (double)interval_ns / (double)search->step_ns;
	bool is_short = search->step_ns < SHORT_STEP_NS && interval_ns < LONG_STEP_NS;

	if (!search->step)
		return true;
	/* Another name for the same steps is not worth losing those that have been timed. */
	if (ratio < SAME_PACE && ratio * SAME_PACE > 1 &&
	    steps_candidate(search->stacks, search->step)->nr_steps > MAX_LOST_STEPS &&
	    steps_candidate(search->stacks, search->step)->covered_ns > MAX_LOST_NS)
		return false;
	if (lies_around_step(search, busy))
		return ratio * SAME_PACE > 1 && (ratio < SAME_PACE || is_short || is_complete);
	if (steps_candidate(search->stacks, busy->function)->was_replaced)
		return false;
	if (ratio > SAME_PACE)
		return search->step_ns < TINY_STEP_NS;
	if (ratio * SAME_PACE > 1)
		return busy->count > SAME_PACE * search->nr_in_step;
	return interval_ns >= 2 * TINY_STEP_NS;
}

static void adopt(struct search *search, struct code_function *function, uint64_t interval_ns)
{
	struct stacks *stacks = search->stacks;
	const struct code_function *best = steps_best(stacks);
	struct code_function *kept = NULL;

	/* The old step may only be in the middle of a very long round, which must not be missed. */
	for (size_t i = 0; i < STEPS_MAX_TIMED; i++)
		if (stacks->timed[i] == best && stacks->timed[i] != search->step)
			kept = stacks->timed[i];
	if (search->step)
		steps_candidate(stacks, search->step)->was_replaced = true;
	steps_candidate(stacks, function)->interval_ns = interval_ns;
	steps_choose(stacks, function, kept == function ? NULL : kept);
	steps_read(stacks, search->thread, search->now_ns);
	stacks->chosen_ns = search->now_ns;
}

static bool is_worth_trying(const struct search *search, const struct busy_function *busy)
{
	return !search->step || lies_around_step(search, busy) ||
	       (2 * busy->nr_inside <= busy->count &&
		(search->step_ns < TINY_STEP_NS ||
		 busy->count >= MIN_RIVAL_SHARE * search->nr_samples));
}

/* The nearest function around the step is watched all the time, since its calls may be rare. */
static const struct busy_function *nearest_around(const struct search *search)
{
	const struct busy_function *nearest = NULL;

	array_for_each(busy, &search->busy)
		if (search->step && lies_around_step(search, busy) &&
		    (!nearest || busy->depth > nearest->depth))
			nearest = busy;
	return nearest;
}

static bool is_over(const struct search *search, const struct breakpoint *breakpoint,
		    const struct busy_function *busy, uint64_t patience_ns)
{
	uint64_t last_ns = MAX(breakpoint->last.time_ns, breakpoint->opened_ns);

	if (breakpoint->nr_hits >= STEPS_TRIAL_HITS)
		return true;
	if (busy && busy == nearest_around(search))
		return false;
	if (busy && !is_worth_trying(search, busy))
		return true;
	/* A function that has been called may take as long again for its next call. */
	return search->now_ns > last_ns + MAX(MAX(patience_ns, 3 * search->step_ns),
					      last_ns - breakpoint->opened_ns);
}

/* Returns true if the function has become the step, which makes the other verdicts obsolete. */
static bool judge_trial(struct search *search, struct breakpoint *breakpoint)
{
	struct step_candidate *candidate = steps_candidate(search->stacks, breakpoint->function);
	const struct busy_function *busy = find_busy(search, breakpoint->function);
	uint64_t interval_ns = breakpoint->nr_hits >= MIN_HITS ? steady_interval_ns(breakpoint) : 0;

	if (!candidate)
		return false;
	if (interval_ns >= MIN_STEP_NS && busy && is_worth_trying(search, busy) &&
	    is_better(search, busy, interval_ns, breakpoint->nr_hits >= STEPS_TRIAL_HITS)) {
		adopt(search, breakpoint->function, interval_ns);
		return true;
	}
	if (is_over(search, breakpoint, busy, candidate->patience_ns)) {
		candidate->next_try_ns = search->now_ns + candidate->patience_ns;
		steps_clear(breakpoint);
	}
	return false;
}

/* Returns the index of the innermost function that is on nearly all stacks. */
static size_t find_loop(const struct search *search)
{
	size_t index = 0;

	while (index + 1 < search->busy.count &&
	       search->busy.items[index + 1].count >= LOOP_SHARE * search->nr_samples)
		index++;
	return index;
}

/* Those functions come first that were tried least, and of those the ones nearest to the loop. */
static const struct busy_function *next_to_try(struct search *search)
{
	const struct busy_function *next = NULL, *nearest = nearest_around(search);
	const struct busy_function *loop = nearest ?: search->busy.items + find_loop(search);
	uint64_t least = UINT64_MAX;

	array_for_each(busy, &search->busy) {
		const struct step_candidate *candidate = steps_candidate(search->stacks,
									 busy->function);
		uint64_t rank;

		if (!candidate || !is_worth_trying(search, busy) ||
		    steps_find(search->thread, busy->function) ||
		    search->now_ns < candidate->next_try_ns)
			continue;
		rank = busy == nearest ? 0 : candidate->patience_ns + labs(busy - loop);
		if (rank < least)
			next = busy;
		least = MIN(least, rank);
	}
	return next;
}

static void start_trials(struct search *search)
{
	const struct busy_function *busy;

	while (steps_find(search->thread, NULL) && (busy = next_to_try(search))) {
		struct step_candidate *candidate = steps_candidate(search->stacks, busy->function);

		candidate->patience_ns = MIN(MAX(2 * candidate->patience_ns, MIN_PATIENCE_NS),
					     MAX_PATIENCE_NS);
		candidate->next_try_ns = search->now_ns + candidate->patience_ns;
		steps_try(search->stacks, search->thread, busy->function, search->now_ns);
	}
}

/* The outer functions are judged first, so that an inner one is not timed in vain. */
static bool judge_trials(struct search *search)
{
	struct breakpoint *first = search->thread->breakpoints, *breakpoint;

	array_for_each(busy, &search->busy) {
		breakpoint = steps_find(search->thread, busy->function);
		if (breakpoint && !breakpoint->is_timed && judge_trial(search, breakpoint))
			return true;
	}
	for (breakpoint = first; breakpoint < first + STEPS_NR_BREAKPOINTS; breakpoint++)
		if (breakpoint->function && !breakpoint->is_timed &&
		    !find_busy(search, breakpoint->function))
			judge_trial(search, breakpoint);
	return false;
}

uint64_t steps_search(struct stacks *stacks, uint64_t now_ns)
{
	struct sampled_thread *thread = choose_thread(stacks, now_ns);
	bool has_chosen = thread && thread->nr_recent >= MIN_SAMPLES, has_step = false;

	for (size_t round = 0; has_chosen && round < STEPS_NR_BREAKPOINTS; round++) {
		struct search search = { stacks, thread, now_ns };

		steps_read(stacks, thread, now_ns);
		find_step(&search);
		list_busy(&search);
		has_chosen = judge_trials(&search) && !stacks->choice.follows;
		if (!has_chosen && !stacks->choice.follows)
			start_trials(&search);
		has_step = search.step;
		free(search.busy.items);
	}
	if (has_step || now_ns < stacks->chosen_ns + EAGER_FOR_NS)
		return now_ns < stacks->chosen_ns + EAGER_FOR_NS ? EAGER_PERIOD_NS : LOOP_NEVER;
	/* A program without a step is looked at less and less often. */
	return MAX(EAGER_PERIOD_NS, (now_ns - MAX(stacks->chosen_ns, stacks->start_ns)) / 20);
}
