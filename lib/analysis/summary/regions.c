// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes the first pass over the calls, which finds each region's sums and the ranks' clocks. */

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "analysis/summary/clocks.h"
#include "analysis/summary/interrupt_rates.h"
#include "analysis/summary/parts.h"
#include "base/text.h"
#include "runfile/mpi_regions.h"
#include "runfile/openmp_regions.h"

/* The regions share about this many bins for each power of two. */
#define SHARED_BINS 65536

struct region_sums {
	struct accumulator accumulator;
	struct summary *summary;
	/* These are of the rank that is being read. */
	struct interrupt_rates interrupts;
};

/* Gives each region that the decoder has added to the run an entry in the summary. */
static int follow_regions(struct summary *summary)
{
	const struct run *run = &summary->run;
	unsigned int precision = LENGTHS_MAX_PRECISION;

	while (summary->regions.count < run->regions.count) {
		struct region_summary *region = array_push(&summary->regions);

		if (!region)
			return -ENOMEM;
		while (precision > LENGTHS_MIN_PRECISION &&
		       run->regions.count << precision > SHARED_BINS)
			precision--;
		region->name = run->regions.items[summary->regions.count - 1].name;
		region->label = run->regions.items[summary->regions.count - 1].label;
		/*
		 * The stretches between MPI calls start and end in the middle of the program's
		 * calls.
		 */
		region->never_nests = text_after(region->name, MPI_COMPUTING_PREFIX "MPI_");
		/*
		 * Observed steps come after all other calls of their rank, and not in their order.
		 */
		region->never_nests |= run->regions.items[summary->regions.count - 1].is_observed;
		region->lengths.precision = precision;
	}
	return 0;
}

/*
 * Estimates a call's interrupts from its CPU's rates. Returns the mask of the kinds that it knows.
 */
static uint32_t add_interrupts(struct interrupt_rates *rates, struct call_details *details,
			       const struct call *call, uint64_t away_ns)
{
	uint64_t span_ns = call->end_ns - call->begin_ns;
	double counts[NR_INTERRUPT_KINDS], share = 1;
	uint32_t known = interrupt_rates_estimate(rates, call->end_cpu, call->begin_ns,
						  call->end_ns, counts);

	if (away_ns)
		share = away_ns < span_ns ? 1 - (double)away_ns / (double)span_ns : 0;
	for (size_t kind = 0; kind < NR_INTERRUPT_KINDS; kind++)
		details->noise[kind].estimate += share * counts[kind];
	return known;
}

static int add_calls(struct region_sums *sums, const struct item *item)
{
	const struct detail_layout layout = *item_layout(item);
	struct region_summary *regions = sums->summary->regions.items;

	array_for_each(call, &item->calls) {
		struct region_summary *region = &regions[call->region];
		uint64_t away_ns = 0;
		uint32_t estimated = 0;

		if (lengths_add(&region->lengths, call->length_ns))
			return -ENOMEM;
		region->migrated += call->has_migrated;
		if (call->nr_details)
			away_ns = details_add_values(&region->details, &layout, call);
		if (sums->interrupts.cpus.count)
			estimated = add_interrupts(&sums->interrupts, &region->details, call,
						   away_ns);
		details_count_call(&region->details, &layout, call, estimated);
	}
	return 0;
}

static void add_unrecorded(struct region_summary *region, const struct block_tally *tally)
{
	region->dropped += tally->dropped;
	region->skipped += tally->skipped;
	region->unmatched += tally->unmatched;
	region->sum_ns += tally->dropped_sum_ns;
	region->max_ns = MAX(region->max_ns, tally->dropped_max_ns);
}

static int take(struct accumulator *accumulator, const struct item *item)
{
	struct region_sums *sums = container_of(accumulator, struct region_sums, accumulator);
	struct summary *summary = sums->summary;

	if (follow_regions(summary))
		return -ENOMEM;

	switch (item->kind) {
	case ITEM_CALLS:
		if (summary->run.ranks.count > 1)
			balance_count_steps(summary, item);
		if (summary->parts & SUMMARY_NESTING && nesting_look(summary, item))
			return -ENOMEM;
		return add_calls(sums, item);
	case ITEM_UNRECORDED:
		add_unrecorded(&summary->regions.items[item->unrecorded.region], &item->unrecorded);
		return 0;
	case ITEM_GAUGE:
		return sample_add(&summary->regions.items[item->gauge.region].timer_noise,
				  item->gauge.error_ns);
	case ITEM_INTERRUPTS:
		return interrupt_rates_add(&sums->interrupts, &item->interrupts);
	default:
		summary->region_gaps++;
		return 0;
	}
}

