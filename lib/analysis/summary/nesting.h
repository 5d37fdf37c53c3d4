/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How the calls nest, and each region's own time, from the rows alone.
 *
 * A call is inside another if that one is of the same thread, and covers it from begin to end. A
 * call's own time is the part of it that no call inside it covers. So two calls that only overlap
 * both keep the time that they share. A call's parent is the last to begin of those around it.
 */
#ifndef PERFVAR_ANALYSIS_SUMMARY_NESTING_H
#define PERFVAR_ANALYSIS_SUMMARY_NESTING_H

#include "runfile/read/stream.h"

#define PATH_NONE UINT32_MAX

struct summary;

/* The calls of one region whose parents are all on one path, summed over threads and ranks. */
struct call_path {
	/* The parent's index is lower than this path's own, or is PATH_NONE at depth zero. */
	uint32_t parent, region, depth;
	/* One of the calls may have had calls inside it whose rows were dropped. */
	bool has_gap;
	/* A call whose parent is of its own region stays on that path, and adds nothing to the sum. */
	uint64_t calls, sum_ns, own_ns;
};

struct latest_call {
	uint64_t begin_ns, end_ns;
};

struct nesting {
	/* Some call lies inside another. */
	bool is_found;
	/* Some call lies inside another of its own region. */
	bool has_recursion;
	/* Some calls overlap, and neither is inside the other. Only the pass over nested calls tells. */
	bool has_overlap;
	/* Why nothing is known of own times and paths, as the end of a sentence; or null. */
	const char *obstacle;
	/* There were too many paths to keep, so those from this depth on are left out; or zero. */
	uint32_t depth_limit;
	/* This is empty unless calls nest. */
	DECLARE_ARRAY(struct call_path, paths);

	/*
	 * A thread's rows are not in the order of their ends. This happens if it has two rings, as when
	 * a program that links libperfvar statically runs with an adapter.
	 */
	bool needs_sorting;
	/* During the first pass: the latest call of each thread of one rank. */
	struct map thread_indices;
	DECLARE_ARRAY(struct latest_call, latest_calls);
};

/* Looks for a call inside another, in the first pass over the calls. Fails with -ENOMEM. */
int nesting_look(struct summary *summary, const struct item *calls);
void nesting_end_rank(struct nesting *nesting);

/* Finds the own times and the paths, in a further pass if that is needed. */
int summarise_nesting(struct summary *summary);

void nesting_free(struct nesting *nesting);

#endif /* PERFVAR_ANALYSIS_SUMMARY_NESTING_H */
