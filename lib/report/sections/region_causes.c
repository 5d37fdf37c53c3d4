// SPDX-License-Identifier: GPL-2.0-or-later
/* The time that each region's calls took above the median, and each cause's part of it. */

#include "report/sections/sections.h"

/* A cause gets a column if it has this share in any region. */
#define MIN_SHOWN_SHARE 0.005

static void write_causes(struct document *document, const struct explanation *explanation)
{
	/* A region whose calls are all alike has no row for people. */
	bool is_shown = explanation->excess_ns > 0;

	document_cell(document, "ns", is_shown ? "time" : NULL,
		      value_rounded(explanation->excess_ns, UNIT_NS));
	document_enter(document, "causes_ns");
	for (size_t cause = 0; cause < NR_CAUSES; cause++) {
		double share = explanation->parts_ns[cause] / fmax(explanation->excess_ns, 1);
		bool is_known = explanation->known & 1U << cause;
		struct value value = value_rounded(explanation->parts_ns[cause], UNIT_NS);
		char percent[32];

		snprintf(percent, sizeof(percent), "%.0f%%", 100 * share);
		value.shown = is_known ? percent : "-";
		document_cell(document, is_known ? cause_name(cause) : NULL,
			      is_shown ? cause_name(cause) : NULL,
			      value_minor_if(share <= MIN_SHOWN_SHARE, value));
	}
	document_leave(document);
}

void write_region_causes(const struct report *report, struct document *document)
{
	bool has_rows = false;

	document_table(document, "Time above the median call");
	array_for_each(index, &report->regions) {
		const struct explanation *explanation = &report->diagnosis->regions[*index];

		begin_region_row(report, document, *index, "Above the median");
		document_json(document, "excess", NULL);
		if (!explanation->known)
			continue;
		document_enter(document, "excess");
		write_causes(document, explanation);
		has_rows |= explanation->excess_ns > 0;
		document_leave(document);
	}
	if (has_rows)
		document_footnote(
			document,
			"This is the time by which calls exceeded the median, and each cause's share.");
	document_end_table(document);
}
