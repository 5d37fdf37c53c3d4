// SPDX-License-Identifier: GPL-2.0-or-later
/* Adds up the regions of --mpi thread by thread, for one rank after the other. */

#include <stdlib.h>

#include "analysis/summary/rank_times.h"
#include "runfile/mpi_regions.h"

struct thread_time {
	uint32_t tid;
	struct rank_time time;
	/* Waits count only once the computing around them has ended, which a crash may prevent. */
	uint64_t pending_ns;
};

struct rank_adder {
	struct accumulator accumulator;
	/* The enum mpi_region_kind of each region. */
	uint8_t *kinds;
	/* The threads of the rank that is being read. */
	DECLARE_ARRAY(struct thread_time, threads);
};

static struct thread_time *get_thread(struct rank_adder *adder, const struct item *item)
{
	struct thread_time *added;

	array_for_each(thread, &adder->threads)
		if (thread->tid == item->tid)
			return thread;
	added = array_push(&adder->threads);
	if (added)
		*added = (struct thread_time){ item->tid, { item->rank->number } };
	return added;
}

static int take(struct accumulator *accumulator, const struct item *item)
{
	struct rank_adder *adder = container_of(accumulator, struct rank_adder, accumulator);
	struct thread_time *thread = NULL;

	array_for_each(call, &item->calls) {
		if (adder->kinds[call->region] == MPI_REGION_NONE)
			continue;
		thread = thread ?: get_thread(adder, item);
		if (!thread)
			return -ENOMEM;
		if (adder->kinds[call->region] == MPI_REGION_WAITING) {
			thread->pending_ns += call->length_ns;
			continue;
		}
		thread->time.computing_ns += call->length_ns;
		thread->time.waiting_ns += thread->pending_ns;
		thread->pending_ns = 0;
	}
	return 0;
}

static int add_rank(struct rank_times *times, struct rank_adder *adder)
{
	struct rank_time longest = { 0 }, *added;

	array_for_each(thread, &adder->threads)
		if (thread->time.computing_ns + thread->time.waiting_ns >
		    longest.computing_ns + longest.waiting_ns)
			longest = thread->time;
	adder->threads.count = 0;
	if (!longest.computing_ns)
		return 0;

	added = array_push(&times->ranks);
	if (!added)
		return -ENOMEM;
	*added = longest;
	return 0;
}

static void compare_ranks(struct rank_times *times)
{
	double mean_ns = 0;

	times->most = times->ranks.items;
	times->least = times->ranks.items;
	array_for_each(time, &times->ranks) {
		mean_ns += (double)time->computing_ns / (double)times->ranks.count;
		if (time->computing_ns > times->most->computing_ns)
			times->most = time;
		if (time->computing_ns < times->least->computing_ns)
			times->least = time;
	}
	times->lost_ns = (double)times->most->computing_ns - mean_ns;
	times->imbalance = times->lost_ns / mean_ns;
}

int rank_times_load(struct rank_times *times, struct summary *summary)
{
	struct rank_adder adder = { { ITEM_CALLS, take } };
	struct run *run = &summary->run;
	int err = 0;

	*times = (struct rank_times){ 0 };
	if (run->ranks.count < 2 || !balance_has_mpi_waits(run))
		return 0;

	adder.kinds = calloc(summary->regions.count + 1, sizeof(*adder.kinds));
	if (!adder.kinds)
		return -ENOMEM;
	for (size_t i = 0; i < summary->regions.count; i++) {
		const struct region_summary *region = &summary->regions.items[i];

		adder.kinds[i] = mpi_region_kind(region->name);
		times->lacks_rows |= adder.kinds[i] != MPI_REGION_NONE &&
				     region_recorded(region) < region_calls(region);
	}
	array_for_each(rank, &run->ranks)
		if (!err && !times->lacks_rows)
			err = run_rescan(run, rank, &adder.accumulator) ?: add_rank(times, &adder);
	free(adder.kinds);
	free(adder.threads.items);

	if (err || times->ranks.count < 2)
		times->ranks.count = 0;
	else
		compare_ranks(times);
	return err;
}
