// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows the counters' list of threads, which is sorted in the same way. */

#include <stdlib.h>

#include "record/sources/counters/counters_source.h"
#include "record/sources/thread_set.h"

static const struct counters *counters_of(const struct sampler *sampler)
{
	return sampler_find(sampler, &counters_source)->state;
}

static int by_tid(const void *left, const void *right)
{
	const struct job_thread *a = *(void *const *)left, *b = *(void *const *)right;

	return (a->tid > b->tid) - (a->tid < b->tid);
}

static void *find_among(const struct thread_set *set, size_t count, pid_t tid)
{
	struct job_thread wanted = { .tid = tid }, *key = &wanted;
	void **found = count ? bsearch(&key, set->threads.items, count, sizeof(void *), by_tid) :
			       NULL;

	return found ? *found : NULL;
}

void *thread_set_find(const struct thread_set *set, pid_t tid)
{
	return find_among(set, set->threads.count, tid);
}

bool thread_set_add_new(struct thread_set *set, const struct sampler *sampler,
			void (*added)(void *data, void *thread), void *data)
{
	const struct counters *counters = counters_of(sampler);
	size_t nr_old = set->threads.count;

	if (set->nr_seen == counters->nr_added)
		return false;
	set->nr_seen = counters->nr_added;

	array_for_each(counted, &counters->threads) {
		struct job_thread *thread;

		if (find_among(set, nr_old, (*counted)->id.tid))
			continue;
		thread = calloc(1, set->state_size);
		if (!thread || !array_push(&set->threads)) {
			free(thread);
			break;
		}
		*thread = (struct job_thread){ (*counted)->id.pid, (*counted)->id.tid };
		set->threads.items[set->threads.count - 1] = thread;
		added(data, thread);
	}
	if (set->threads.count == nr_old)
		return false;
	qsort(set->threads.items, set->threads.count, sizeof(void *), by_tid);
	return true;
}

void thread_set_drop_ended(struct thread_set *set, const struct sampler *sampler,
			   void (*ended)(void *data, void *thread), void *data)
{
	const struct counters *counters = sampler ? counters_of(sampler) : NULL;
	size_t nr_alive = counters ? counters->threads.count : 0, next = 0, kept = 0;

	thread_set_for_each(struct job_thread, thread, set) {
		while (next < nr_alive && counters->threads.items[next]->id.tid < thread->tid)
			next++;
		if (next < nr_alive && counters->threads.items[next]->id.tid == thread->tid) {
			set->threads.items[kept++] = thread;
			continue;
		}
		ended(data, thread);
		free(thread);
	}
	set->threads.count = kept;
	if (!sampler) {
		free(set->threads.items);
		*set = (struct thread_set){ set->state_size };
	}
}
