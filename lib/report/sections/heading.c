// SPDX-License-Identifier: GPL-2.0-or-later
/* The top of the report: what was run, on which machine, for how long and with which sources. */

#include "report/sections/sections.h"

#define MAX_COMMAND_LENGTH 200

struct report_title report_title_of_run(const struct run *run)
{
	struct report_title title;

	if (run->format->lacks_manifest)
		snprintf(title.text, sizeof(title.text), "%s", run->path);
	else
		command_to_text(title.text, MAX_COMMAND_LENGTH,
				json_object_get(run->manifest, "command"));
	return title;
}

static void write_members(const struct summary *summary, struct document *document)
{
	static const char *const copied[] = { "command", "host",     "cpu",
					      "kernel",	 "settings", "sources" };
	const struct usage_summary *usage = &summary->usage;
	const struct run *run = &summary->run;

	for (size_t i = 0; i < ARRAY_SIZE(copied); i++)
		document_json(document, copied[i],
			      json_incref(json_object_get(run->manifest, copied[i])));
	document_member(document, "simulated", value_truth(run->simulated));
	document_member(document, "complete", value_truth(!notes_count(run->damage)));
	document_member(document, "ranks", value_whole(run->nr_ranks, UNIT_PLAIN));
	document_member(document, "exit_status",
			value_if(summary->exit_status != RUN_UNKNOWN,
				 value_whole(summary->exit_status, UNIT_PLAIN)));
	document_member(document, "signal",
			value_if(summary->signal, value_whole(summary->signal, UNIT_PLAIN)));
	document_member(document, "elapsed_ns",
			value_if(!run->format->lacks_clock,
				 value_whole(summary->elapsed_ns, UNIT_NS)));
	document_member(document, "recorder_cpu_ns",
			value_if(summary->recorder_cpu_ns,
				 value_whole(summary->recorder_cpu_ns, UNIT_NS)));
	document_member(document, "user_ns",
			value_if(usage->is_known, value_whole(usage->user_ns, UNIT_NS)));
	document_member(document, "system_ns",
			value_if(usage->is_known, value_whole(usage->system_ns, UNIT_NS)));
	document_member(document, "lost_calls", value_whole(summary->lost_calls, UNIT_PLAIN));
}

static void write_times(const struct summary *summary, struct document *document)
{
	char ending[64] = "; its end was not recorded", cost[64] = "";

	if (run_is_attached(&summary->run) && run_rank_end(summary->run.ranks.items))
		snprintf(ending, sizeof(ending), " while perfvar was attached");
	else if (summary->signal)
		snprintf(ending, sizeof(ending), ", ended by signal %d (%s)", summary->signal,
			 strsignal(summary->signal));
	else if (summary->exit_status != RUN_UNKNOWN)
		snprintf(ending, sizeof(ending), ", exit status %d", summary->exit_status);
	if (summary->recorder_cpu_ns)
		snprintf(cost, sizeof(cost), "; perfvar used %s of CPU",
			 format_time((double)summary->recorder_cpu_ns).text);
	document_fact(document, "Time", false, "%s elapsed%s%s",
		      format_time((double)summary->elapsed_ns).text, ending, cost);
	if (summary->usage.is_known)
		document_fact(document, "CPU", false, "%s in user mode and %s in the kernel",
			      format_time((double)summary->usage.user_ns).text,
			      format_time((double)summary->usage.system_ns).text);
}

/* Lists RAPL's source and those of the other domains, as in "powercap + nvml". */
static const char *energy_sources(const struct summary *summary, char *text, size_t size)
{
	snprintf(text, size, "%s", run_source(summary->run.manifest, "energy") ?: "");
	array_for_each(domain, &summary->domains) {
		size_t length = strlen(text);

		if (domain->description && !strstr(text, domain->description->source))
			snprintf(text + length, size - length, "%s%s", length ? " + " : "",
				 domain->description->source);
	}
	return *text ? text : "none";
}

static void write_facts(const struct summary *summary, struct document *document)
{
	const struct run *run = &summary->run;
	bool has_regions = summary->regions.count;
	char energy[128];

	document_fact(document, "Command", false, "%s", report_title_of_run(run).text);
	document_fact(document, "Machine", false, "%s, %s, Linux %s",
		      json_get_text(run->manifest, "host", "?"),
		      json_get_text(json_object_get(run->manifest, "cpu"), "model", "?"),
		      json_get_text(run->manifest, "kernel", "?"));
	if (run->ranks.items->number != RUN_UNKNOWN)
		document_fact(document, "Job", false,
			      "%zu ranks; the time below is that of the slowest rank",
			      run->nr_ranks);
	write_times(summary, document);
	document_fact(document, "Sources", false, "clock: %s, counters: %s, energy: %s%s%s",
		      run_source(run->manifest, "clock") ?: "none",
		      run_source(run->manifest, "counters") ?: "none",
		      energy_sources(summary, energy, sizeof(energy)),
		      has_regions ? ", noise: " : "",
		      has_regions ? run_source(run->manifest, "noise") ?: "none" : "");
}

void write_heading(const struct report *report, struct document *document)
{
	const struct summary *summary = report->summary;
	const struct run *run = &summary->run;

	write_members(summary, document);
	if (run->format->lacks_manifest)
		document_fact(document, "Data", false,
			      "in TacVar's format, from %zu rank%s; timer: %s", run->nr_ranks,
			      run->nr_ranks == 1 ? "" : "s", summary->timer ?: "unknown");
	else
		write_facts(summary, document);

	if (run->simulated)
		document_fact(document, "Note", true, SIMULATED_NOTE);
	if (summary->exit_status > 0)
		document_paragraph(document, PARAGRAPH_WARNING,
				   "The command failed, with exit status %d.",
				   summary->exit_status);
	if (notes_count(run->damage))
		document_paragraph(document, PARAGRAPH_WARNING,
				   "The recording is incomplete; see the end of this page.");
}
