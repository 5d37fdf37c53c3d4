// SPDX-License-Identifier: GPL-2.0-or-later
/* Whether the timer is good enough for each region, and the times with its noise filtered out. */

#include "report/filter_output.h"
#include "report/sections/sections.h"

/* Returns how long a call must be for that error not to matter. */
static double needed_ns(double error_ns)
{
	return error_ns / VERDICT_TOLERANCE;
}

static const char *describe_verdict(char *text, size_t size, const struct verdict *verdict)
{
	struct number_text needed = format_time(needed_ns(verdict->error_ns));

	if (verdict->kind != VERDICT_TOO_SHORT)
		return filter_verdict_text(verdict->kind);
	if (verdict->filtered_error_ns < verdict->error_ns)
		snprintf(text, size, "too short: needs %s, or %s filtered", needed.text,
			 format_time(needed_ns(verdict->filtered_error_ns)).text);
	else
		snprintf(text, size, "too short: needs %s", needed.text);
	return text;
}

static void write_verdict(struct document *document, const struct region_summary *region)
{
	const struct verdict *verdict = &region->verdict;
	bool is_rough = verdict->is_filtered && !verdict->noise_explains;
	size_t nr_samples = region->timer_noise.values.count;
	char samples[32], words[128];

	snprintf(samples, sizeof(samples), "%zu%s", nr_samples, is_rough ? " (!)" : "");
	document_cell(document, "noise_samples", "noise samples",
		      value_shown_as(samples, value_whole(nr_samples, UNIT_PLAIN)));
	document_cell(document, "error_ns", "error", value_real(verdict->error_ns, UNIT_NS));
	document_cell(document, "verdict", "verdict",
		      value_shown_as(describe_verdict(words, sizeof(words), verdict),
				     value_text(verdict_name(verdict->kind))));
	document_member(document, "filtered_error_ns",
			value_real(verdict->filtered_error_ns, UNIT_NS));
	document_member(document, "needed_ns", value_real(needed_ns(verdict->error_ns), UNIT_NS));
	document_member(document, "needed_filtered_ns",
			value_real(needed_ns(verdict->filtered_error_ns), UNIT_NS));
	document_member(document, "noise_explains",
			value_if(verdict->is_filtered, value_truth(verdict->noise_explains)));
	document_json(document, "quantiles",
		      verdict->is_filtered ? filter_quantiles_to_json(verdict->quantiles) : NULL);

	if (!verdict->is_filtered && verdict->kind != VERDICT_TRUSTED)
		document_footnote(
			document,
			"Filtering needs %d calls and as many noise samples; fix: record a longer run.",
			SUMMARY_MIN_TO_FILTER);
	if (is_rough)
		document_footnote(
			document,
			"Where (!) appears, the noise sample does not fit the measured times, so the filtered times are only rough.");
}

static void write_verdicts(const struct report *report, struct document *document)
{
	const struct summary *summary = report->summary;

	document_table(document, summary->is_calibrated && report->regions.count ?
					 "The timer's error" :
					 NULL);
	document_footnote(
		document,
		"A region is trusted if the timer's error is under 1%% of its median call. The timer is %s.",
		summary->timer ?: "unknown");
	array_for_each(index, &report->regions) {
		const struct region_summary *region = begin_region_row(report, document, *index,
								       "Timer");

		document_enter(document, "timing");
		write_verdict(document, region);
		document_leave(document);
	}
	document_end_table(document);
}

static void write_quantile_row(struct document *document, const struct region_summary *region,
			       bool is_filtered)
{
	static const char *const headings[FILTER_NR_QUANTILES] = { "p1",  "p10", "p25", "median",
								   "p75", "p90", "p99" };

	document_row(document, NULL, 0);
	document_cell(document, NULL, region_heading(document, "Times"),
		      value_text(is_filtered ? "" : region->label));
	document_cell(document, NULL, "", value_text(is_filtered ? "filtered" : "raw"));
	for (size_t i = 0; i < FILTER_NR_QUANTILES; i++) {
		const struct filter_quantile *quantile = &region->verdict.quantiles[i];

		document_cell(document, NULL, headings[i],
			      value_real(is_filtered ? quantile->estimate : quantile->measured,
					 UNIT_NS));
	}
}

static void write_filtered(const struct report *report, struct document *document)
{
	document_table(document, "Raw and filtered times");
	array_for_each(index, &report->regions) {
		const struct region_summary *region = &report->summary->regions.items[*index];

		if (!region->verdict.is_filtered)
			continue;
		write_quantile_row(document, region, false);
		write_quantile_row(document, region, true);
	}
	document_end_table(document);
}

static void warn_of_short_regions(const struct summary *summary, struct document *document)
{
	const struct region_summary *largest = NULL;
	char others[64] = "";
	size_t count = 0;

	array_for_each(region, &summary->regions) {
		if (region->verdict.kind != VERDICT_TOO_SHORT)
			continue;
		if (!count++ || region->sum_ns > largest->sum_ns)
			largest = region;
	}
	if (!count)
		return;

	if (count > 1)
		snprintf(others, sizeof(others), " and %zu more region%s", count - 1,
			 count > 2 ? "s" : "");
	document_gap(document);
	document_paragraph(
		document, PARAGRAPH_PLAIN,
		"The calls of `%s`%s are too short for the timer. It adds at least %s to each, which is over 1%% of any call under %s; fix: record with --calibrate, or time longer regions.",
		largest->label, others, format_time(summary->timer_cost_ns).text,
		format_time(needed_ns(summary->timer_cost_ns)).text);
}

void write_timing(const struct report *report, struct document *document)
{
	document_member(document, "timer", value_text(report->summary->timer));
	write_verdicts(report, document);
	if (report->summary->is_calibrated)
		write_filtered(report, document);
	else
		warn_of_short_regions(report->summary, document);
}
