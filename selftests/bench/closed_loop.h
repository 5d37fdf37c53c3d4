/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a policy against the fake hardware's model, in simulated time. */
#ifndef PERFVAR_BENCH_CLOSED_LOOP_H
#define PERFVAR_BENCH_CLOSED_LOOP_H

#include "fakehw/processor.h"
#include "governors/governor.h"

#define CLOSED_LOOP_THREADS 4

struct experiment {
	const struct processor *processor;
	const struct workload *workload;
	/* Of the work, at the top frequency. */
	double seconds;
	/* Whether each thread's CPU has a frequency, and so a governor, of its own. */
	bool is_per_cpu;
	bool hides_energy;
	/* After each decision, as where the kernel's tick is no finer than the interval. */
	unsigned int skipped_rounds;
	/* That something holds the governor up between two of its readings. */
	double stall_chance;
	/* Also the first round's number. */
	unsigned short seed;
};

/* Relative to the top frequency: 0.05 is 5% slower, or 5% less energy. */
struct result {
	double slowdown, saving;
	/* The policy's own, of the slowdown. */
	double estimate;
};

/* @settings are resolved here. */
struct result closed_loop_run(const struct experiment *experiment,
			      const struct governor_policy *policy,
			      struct governor_settings settings);

/*
 * The least energy within @slowdown, for one who knows every stage in advance and may
 * change the frequencies at any instant.
 */
struct result closed_loop_hindsight(const struct experiment *experiment, double slowdown);

#endif /* PERFVAR_BENCH_CLOSED_LOOP_H */
