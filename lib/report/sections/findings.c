// SPDX-License-Identifier: GPL-2.0-or-later
/* The findings: which calls were slow, why, and what to try. */

#include "report/sections/culprit_words.h"
#include "report/sections/finding_words.h"
#include "report/sections/sections.h"

static void write_place(struct document *document, const struct finding *finding)
{
	document_member(document, "host", value_text(finding->host));
	document_member(document, "rank", value_of_rank(finding->rank));
	document_member(document, "tid",
			value_if(finding->tid, value_whole(finding->tid, UNIT_PLAIN)));
	document_member(document, "cpu",
			value_if(finding->cpu != RUN_UNKNOWN,
				 value_whole(finding->cpu, UNIT_PLAIN)));
}

static void write_modes(struct document *document, const struct finding *finding)
{
	document_json(document, "modes", json_array());
	for (size_t i = 0; i < finding->nr_modes; i++) {
		document_enter_item(document, "modes", i);
		document_member(document, "ns", value_rounded(finding->modes[i].ns, UNIT_NS));
		document_member(document, "share", value_real(finding->modes[i].share, UNIT_SHARE));
		document_leave(document);
	}
}

static void write_culprits(struct document *document, const struct finding *finding)
{
	document_json(document, "culprits", json_array());
	for (size_t i = 0; i < finding->culprits.count; i++) {
		document_enter_item(document, "culprits", i);
		write_culprit(document, &finding->culprits.items[i]);
		document_leave(document);
	}
}

static void write_entry(const struct report *report, struct document *document,
			const struct finding *finding, const struct wording *wording, size_t number)
{
	struct document_bar bars[MAX_CULPRITS];
	struct phrase labels[MAX_CULPRITS];

	for (size_t i = 0; i < finding->culprits.count; i++) {
		const struct culprit *culprit = &finding->culprits.items[i];

		labels[i] = culprit_phrase(culprit);
		bars[i] = (struct document_bar){ labels[i].text, culprit->share,
						 culprit->is_certain };
	}
	document_entry(document,
		       &(struct document_entry){ number, wording->headline, wording->name_at,
						 wording->name_length, wording->evidence,
						 wording->advice, bars, finding->culprits.count });
	write_finding_figure(report, document, finding, number);
	document_end_entry(document);
}

static void write_finding(const struct report *report, struct document *document,
			  const struct finding *finding, size_t number)
{
	const struct summary *summary = report->summary;
	const struct region_summary *region = finding_has_region(finding) ?
						      &summary->regions.items[finding->region] :
						      NULL;
	struct wording wording = finding_words(summary, report->diagnosis, finding);

	document_member(document, "region", value_text(region ? region->name : NULL));
	document_member(document, "label", value_text(region ? region->label : NULL));
	document_member(document, "cause", value_text(finding_cause_name(finding)));
	document_member(document, "share", value_real(finding->share, UNIT_SHARE));
	document_member(document, "pattern", value_text(pattern_name(finding->pattern)));
	document_member(document, "calls", value_rounded(finding->nr_calls, UNIT_COUNT));
	document_member(document, "slow_ns", value_rounded(finding->slow_ns, UNIT_NS));
	document_member(document, "usual_ns", value_rounded(fmax(finding->usual_ns, 0), UNIT_NS));
	document_member(document, "lost_ns", value_rounded(finding->lost_ns, UNIT_NS));
	document_member(document, "run_share", value_real(finding->run_share, UNIT_SHARE));
	document_member(document, "estimated", value_truth(finding->is_estimate));
	document_member(document, "by_perfvar", value_truth(finding->is_by_perfvar));
	document_member(document, "period_ns",
			value_if(finding->period_ns, value_rounded(finding->period_ns, UNIT_NS)));
	document_member(document, "period_calls",
			value_if(finding->period_calls,
				 value_whole(finding->period_calls, UNIT_PLAIN)));
	write_place(document, finding);
	write_modes(document, finding);
	write_culprits(document, finding);

	document_member(document, "summary", value_text(wording.headline));
	document_member(document, "evidence", value_text(wording.evidence));
	document_member(document, "advice", value_text(wording.advice));
	write_entry(report, document, finding, &wording, number);
}

/* Returns what a better recording could tell apart, or null. */
static const char *describe_limits(const struct report *report)
{
	const struct summary *summary = report->summary;
	const char *culprits = run_source(summary->run.manifest, "culprits") ?: "";
	const char *noise = run_source(summary->run.manifest, "noise") ?: "";

	if (!strcmp(noise, "module") || !strcmp(culprits, "module") || !summary->regions.count)
		return NULL;
	if (run_has_setting(&summary->run, "explain") || run_is_attached(&summary->run))
		return strcmp(culprits, "perf_cpus") != 0 && report->diagnosis->findings.count ?
			       "Without root or the module, the names of tasks, interrupts and waits are inferred from /proc, and a task that has ended may be missed." :
			       NULL;
	if (!strcmp(noise, "perf"))
		return "Without the module, perfvar cannot time the interrupts and page faults in a call, or see changes of frequency. They may be part of the unexplained time.";
	return "This run does not record what disturbed each call. With the module, perfvar run would time its interrupts, preemption, blocking and page faults.";
}

void write_findings(const struct report *report, struct document *document)
{
	const struct summary *summary = report->summary;
	size_t count = report->diagnosis->findings.count;

	document_json(document, "findings", json_array());
	if (!summary->regions.count && !count)
		return;

	document_heading(document, "Findings");
	for (size_t i = 0; i < count; i++) {
		document_enter_item(document, "findings", i);
		write_finding(report, document, &report->diagnosis->findings.items[i], i + 1);
		document_leave(document);
	}
	if (!count && report->diagnosis->step.origin != STEP_NONE)
		document_paragraph(
			document, PARAGRAPH_INDENTED, "%s",
			report->diagnosis->regions[report->diagnosis->step.region].known ?
				"No slow steps cost enough to be reported." :
				"There were too few steps to compare them; let the program run for longer.");
	else if (!count)
		document_paragraph(document, PARAGRAPH_INDENTED,
				   "No region has slow calls that cost enough to be reported.");
	if (describe_limits(report))
		document_paragraph(document, PARAGRAPH_INDENTED, "%s", describe_limits(report));
}
