// SPDX-License-Identifier: GPL-2.0-or-later
/* The figures of the regions that matter most, and those of the readings over the run. */

#include <stdlib.h>

#include "report/figures/figures.h"
#include "report/sections/sections.h"

#define MAX_DRAWN_REGIONS 6

struct drawn_regions {
	struct drawn_region items[MAX_DRAWN_REGIONS];
	size_t count;
};

static void offer(struct drawn_regions *drawn, struct summary *summary, size_t index)
{
	struct region_summary *region = &summary->regions.items[index];

	array_for_each(chosen, drawn)
		if (chosen->region == region)
			return;
	if (drawn->count < MAX_DRAWN_REGIONS && region_recorded(region) > 1) {
		drawn->items[drawn->count] = (struct drawn_region){ region, drawn->count + 1 };
		drawn->count++;
	}
}

/* The regions with findings come first, and then those with the most time. */
static void choose_regions(struct drawn_regions *drawn, const struct report *report,
			   struct document *document)
{
	struct summary *summary = report->summary;
	struct selection largest = select_heaviest(summary, document, summary->regions.count,
						   SIZE_MAX, true, weigh_region);

	array_for_each(finding, &report->diagnosis->findings)
		if (finding_has_region(finding))
			offer(drawn, summary, finding->region);
	array_for_each(index, &largest)
		offer(drawn, summary, *index);
	free(largest.items);
}

void write_figures(const struct report *report, struct document *document)
{
	struct summary *summary = report->summary;
	struct drawn_regions drawn = { 0 };
	struct error error;
	int err;

	if (!document_has_figures(document))
		return;

	choose_regions(&drawn, report, document);
	err = figures_prepare_distributions(summary, drawn.items, drawn.count);
	array_for_each(each, &drawn) {
		size_t index = each->region - summary->regions.items;

		if (report->settings->progress)
			report->settings->progress("drawing region %zu", each->number);
		document_heading(document, each->region->label);
		if (!err) {
			figures_of_calls(document, summary, each,
					 &report->diagnosis->regions[index]);
			figures_of_distribution(document, each);
		}
		free(each->filtered);
	}
	if (report->settings->progress)
		report->settings->progress(NULL);

	err = err ?: figure_of_readings(document, summary);
	document_fail(document, summary_explain_error(summary, err, &error), &error);
}
