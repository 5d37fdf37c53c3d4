/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A team is a set of threads or MPI ranks, its members, that run the same code in step. The member
 * with rank 0 is the root, which collects the samples and reports the results.
 */
#ifndef PERFVAR_TIMERS_TEAM_H
#define PERFVAR_TIMERS_TEAM_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

#define TEAM_MAX_THREADS 1024
/* The limit for the samples of all members together. */
#define TEAM_MAX_SAMPLES 100000000

struct team_member {
	int rank, size;
	const struct team_operations *operations;
	/* The state that a team of threads shares. */
	void *shared;
};

/* These operations are collective, as in MPI: every member calls them, in the same order. */
struct team_operations {
	void (*barrier)(const struct team_member *member);
	/* Copies the root's @values to all other members. */
	void (*broadcast)(const struct team_member *member, double *values, size_t count);
	/* Copies each member's @mine into the root's @all, in the order of the ranks. */
	void (*gather)(const struct team_member *member, const double *mine, size_t count,
		       double *all);
	/* Returns whether @mine is true in any member. */
	bool (*any)(const struct team_member *member, bool mine);
};

typedef int team_work(const struct team_member *member, void *data);

/*
 * Runs @work in every member of a new team. Returns the result of @work, which for threads is the
 * root's, or -errno if the team could not start.
 */
typedef int team_runner(int nr_threads, team_work *work, void *data);

/* Binds each thread to one of the caller's CPUs. Threads share CPUs only if there are too few. */
team_runner team_run_threads;

/* Takes the ranks of the MPI job, and ignores @nr_threads. The program must be linked with MPI. */
team_runner team_run_ranks;

/* Call this in each turn of a loop that waits for another thread. @turn counts from zero. */
void team_relax(unsigned long turn);

/*
 * Makes one member's failure that of all, so that none is left waiting at a barrier. Every member
 * calls it. Returns the member's own @err, or -ECANCELED if only others have failed.
 */
int team_agree(const struct team_member *member, int err, struct error *error);

/*
 * Allocates a buffer to free() for @count values of this member. The root's also has room for what
 * team_pool() brings. Every member calls it, and all or none fail.
 */
int team_allocate(const struct team_member *member, double **values, size_t count,
		  struct error *error);

/* Appends the other members' @count values to the root's, by rank. Every member calls it. */
void team_pool(const struct team_member *member, double *values, size_t count);

#endif /* PERFVAR_TIMERS_TEAM_H */
