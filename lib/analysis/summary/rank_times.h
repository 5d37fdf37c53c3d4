/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How long each rank of a run with --mpi has computed, and waited in MPI. Unlike a region's
 * balance, this does not need the ranks to make the same calls.
 */
#ifndef PERFVAR_ANALYSIS_SUMMARY_RANK_TIMES_H
#define PERFVAR_ANALYSIS_SUMMARY_RANK_TIMES_H

#include "analysis/summary/summary.h"

/* Of a rank's threads that call collectives, the one with the most time stands for the rank. */
struct rank_time {
	int rank;
	uint64_t computing_ns, waiting_ns;
};

struct rank_times {
	/* The ranks that have computed, in order. There are none unless there are at least two. */
	DECLARE_ARRAY(struct rank_time, ranks);
	/* The ranks that have computed the most and the least. */
	const struct rank_time *most, *least;
	/* The most computing over the ranks' mean, less one; and the time between the two. */
	double imbalance, lost_ns;
	/* Some calls have no rows, which is why there are no ranks. */
	bool lacks_rows;
};

/* Makes a pass over the calls, and fails as a scan does. The caller frees ranks.items. */
int rank_times_load(struct rank_times *times, struct summary *summary);

#endif /* PERFVAR_ANALYSIS_SUMMARY_RANK_TIMES_H */
