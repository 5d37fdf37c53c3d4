/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How evenly the threads of a team share the work of an OpenMP construct. The barriers divide each
 * call of the construct into steps. A thread's work in a step is its time from the last barrier to
 * the next, and the tasks that it runs in that one. The rest of its time in the barrier is waiting.
 */
#ifndef PERFVAR_ANALYSIS_SUMMARY_TEAMS_H
#define PERFVAR_ANALYSIS_SUMMARY_TEAMS_H

#include "runfile/read/stream.h"

struct summary;

/* One thread's sums in one construct. */
struct team_thread {
	const struct run_rank *rank;
	uint32_t pid, tid;
	/* These add up to the construct's time. The first is what passes before the share begins. */
	uint64_t start_delay_ns, work_ns, inner_wait_ns, closing_wait_ns;
	/* In how many steps it was the last to finish its work. */
	uint64_t times_late;
};

/* The sums cover the calls that had several threads. */
struct team_balance {
	/* The index of the construct's region "omp parallel". */
	size_t region;
	uint64_t nr_calls, nr_steps;
	/* Calls that overlap in time are left out, since rows do not tell their teams apart. */
	uint64_t nr_overlapping;
	/* The construct has several threads, but so many rows are missing that nothing is known. */
	bool lacks_rows;
	/* The size of the largest team, and the number of ranks with a team. */
	uint32_t nr_threads, nr_ranks;
	/* The sums over the steps of the longest work, and of the mean work. */
	double longest_ns, mean_ns;
	/* The sums of all threads, and the thread that was late most often. */
	struct team_thread total, late;
	/* This is empty if the run has too many threads to keep. */
	DECLARE_ARRAY(struct team_thread, threads);
};

/* Matches the threads' rows, in a further pass if the run has any construct. */
int summarise_teams(struct summary *summary);

/* Returns the time by which even shares would have shortened the construct, in a mean rank. */
static inline double team_lost_ns(const struct team_balance *team)
{
	return team->nr_ranks ? (team->longest_ns - team->mean_ns) / team->nr_ranks : 0;
}

#endif /* PERFVAR_ANALYSIS_SUMMARY_TEAMS_H */
