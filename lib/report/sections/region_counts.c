// SPDX-License-Identifier: GPL-2.0-or-later
/* The counts of events and the energy in each region's calls. */

#include <inttypes.h>

#include "report/sections/sections.h"

static void write_events(const struct run *run, struct document *document,
			 const struct region_summary *region)
{
	struct count counts[RUN_MAX_REGION_EVENTS];

	for (size_t i = 0; i < run->nr_region_events; i++)
		counts[i] = details_event_count(&region->details, i);
	document_member(document, "counted_calls",
			value_if(run->nr_region_events,
				 value_whole(region->details.counters->calls, UNIT_PLAIN)));
	write_count_cells(document, run->region_events, counts, run->nr_region_events);
}

static void write_call_energy(const struct summary *summary, struct document *document,
			      const struct region_summary *region)
{
	const struct energy_total *energy = &region->details.energy;
	const char *heading = summary->run.simulated ? "simulated energy" : "machine's energy";
	struct value uj = value_if(energy->calls, value_whole(energy->uj, UNIT_UJ));
	bool was_asked_for = summary->min_energy_ns;

	uj.is_lower_bound = energy->calls < region_calls(region);
	if (!energy->calls && energy->too_short && !energy->unrefreshed)
		uj.shown = "too short";
	document_cell(document, "energy_uj", was_asked_for ? heading : NULL, uj);
	document_cell(document, "power_w", was_asked_for ? "power" : NULL,
		      value_real(energy->calls ? energy_total_watts(energy) : NAN, UNIT_WATTS));
	document_member(document, "energy_calls",
			value_if(was_asked_for, value_whole(energy->calls, UNIT_PLAIN)));
	document_member(document, "energy_too_short",
			value_if(was_asked_for, value_whole(energy->too_short, UNIT_PLAIN)));
}

void write_region_counts(const struct report *report, struct document *document)
{
	const struct summary *summary = report->summary;

	document_table(document, "Counts in the regions");
	array_for_each(index, &report->regions) {
		const struct region_summary *region = begin_region_row(report, document, *index,
								       "Counts");

		write_events(&summary->run, document, region);
		write_call_energy(summary, document, region);
	}
	array_for_each(index, &report->regions) {
		const struct region_summary *region = &summary->regions.items[*index];
		uint64_t counted = region->details.counters->calls;

		if (counted && counted < region_calls(region))
			document_footnote(document,
					  "The counts of %s cover %" PRIu64 " of its %" PRIu64
					  " calls.",
					  region->label, counted, region_calls(region));
	}
	document_end_table(document);
}
