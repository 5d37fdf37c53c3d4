// SPDX-License-Identifier: GPL-2.0-or-later
/* Each region's number of calls, and the distribution of their lengths. */

#include "report/sections/sections.h"

static void write_counts(struct document *document, const struct region_summary *region,
			 const char *rows_heading)
{
	document_cell(document, "count", "calls", value_whole(region_calls(region), UNIT_PLAIN));
	document_cell(document, "recorded", rows_heading,
		      value_whole(region_recorded(region), UNIT_PLAIN));
	document_member(document, "dropped", value_whole(region->dropped, UNIT_PLAIN));
	document_member(document, "skipped", value_whole(region->skipped, UNIT_PLAIN));
	document_member(document, "unmatched", value_whole(region->unmatched, UNIT_PLAIN));
	document_member(document, "migrated", value_whole(region->migrated, UNIT_PLAIN));
}

static void write_times(struct document *document, const struct region_summary *region,
			const char *own_heading)
{
	const struct distribution *shape = &region->distribution;
	bool has_rows = region_recorded(region), was_timed = has_rows || region->dropped;
	const struct {
		const char *key, *heading;
		struct value value;
	} cells[] = {
		{ "sum_ns", "sum", value_if(was_timed, value_whole(region->sum_ns, UNIT_NS)) },
		{ "own_ns", own_heading,
		  value_if(!region->lacks_own_time, value_whole(region->own_ns, UNIT_NS)) },
		{ "min_ns", "min", value_if(has_rows, value_whole(shape->min, UNIT_NS)) },
		{ "p25_ns", NULL, value_if(has_rows, value_rounded(shape->p25, UNIT_NS)) },
		{ "median_ns", "median",
		  value_if(has_rows, value_rounded(shape->median, UNIT_NS)) },
		{ "p75_ns", NULL, value_if(has_rows, value_rounded(shape->p75, UNIT_NS)) },
		{ "p90_ns", "p90", value_if(has_rows, value_rounded(shape->p90, UNIT_NS)) },
		{ "p99_ns", "p99", value_if(has_rows, value_rounded(shape->p99, UNIT_NS)) },
		{ "max_ns", "max", value_if(was_timed, value_whole(region->max_ns, UNIT_NS)) },
		{ "mean_ns", NULL, value_if(has_rows, value_rounded(shape->mean, UNIT_NS)) },
		{ "stddev_ns", NULL, value_if(has_rows, value_rounded(shape->deviation, UNIT_NS)) },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cells); i++)
		document_cell(document, cells[i].key, cells[i].heading, cells[i].value);
}

static void explain_own_times(const struct summary *summary, struct document *document)
{
	if (summary->nesting.obstacle) {
		document_footnote(document, "Regions nest, but own times are not known: %s.",
				  summary->nesting.obstacle);
		return;
	}
	document_footnote(document, "A region's own time leaves out the regions that it calls%s.",
			  summary->region_gaps ? ", and is not known where rows were dropped" : "");
	if (summary->nesting.has_recursion)
		document_footnote(
			document,
			"If a region calls itself, its sum counts the time of the inner calls again.");
}

void write_region_times(const struct report *report, struct document *document)
{
	const struct nesting *nesting = &report->summary->nesting;
	bool shows_own = nesting->is_found && !nesting->obstacle, any_dropped = false,
	     any_skipped = false;

	array_for_each(region, &report->summary->regions) {
		any_dropped |= region->dropped != 0;
		any_skipped |= region->skipped != 0;
	}

	document_json(document, "regions", json_array());
	document_table(document, "Regions");
	array_for_each(index, &report->regions) {
		const struct region_summary *region = begin_region_row(report, document, *index,
								       "Region");

		write_counts(document, region, any_dropped || any_skipped ? "rows" : NULL);
		write_times(document, region, shows_own ? "own" : NULL);
	}
	note_left_out(document, report->regions.nr_left_out, "smaller region");
	if (any_skipped)
		document_footnote(
			document,
			"All times, including the sums, cover only the calls that --every chose.");
	if (nesting->is_found)
		explain_own_times(report->summary, document);
	document_end_table(document);
}
