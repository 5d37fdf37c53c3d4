/* SPDX-License-Identifier: MIT */
/*
 * Joins a thread's polls, such as MPI_Test, into waits. Polls that follow each other with no work
 * in between are one wait, which is named after the first. A poll amid computing is part of that.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_MPI_POLLING_H
#define PERFVAR_RUNTIME_ADAPTERS_MPI_POLLING_H

#include <stdbool.h>
#include <stdint.h>

#include "runtime/adapters/mpi/functions.h"

/* One thread's state, which starts as zeros. */
struct polling {
	/* The polls of the open wait, or zero if there is none. */
	uint64_t nr_polls;
	/* The site of its first poll, which gets a region only if the wait is kept. */
	const struct mpi_function *function;
	const void *caller;
	/* What the last poll that failed has asked about. */
	uint32_t awaited;
	/* When the wait began, and when its last poll returned. */
	uint64_t begin_ns, returned_ns;
	/* The sum of the gaps between its polls that were put down to interrupts. */
	uint64_t interrupted_ns;
	/* The thread's CPU time, and when that was read. */
	uint64_t cpu_ns, cpu_read_ns;
	long nr_sleeps;
};

/*
 * Call these around each poll. @computing is the region that a wait is to be taken out of.
 * @subject tells apart the things that are polled.
 */
void polling_enter(struct polling *polling, int computing, const struct mpi_function *function,
		   const void *caller);
void polling_leave(struct polling *polling, int computing, uint32_t subject, bool has_succeeded);

/* Yields the CPU while a wait is open. That is part of the wait, unless work has come before it. */
void polling_yield(struct polling *polling, int computing);

/* Ends any open wait, as of its last poll. Call this before a call of MPI that is no poll. */
void polling_end(struct polling *polling, int computing);

#endif /* PERFVAR_RUNTIME_ADAPTERS_MPI_POLLING_H */
