/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compares runs of one command at each frequency and under each policy. */
#ifndef PERFVAR_ANALYSIS_SWEEP_H
#define PERFVAR_ANALYSIS_SWEEP_H

#include "analysis/run.h"
#include "governors/config.h"

#define SWEEP_MAX_REPEATS 100

struct sweep_row {
	struct governor_config config;
	size_t repeats;
	uint64_t elapsed_ns[SWEEP_MAX_REPEATS], energy_uj[SWEEP_MAX_REPEATS];

	/* The medians. The energy is zero if a run lacked it. */
	double seconds, joules;
	/* Against the first row: 0.05 is 5% slower, or 5% less energy. */
	double slowdown, saving;
};

struct sweep {
	/* The top frequency comes first. */
	DECLARE_ARRAY(struct sweep_row, rows);
	double idle_w;
	bool simulated;
};

void sweep_add_run(struct sweep *sweep, struct sweep_row *row, const struct run *run);
void sweep_compare(struct sweep *sweep);

/* The most that any mixture of two fixed frequencies saves within @slowdown. */
double sweep_best_saving(const struct sweep *sweep, double slowdown);

#endif /* PERFVAR_ANALYSIS_SWEEP_H */
