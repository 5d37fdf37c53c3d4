/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How evenly the ranks share a region's work. The Nth call of a region in each rank is its step N.
 * If a rank has several threads, the first that calls the region stands for the rank.
 */
#ifndef PERFVAR_ANALYSIS_SUMMARY_BALANCE_H
#define PERFVAR_ANALYSIS_SUMMARY_BALANCE_H

#include <stdio.h>

#include "runfile/read/stream.h"

struct summary;

struct step {
	uint64_t sum_ns, max_ns;
	/*
	 * When the last rank ended the step, on the first rank's clock, and which rank that was.
	 * Computing between collectives is taken to end when it would have without its waits.
	 */
	double last_end_ns;
	int late_rank;
	uint32_t nr_ranks;
};

struct balance {
	/* This is zero unless several ranks have recorded all their calls, and equally many. */
	uint64_t nr_steps;
	uint32_t nr_ranks;
	/* The steps' longest calls over their mean ones, less one; and the time between the two. */
	double imbalance, lost_ns;
	/* The rank that was most often the last to end a step. */
	int late_rank;
	size_t times_late;

	/* The thread that stands for the rank which is being read, and its calls so far. */
	const struct run_rank *rank;
	uint32_t tid;
	uint64_t nr_calls;
	bool is_uneven;
	/* The calls contain waits for other ranks, which are not part of their lengths. */
	bool excludes_waits;

	/* The steps that are in memory, which are all of them unless the run has very many. */
	struct step *window;
	uint64_t window_start, window_size;
	/* The place of the region's first step in the step_store, in steps. */
	uint64_t stored_at;
};

/* A temporary file for the steps that are not in memory. A zeroed one has no file. */
struct step_store {
	FILE *file;
};

/* Returns whether the regions of computing of --mpi leave out the waits that lie within them. */
bool balance_has_mpi_waits(const struct run *run);

/* Counts each rank's steps, in the first pass over the calls. */
void balance_count_steps(struct summary *summary, const struct item *calls);

/* Matches the ranks' steps, in a further pass. */
int summarise_balance(struct summary *summary);

/* Returns a step, which is good until the next call, or null with errno set. */
struct step *balance_get_step(struct step_store *store, struct balance *balance, uint64_t number);

void step_store_close(struct step_store *store);

#endif /* PERFVAR_ANALYSIS_SUMMARY_BALANCE_H */
