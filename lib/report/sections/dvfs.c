// SPDX-License-Identifier: GPL-2.0-or-later
/* What a frequency policy did: the time at each frequency, and whether its budget held. */

#include "report/sections/sections.h"

static void write_policy(struct document *document, const json_t *description)
{
	const char *policy = json_get_text(description, "policy", "?");
	const char *route = json_get_text(description, "route", "?");

	if (!strcmp(route, "module"))
		route = "the module";
	if (json_object_get(description, "progress"))
		document_footnote(document, "The policy %s set the frequency through %s.", policy,
				  route);
	else
		document_footnote(
			document,
			"The policy %s set the frequency through %s, and counted misses with the event %s.",
			policy, route, json_get_text(description, "miss_event", "?"));
}

static void write_achieved(struct document *document, const struct dvfs_summary *dvfs)
{
	double khz = dvfs->awake_ns > 0 ? dvfs->cycles / dvfs->awake_ns * NS_PER_MS : 0;

	document_member(document, "achieved_khz",
			value_if(khz > 0, value_rounded(floor(khz), UNIT_KHZ)));
	if (khz > 0)
		document_footnote(document, "The CPUs really ran at %s on average.",
				  format_in_unit(khz, UNIT_KHZ).text);
	else
		document_footnote(
			document,
			"The CPUs' real frequency is not known, since cycles were not counted.");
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
	write_policy(document, dvfs->description);
	write_achieved(document, dvfs);
	write_budget(document, dvfs);
	for (size_t i = 0; i < dvfs->frequencies.count; i++) {
		document_row(document, "frequencies", i);
		write_frequency(document, &dvfs->frequencies.items[i], dvfs->busy_ns);
	}
	document_end_table(document);
	document_leave(document);
}
