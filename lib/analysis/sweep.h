/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compares runs of one command at each frequency and under each policy. */
#ifndef PERFVAR_ANALYSIS_SWEEP_H
#define PERFVAR_ANALYSIS_SWEEP_H

#include "analysis/compare/change.h"
#include "analysis/summary/summary.h"
#include "governors/config.h"

#define SWEEP_MAX_REPEATS 100
#define SWEEP_TOLERANCE 0.02

struct sweep_row {
	struct governor_config config;
	size_t repeats;
	uint64_t elapsed_ns[SWEEP_MAX_REPEATS], energy_uj[SWEEP_MAX_REPEATS];

	/* The medians over the repeats. The energy is zero if a run lacked it. */
	double seconds, joules;
	/* The changes from the first row. Without energy, all of the second is NAN. */
	struct change time, energy;
};

struct sweep {
	/* The top frequency comes first. */
	DECLARE_ARRAY(struct sweep_row, rows);
	double idle_w;
	/* The slowdown that the user accepts, where 0.05 is 5%. */
	double budget;
	bool simulated;
};

void sweep_add_run(struct sweep *sweep, struct sweep_row *row, const struct summary *summary);
void sweep_compare(struct sweep *sweep);

/*
 * Returns the most that any mixture of two fixed frequencies saves within @slowdown. With
 * @is_cautious, each frequency is taken to be at the worse end of its intervals.
 */
double sweep_best_saving(const struct sweep *sweep, double slowdown, bool is_cautious);

#endif /* PERFVAR_ANALYSIS_SWEEP_H */
