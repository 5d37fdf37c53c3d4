// SPDX-License-Identifier: GPL-2.0-or-later
/* How often each kind of noise has hit a region's calls, and for how long. */

#include "report/sections/sections.h"

/* Returns whether the cell that people see has an estimate. */
static bool write_kind(struct document *document, const struct call_details *details, size_t kind,
		       double estimated_ns)
{
	const struct noise_total *noise = &details->noise[kind];
	bool is_estimate = details->noise_estimated & 1U << kind;
	bool is_timed = details_time_noise(details, kind);
	uint64_t count = noise_total_count(noise);
	struct number_text number = format_count((double)count);
	char shown[64];

	if (estimated_ns > 0)
		snprintf(shown, sizeof(shown), "%s: ~%s", number.text,
			 format_time(estimated_ns).text);
	else if (is_timed && noise->count)
		snprintf(shown, sizeof(shown), "%s: %s", number.text,
			 format_time((double)noise->ns).text);
	else
		snprintf(shown, sizeof(shown), "%s%s", is_estimate ? "~" : "", number.text);

	/* Only the kinds that have occurred get a column. */
	document_cell(document, "count", noise_names[kind],
		      value_minor_if(!count,
				     value_shown_as(shown, value_whole(count, UNIT_COUNT))));
	document_member(document, "ns", value_if(is_timed, value_whole(noise->ns, UNIT_NS)));
	document_member(document, "calls",
			value_if(!is_estimate, value_whole(noise->calls, UNIT_COUNT)));
	document_member(document, "estimated", value_truth(is_estimate));
	return count && (is_estimate || estimated_ns > 0);
}

void write_region_noise(const struct report *report, struct document *document)
{
	bool has_estimate = false;

	document_table(document, report->regions.count ? "Noise" : NULL);
	array_for_each(index, &report->regions) {
		const struct region_summary *region = begin_region_row(report, document, *index,
								       "Noise");
		double fault_ns = summary_fault_ns(report->summary, region);

		document_enter(document, "noise");
		for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++) {
			if (!details_count_noise(&region->details, kind)) {
				document_cell(document, NULL, noise_names[kind],
					      value_minor_if(true, value_text(NULL)));
				continue;
			}
			document_enter(document, noise_names[kind]);
			has_estimate |= write_kind(document, &region->details, kind,
						   kind == PERFVAR_NOISE_PAGE_FAULT ? fault_ns :
										      NAN);
			document_leave(document);
		}
		document_leave(document);
		document_member(document, "page_fault_estimate_ns",
				value_rounded(fault_ns, UNIT_NS));
	}
	document_footnote(document, "Each cell has a count, and the total time if known.%s",
			  has_estimate ? " A ~ marks an estimate." : "");
	document_end_table(document);
}
