/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Estimates a call's interrupts from its CPU's totals at each interval. */
#ifndef PERFVAR_ANALYSIS_SUMMARY_INTERRUPT_RATES_H
#define PERFVAR_ANALYSIS_SUMMARY_INTERRUPT_RATES_H

#include "base/array.h"
#include "runfile/noise.h"

#define INTERRUPT_MAX_CPUS 65536

struct interrupt_sample {
	uint64_t time_ns;
	double totals[NR_INTERRUPT_KINDS];
};

struct interrupt_history {
	DECLARE_ARRAY(struct interrupt_sample, samples);
	/* A mask of the kinds that a sample has lacked. */
	uint32_t unknown;
	/* The interval of the last call, which is most likely that of the next. */
	uint64_t from_ns, to_ns;
	double per_ns[NR_INTERRUPT_KINDS];
};

/* Zero it to start. */
struct interrupt_rates {
	DECLARE_ARRAY(struct interrupt_history, cpus);
};

/* Fails with -EINVAL unless each CPU's samples come in order of time, and never fall. */
int interrupt_rates_add(struct interrupt_rates *rates, uint64_t cpu, struct interrupt_sample sample,
			uint32_t unknown);
void interrupt_rates_free(struct interrupt_rates *rates);

/*
 * Fills @counts as if interrupts came evenly within an interval. Returns the mask of the
 * kinds that it knows for @cpu.
 */
uint32_t interrupt_rates_estimate(struct interrupt_rates *rates, uint32_t cpu, uint64_t begin_ns,
				  uint64_t end_ns, double counts[NR_INTERRUPT_KINDS]);

#endif /* PERFVAR_ANALYSIS_SUMMARY_INTERRUPT_RATES_H */
