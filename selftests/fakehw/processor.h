/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Simulated processors and workloads, for the fake hardware and for the benchmark of the
 * policies. A thread at the frequency f has:
 *
 *	time		its cycles at f, plus a fixed time for each miss
 *	voltage		V = a base plus a slope times f, but no less than a floor
 *	power		C * V^2 * f, of which it draws only a share while it waits for a miss
 *
 * A workload's threads meet at a barrier many times in an interval, and spin there at full
 * power, with instructions and no misses. To that come a constant power for the package
 * and for its memory, and an energy for each miss.
 */
#ifndef FAKEHW_PROCESSOR_H
#define FAKEHW_PROCESSOR_H

#include "governors/arithmetic.h"

#define PROCESSOR_MAX_THREADS 8
#define NR_PROCESSORS 6
#define NR_WORKLOADS 6

struct processor {
	const char *name;
	uint32_t min_khz, step_khz, max_khz;
	/*
	 * Unless this is zero, the top state really runs at this frequency, and no state exceeds
	 * it.
	 */
	uint32_t turbo_khz;
	uint32_t miss_ps, miss_nj;
	uint32_t base_mv, mv_per_ghz, floor_mv;
	uint32_t capacitance_pf, waiting_percent;
	/* The constant power of a package of two CPUs, and of its memory. */
	uint32_t uncore_mw, dram_mw;
};

/* What a thread needs for a thousand instructions of work, as opposed to spinning. */
struct code {
	uint32_t cycles;
	uint32_t milli_misses;
	/* How many misses are under way at once, in percent: 100 means one at a time. */
	uint32_t overlap_percent;
};

struct stage {
	/* How long the stage takes at the top frequency. */
	uint64_t length_ns;
	struct code code;
	/* The threads take turns to have this much more work than the others. */
	uint32_t imbalance_percent;
	/*
	 * If its cycles are not zero, the first thread runs this code, and the others wait for it.
	 */
	struct code leader;
};

struct workload {
	const char *name;
	struct stage (*stage)(uint64_t index);
};

/* What a thread counts and consumes in one second. */
struct thread_rates {
	uint64_t cycles, instructions, misses;
	uint64_t core_uj;
};

extern const struct processor processors[NR_PROCESSORS];
extern const struct workload workloads[NR_WORKLOADS];

/*
 * Fills each thread's rates at its frequency. Returns the progress in a second, in
 * nanoseconds of the same work at the top frequency.
 */
uint64_t processor_run(const struct processor *processor, const struct stage *stage,
		       const uint32_t *khz, size_t nr_threads, struct thread_rates *rates);

#endif /* FAKEHW_PROCESSOR_H */
