/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Threads or MPI ranks that work in step. */
#ifndef PERFVAR_TIMERS_TEAM_H
#define PERFVAR_TIMERS_TEAM_H

#include <stdbool.h>
#include <stddef.h>

#define TEAM_MAX_THREADS 1024

struct team_member {
	int rank, size;
	const struct team_operations *operations;
	void *shared;
};

/* Every member calls these, in the same order. Rank 0 is the root. */
struct team_operations {
	void (*barrier)(const struct team_member *member);
	void (*broadcast)(const struct team_member *member, double *values, size_t count);
	/* @all is used only by the root. */
	void (*gather)(const struct team_member *member, const double *mine, size_t count,
		       double *all);
	bool (*any)(const struct team_member *member, bool mine);
};

typedef int team_work(const struct team_member *member, void *data);

/* Returns what @work did in the root, or -errno if the team could not start. */
typedef int team_runner(int nr_threads, team_work *work, void *data);

/* Each thread gets a CPU of the caller's, as far as they go. */
team_runner team_run_threads;

/* Ignores @nr_threads. Only for a program that is linked with MPI. */
team_runner team_run_ranks;

/* One turn of a loop that waits for another thread. */
void team_relax(unsigned long turn);

#endif /* PERFVAR_TIMERS_TEAM_H */
