/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Estimates a call's interrupts from its CPU's totals at each interval. */
#ifndef PERFVAR_ANALYSIS_SUMMARY_INTERRUPT_RATES_H
#define PERFVAR_ANALYSIS_SUMMARY_INTERRUPT_RATES_H

#include "base/array.h"
#include "runfile/read/stream.h"

struct interrupt_sample {
	uint64_t time_ns;
	double totals[NR_INTERRUPT_KINDS];
};

struct interrupt_history {
	DECLARE_ARRAY(struct interrupt_sample, samples);
	/* A mask of the kinds that a sample has lacked. */
	uint32_t unknown;
	/* The interval of the last call and its rates, which the next call most likely shares. */
	uint64_t from_ns, to_ns;
	double per_ns[NR_INTERRUPT_KINDS];
};

/* Zero it to start. */
struct interrupt_rates {
	DECLARE_ARRAY(struct interrupt_history, cpus);
};

/* Fails with -EINVAL unless each CPU's samples come in order of time, and never fall. */
int interrupt_rates_add(struct interrupt_rates *rates, const struct interrupt_totals *row);
void interrupt_rates_free(struct interrupt_rates *rates);

/* Only interrupt_rates_estimate() calls this, for a call outside the last one's interval. */
void interrupt_history_count(struct interrupt_history *history, uint64_t begin_ns, uint64_t end_ns,
			     double counts[NR_INTERRUPT_KINDS]);

/*
 * Fills @counts as if interrupts came evenly within each interval. Returns the mask of the kinds
 * that are known for @cpu.
 */
static inline uint32_t interrupt_rates_estimate(struct interrupt_rates *rates, uint32_t cpu,
						uint64_t begin_ns, uint64_t end_ns,
						double counts[NR_INTERRUPT_KINDS])
{
	struct interrupt_history *history = cpu < rates->cpus.count ? &rates->cpus.items[cpu] :
								      NULL;

	if (!history || history->samples.count < 2) {
		memset(counts, 0, NR_INTERRUPT_KINDS * sizeof(*counts));
		return 0;
	}

	if (begin_ns < history->from_ns || end_ns > history->to_ns)
		interrupt_history_count(history, begin_ns, end_ns, counts);
	else
		for (size_t kind = 0; kind < NR_INTERRUPT_KINDS; kind++)
			counts[kind] = history->per_ns[kind] * (double)(int64_t)(end_ns - begin_ns);
	return ~history->unknown & ((1U << NR_INTERRUPT_KINDS) - 1);
}

#endif /* PERFVAR_ANALYSIS_SUMMARY_INTERRUPT_RATES_H */
