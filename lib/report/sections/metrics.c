// SPDX-License-Identifier: GPL-2.0-or-later
/* The range, the mean and the last value of each file metric. */

#include <sys/param.h>

#include "report/sections/sections.h"

#define MAX_METRIC_ROWS 24

static void write_metric(struct document *document, const struct run_metric *metric,
			 const struct metric_summary *values)
{
	bool is_in_job = metric->rank->number != RUN_UNKNOWN, is_known = values->samples;
	const json_t *description = metric->description;

	document_text_cell(document, "Metric", "%s%s%s", json_get_text(description, "column", ""),
			   is_in_job ? " on " : "", is_in_job ? metric->rank->host : "");
	document_member(document, "name", value_text(json_get_text(description, "name", "")));
	document_member(document, "unit", value_text(json_get_text(description, "unit", NULL)));
	document_member(document, "host", value_text(metric->rank->host));
	document_cell(document, "min", "min",
		      value_if(is_known, value_real(values->min, UNIT_PLAIN)));
	document_cell(document, "mean", "mean",
		      value_if(is_known, value_real(values->mean, UNIT_PLAIN)));
	document_cell(document, "max", "max",
		      value_if(is_known, value_real(values->max, UNIT_PLAIN)));
	document_member(document, "first",
			value_if(is_known, value_real(values->first, UNIT_PLAIN)));
	document_cell(document, "last", "last",
		      value_if(is_known, value_real(values->last, UNIT_PLAIN)));
	document_cell(document, "samples", "samples", value_whole(values->samples, UNIT_COUNT));
	document_member(document, "gaps", value_whole(values->gaps, UNIT_COUNT));
}

void write_metrics(const struct report *report, struct document *document)
{
	const struct summary *summary = report->summary;
	size_t count = summary->metrics.count;
	size_t limit = report_row_limit(report, document, MAX_METRIC_ROWS);

	document_json(document, "metrics", json_array());
	document_table(document, "File metrics");
	for (size_t i = 0; i < MIN(count, limit); i++) {
		document_row(document, "metrics", i);
		write_metric(document, &summary->run.metrics.items[i], &summary->metrics.items[i]);
	}
	note_left_out(document, count - MIN(count, limit), "more metric");
	document_end_table(document);
}
