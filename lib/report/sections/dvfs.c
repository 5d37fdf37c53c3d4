// SPDX-License-Identifier: GPL-2.0-or-later
/* What a frequency policy did: the time at each frequency, and whether its budget held. */

#include "governors/config.h"
#include "report/sections/sections.h"

/* The policy's estimate swings about the budget, so it may end this far above. */
#define HELD_WITHIN_POINTS 1

/* Returns the slowdown that the policy "budget" was allowed, or NAN for any other policy. */
static double budget_percent(const struct dvfs_summary *dvfs)
{
	const json_t *tunables = json_object_get(dvfs->description, "tunables");
	uint64_t slowdown;

	if (governor_parse_number(&slowdown, GOVERNOR_PERCENT,
				  json_get_text(tunables, "slowdown", "")))
		return NAN;
	return (double)slowdown / GOVERNOR_ONE;
}

static void write_achieved(struct document *document, const struct dvfs_summary *dvfs)
{
	double khz = dvfs->awake_ns > 0 ? dvfs->cycles / dvfs->awake_ns * NS_PER_MS : 0;

	document_member(document, "achieved_khz",
			value_if(khz > 0, value_rounded(floor(khz), UNIT_KHZ)));
	if (khz > 0)
		document_footnote(document, "Achieved: %s on average.",
				  format_in_unit(khz, UNIT_KHZ).text);
	else
		document_footnote(document, "Achieved: unknown, since cycles were not counted.");
}

static void write_budget(struct document *document, const struct dvfs_summary *dvfs)
{
	double budget = budget_percent(dvfs), estimate = 100.0 * (double)dvfs->slowdown_ppm / PPM;
	bool has_estimate = !isnan(budget) && dvfs->frequencies.count;
	bool has_held = estimate <= budget + HELD_WITHIN_POINTS;

	document_member(document, "estimated_slowdown_percent",
			value_if(has_estimate, value_real(estimate, UNIT_PLAIN)));
	document_member(document, "budget_held", value_if(has_estimate, value_truth(has_held)));
	if (has_estimate)
		document_footnote(document,
				  "Estimated slowdown: %.1f%% of a budget of %g%%, which %s.",
				  estimate, budget, has_held ? "held" : "did NOT hold");
}

static void write_frequency(struct document *document, const struct frequency_summary *frequency,
			    double busy_ns)
{
	document_cell(document, "freq_khz", "Frequency", value_whole(frequency->khz, UNIT_KHZ));
	document_cell(document, "ns", "time", value_rounded(floor(frequency->ns), UNIT_NS));
	document_cell(document, "busy_share", "of busy time",
		      value_real(busy_ns > 0 ? frequency->busy_ns / busy_ns : NAN, UNIT_SHARE));
}

void write_dvfs(const struct report *report, struct document *document)
{
	const struct dvfs_summary *dvfs = &report->summary->dvfs;
	json_t *settings = json_deep_copy(dvfs->description);

	json_object_del(settings, "groups");
	document_json(document, "governor", settings);
	if (!dvfs->description)
		return;

	document_enter(document, "governor");
	document_json(document, "frequencies", json_array());
	document_table(document, "Frequency scaling");
	document_footnote(document, "Policy %s, through %s; misses are %s.",
			  json_get_text(dvfs->description, "policy", "?"),
			  json_get_text(dvfs->description, "route", "?"),
			  json_get_text(dvfs->description, "miss_event", "?"));
	write_achieved(document, dvfs);
	write_budget(document, dvfs);
	for (size_t i = 0; i < dvfs->frequencies.count; i++) {
		document_row(document, "frequencies", i);
		write_frequency(document, &dvfs->frequencies.items[i], dvfs->busy_ns);
	}
	document_end_table(document);
	document_leave(document);
}
