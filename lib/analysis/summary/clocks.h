/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Aligns each rank's clock with the first rank's, by barriers or else by the wall clocks. */
#ifndef PERFVAR_ANALYSIS_SUMMARY_CLOCKS_H
#define PERFVAR_ANALYSIS_SUMMARY_CLOCKS_H

#include "runfile/read/stream.h"

#define CLOCKS_MAX_BARRIERS 64

struct barriers {
	struct barrier rows[CLOCKS_MAX_BARRIERS];
	size_t count;
};

struct clock_aligner {
	struct accumulator accumulator;
	/* The barriers at the start and at the end, of the present rank and of the first. */
	struct barriers own[2], reference[2];
	const struct run_rank *reference_rank;
};

void clock_aligner_init(struct clock_aligner *aligner);

/* Sets the clock of @rank, whose barriers the accumulator has just taken. */
void clock_aligner_end_rank(struct clock_aligner *aligner, struct run_rank *rank);

/* Sets run.origin_ns, once all clocks are aligned. */
void clocks_find_origin(struct run *run);

#endif /* PERFVAR_ANALYSIS_SUMMARY_CLOCKS_H */
