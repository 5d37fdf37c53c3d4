// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeps each CPU's totals of interrupts, and interpolates between them. */

#include <errno.h>
#include <stdlib.h>

#include "analysis/summary/interrupt_rates.h"

int interrupt_rates_add(struct interrupt_rates *rates, const struct interrupt_totals *row)
{
	struct interrupt_sample sample = { row->time_ns }, *slot;
	struct interrupt_history *history;
	uint32_t unknown = row->unknown;
	size_t cpu = row->cpu;

	for (size_t kind = 0; kind < NR_INTERRUPT_KINDS; kind++)
		sample.totals[kind] = (double)row->totals[kind];
	if (cpu >= rates->cpus.count && !array_extend(&rates->cpus, cpu + 1 - rates->cpus.count))
		return -ENOMEM;

	history = &rates->cpus.items[cpu];
	if (history->samples.count) {
		const struct interrupt_sample *last =
			&history->samples.items[history->samples.count - 1];

		if (sample.time_ns <= last->time_ns)
			return -EINVAL;
		for (size_t kind = 0; kind < NR_INTERRUPT_KINDS; kind++)
			if (!(unknown & 1U << kind) && sample.totals[kind] < last->totals[kind])
				return -EINVAL;
	}

	slot = array_push(&history->samples);
	if (!slot)
		return -ENOMEM;
	*slot = sample;
	history->unknown |= unknown;
	return 0;
}

void interrupt_rates_free(struct interrupt_rates *rates)
{
	array_for_each(history, &rates->cpus)
		free(history->samples.items);
	free(rates->cpus.items);
	*rates = (struct interrupt_rates){ 0 };
}

/*
 * Moves to the interval that holds @time_ns, and returns the sample at its start. The first and
 * the last interval also hold all times before and after the samples.
 */
static const struct interrupt_sample *move_to(struct interrupt_history *history, uint64_t time_ns)
{
	const struct interrupt_sample *samples = history->samples.items;
	size_t low = 0, high = history->samples.count - 1;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		*(samples[middle].time_ns <= time_ns ? &low : &high) = middle;
	}

	history->from_ns = low ? samples[low].time_ns : 0;
	history->to_ns = high < history->samples.count - 1 ? samples[high].time_ns : UINT64_MAX;
	for (size_t kind = 0; kind < NR_INTERRUPT_KINDS; kind++)
		history->per_ns[kind] = (samples[high].totals[kind] - samples[low].totals[kind]) /
					(double)(samples[high].time_ns - samples[low].time_ns);
	return &samples[low];
}

static void add_totals_at(struct interrupt_history *history, uint64_t time_ns, double sign,
			  double *counts)
{
	const struct interrupt_sample *sample = move_to(history, time_ns);
	double elapsed_ns = (double)(int64_t)(time_ns - sample->time_ns);

	for (size_t kind = 0; kind < NR_INTERRUPT_KINDS; kind++)
		counts[kind] += sign * (sample->totals[kind] + history->per_ns[kind] * elapsed_ns);
}

void interrupt_history_count(struct interrupt_history *history, uint64_t begin_ns, uint64_t end_ns,
			     double counts[NR_INTERRUPT_KINDS])
{
	memset(counts, 0, NR_INTERRUPT_KINDS * sizeof(*counts));
	add_totals_at(history, begin_ns, -1, counts);
	add_totals_at(history, end_ns, 1, counts);
}
