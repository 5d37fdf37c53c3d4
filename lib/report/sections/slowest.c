// SPDX-License-Identifier: GPL-2.0-or-later
/* The run's slowest calls, each with its number, time, place, cause and culprit. */

#include "report/sections/culprit_words.h"
#include "report/sections/finding_words.h"
#include "report/sections/sections.h"

#define ROWS_IN_TEXT 5

static void write_place(const struct run *run, struct document *document,
			const struct sampled_call *call)
{
	const struct run_rank *rank = &run->ranks.items[call->rank];

	document_member(document, "host", value_text(rank->host));
	document_cell(document, "rank", rank->number == RUN_UNKNOWN ? NULL : "rank",
		      value_of_rank(rank->number));
	document_cell(document, "tid", rank->number == RUN_UNKNOWN ? "tid" : NULL,
		      value_whole(call->tid, UNIT_PLAIN));
	document_cell(document, "cpu", "CPU",
		      value_if(call->cpu != RUN_UNKNOWN, value_whole(call->cpu, UNIT_PLAIN)));
}

static void write_call(const struct report *report, struct document *document, size_t index)
{
	const struct slow_call *slow = &report->diagnosis->slowest[index];
	const struct region_summary *region = &report->summary->regions.items[slow->region];
	const struct run *run = &report->summary->run;
	const struct sampled_call *call = slow->call;
	const struct culprit *culprit = &slow->culprit;
	bool is_step = region_is_step(report->diagnosis, slow->region);

	document_row(document, "slowest_calls", index);
	document_cell(document, "region", region_heading(document, "Slowest calls"),
		      value_shown_as(is_step ? "step" : region->label, value_text(region->name)));
	document_member(document, "label", value_text(region->label));
	document_cell(document, "number", "number",
		      value_rounded(number_of(call, run), UNIT_PLAIN));
	document_cell(document, "begin_ns", "at", value_rounded(call->begin_ns, UNIT_NS));
	document_cell(document, "ns", "took", value_rounded(length_of(call), UNIT_NS));
	write_place(run, document, call);
	document_cell(document, "cause", "cause",
		      value_shown_as(culprit->name && call->cause == CAUSE_UNEXPLAINED ?
					     culprit_kind_name(culprit->kind) :
					     NULL,
				     value_text(cause_name(call->cause))));
	document_text_cell(document, "culprit", "%s", culprit->name ?: "-");
	document_json(document, "culprit", NULL);
	if (!culprit->name)
		return;
	document_enter(document, "culprit");
	write_culprit(document, culprit);
	document_leave(document);
}

/* A run of the first release has no culprits, and its text stays as that release printed it. */
void write_slowest_calls(const struct report *report, struct document *document)
{
	const json_t *sources = json_object_get(report->summary->run.manifest, "sources");
	bool is_shown = json_object_get(sources, "culprits") || document_has_figures(document);
	size_t limit = report_row_limit(report, document, ROWS_IN_TEXT);

	document_json(document, "slowest_calls", json_array());
	document_table(document, is_shown ? "Slowest calls" : NULL);
	for (size_t i = 0; i < report->diagnosis->nr_slowest && i < limit; i++)
		write_call(report, document, i);
	document_end_table(document);
}
