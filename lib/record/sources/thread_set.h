/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Keeps a source's own state for each thread of the job. The source of the counters finds those
 * threads, so a source that uses this comes before that one in the table.
 */
#ifndef PERFVAR_RECORD_SOURCES_THREAD_SET_H
#define PERFVAR_RECORD_SOURCES_THREAD_SET_H

#include "record/sampler.h"

/* A source's state for a thread starts with this. */
struct job_thread {
	pid_t pid, tid;
};

struct thread_set {
	/* The size of a thread's state, which starts as zeros. The rest of the set does too. */
	size_t state_size;
	/* The threads are sorted by their ids. */
	DECLARE_ARRAY(void *, threads);
	uint64_t nr_seen;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): @item is declared here. */
#define thread_set_for_each(type, item, set)                                                     \
	for (type **at_ = (type **)(set)->threads.items, *item;                                  \
	     at_ && at_ < (type **)(set)->threads.items + (set)->threads.count && (item = *at_); \
	     at_++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Adds the threads that are new, and passes each to @added. Returns whether there were any. */
bool thread_set_add_new(struct thread_set *set, const struct sampler *sampler,
			void (*added)(void *data, void *thread), void *data);

/* Passes each thread that has ended to @ended, and frees it. With a null @sampler, all have. */
void thread_set_drop_ended(struct thread_set *set, const struct sampler *sampler,
			   void (*ended)(void *data, void *thread), void *data);

/* Returns the state of the thread @tid, or null. */
void *thread_set_find(const struct thread_set *set, pid_t tid);

#endif /* PERFVAR_RECORD_SOURCES_THREAD_SET_H */