static int finish_region(struct region_summary *region)
{
	if (lengths_finish(&region->lengths) ||
	    (region->timer_noise.values.count && sample_sort(&region->timer_noise)))
		return -ENOMEM;
	if (region_recorded(region)) {
		region->sum_ns += (uint64_t)region->lengths.sum;
		region->max_ns = MAX(region->max_ns,
				     lengths_at(&region->lengths, region_recorded(region) - 1));
	}
	return 0;
}

static void note_unrecorded(struct summary *summary)
{
	uint64_t dropped = 0, unmatched = 0;

	array_for_each(region, &summary->regions) {
		dropped += region->dropped;
		unmatched += region->unmatched;
	}
	if (dropped)
		notes_add(
			summary->run.missing, NOTE_ABSENT, "rows of some calls",
			"a thread's ring buffer was full, so %" PRIu64
			" rows were dropped in %" PRIu64
			" gap%s. Counts, sums and maxima still include those calls; fix: record with a larger --ring-rows, or with --every",
			dropped, summary->region_gaps, summary->region_gaps == 1 ? "" : "s");
	if (unmatched)
		notes_add(summary->run.missing, NOTE_ABSENT, "unmatched calls",
			  "%" PRIu64
			  " begins or ends had no partner in their thread, so they were not timed; "
			  "fix: end each call in the thread that began it",
			  unmatched);
}

static void note_missing_details(struct summary *summary)
{
	const struct run *run = &summary->run;
	uint64_t too_short = 0, unrefreshed = 0;
	char what[2 * RUN_EVENT_NAME_SIZE];

	array_for_each(region, &summary->regions) {
		too_short += region->details.energy.too_short;
		unrefreshed += region->details.energy.unrefreshed;
		for (size_t i = 0; i < run->nr_region_events; i++) {
			if (!region->details.counters[i].calls ||
			    details_event_count(&region->details, i).known)
				continue;
			snprintf(what, sizeof(what), "%s in some regions",
				 run->region_events[i].name);
			notes_add(
				run->missing, NOTE_CALL_DETAIL, what,
				"the event got no hardware counter during their calls; fix: ask for fewer events");
		}
	}
	if (too_short)
		notes_add(
			run->missing, NOTE_CALL_DETAIL, "energy of short calls",
			"%" PRIu64
			" calls were too short for the energy counter, which needs a call to last %g ms",
			too_short, (double)summary->min_energy_ns / NS_PER_MS);
	if (unrefreshed)
		notes_add(
			run->missing, NOTE_CALL_DETAIL, "energy of some long calls",
			"the module's snapshot came late, and so did not change during %" PRIu64
			" of them; this happens when the CPU that takes it is busy or stalled; fix: time longer regions",
			unrefreshed);
}

int summarise_regions(struct summary *summary)
{
	struct region_sums sums = {
		{ ITEM_CALLS | ITEM_UNRECORDED | ITEM_GAP | ITEM_INTERRUPTS |
			  (summary->parts & SUMMARY_TIMER_NOISE ? ITEM_GAUGE : 0),
		  take },
		summary,
	};
	struct clock_aligner aligner;
	struct accumulator *const list[] = { &sums.accumulator, &aligner.accumulator, NULL };
	struct scan scan = { &summary->run, list, .is_first = true };
	int err = 0;

	clock_aligner_init(&aligner);
	array_for_each(rank, &summary->run.ranks) {
		err = err ?: run_scan_rank(&scan, rank);
		interrupt_rates_free(&sums.interrupts);
		nesting_end_rank(&summary->nesting);
		if (summary->run.ranks.count > 1)
			clock_aligner_end_rank(&aligner, rank);
		summary->min_energy_ns = MAX(summary->min_energy_ns, rank->details.min_energy_ns);
	}
	clocks_find_origin(&summary->run);

	err = err ?: follow_regions(summary);
	array_for_each(region, &summary->regions)
		err = err ?: finish_region(region);
	note_unrecorded(summary);
	note_missing_details(summary);
	return err;
}

bool region_is_waiting(const struct region_summary *region)
{
	return mpi_region_kind(region->name) == MPI_REGION_WAITING ||
	       text_after(region->name, OPENMP_BARRIER_PREFIX);
}
