// SPDX-License-Identifier: GPL-2.0-or-later
/* The energy and the mean power of each domain, of RAPL's total, and of the whole node. */

#include "report/sections/sections.h"

/* In a run of fewer periods than this, the lag of a source can change its energy by over 2%. */
#define MIN_PERIODS 50

static struct value energy_of(const struct domain_summary *domain)
{
	struct value value = value_if(domain->known, value_whole(domain->uj, UNIT_UJ));

	value.is_lower_bound = domain->has_gaps;
	return value;
}

static struct value power_of(const struct domain_summary *domain)
{
	return value_if(domain->known, value_real(domain->watts, UNIT_WATTS));
}

static void write_amounts(struct document *document, const struct domain_summary *domain,
			  const char *energy_heading)
{
	document_enter(document, "energy_uj");
	document_cell(document, domain->name, energy_heading, energy_of(domain));
	document_leave(document);
	document_enter(document, "power_w");
	document_cell(document, domain->name, "power", power_of(domain));
	document_leave(document);
}

/* Only a run with domains beyond RAPL has a column that tells how each domain is counted. */
static void write_place(struct document *document, const struct summary *summary,
			const struct domain_summary *domain)
{
	const struct domain_description *described = domain->description;
	const char *within = described && *described->within ? described->within : NULL;

	if (!summary->node.total)
		return;
	document_text_cell(document, "counted", "%s%s%s",
			   domain->in_node_total ? "added" :
			   within		 ? "within " :
						   "not added",
			   within && !domain->in_node_total ? within : "",
			   described && described->is_from_power ? "; from power" : "");
	if (described && described->is_from_power)
		document_footnote(
			document,
			"A domain that is marked \"from power\" has no energy counter, so its readings of power were integrated over time.");
}

static void write_domains(const struct summary *summary, struct document *document,
			  const char *energy_heading, bool in_total)
{
	array_for_each(domain, &summary->domains) {
		if (domain->in_total != in_total)
			continue;
		document_row(document, NULL, 0);
		document_text_cell(document, "Domain", "%s%s", domain->name,
				   in_total || summary->node.total ? "" : " (not added)");
		write_amounts(document, domain, energy_heading);
		write_place(document, summary, domain);
	}
}

static void write_rapl_total(const struct summary *summary, struct document *document,
			     const char *energy_heading)
{
	bool is_shown = !summary->node.total || summary->energy.known;

	document_row(document, NULL, 0);
	document_cell(document, NULL, "Domain",
		      value_total(summary->node.total ? "RAPL's total" : "total"));
	document_cell(document, "energy_total_uj", is_shown ? energy_heading : NULL,
		      energy_of(&summary->energy));
	document_cell(document, "power_total_w", is_shown ? "power" : NULL,
		      power_of(&summary->energy));
	document_member(document, "energy_has_gaps", value_truth(summary->energy.has_gaps));
	if (summary->node.total && is_shown)
		document_text_cell(document, "counted", "%s", "");
}

static void write_node_doubts(const struct summary *summary, struct document *document)
{
	const struct node_summary *node = &summary->node;

	if (node->total == NODE_TOTAL_SUM)
		document_footnote(document, "A sum of parts leaves out what has no meter, such as "
					    "fans, network cards and power supplies.");
	notes_for_each(part, node->lacks)
		document_footnote(document, "The node's total lacks %s.", part->what);
	if (node->energy.has_gaps && node->coverage < 1)
		document_footnote(
			document,
			"A domain of the node's total is known for only %.4g%% of the time.",
			floor(1000 * node->coverage) / 10);
	if (node->is_below_parts)
		document_footnote(document, "The node's meter shows less than its CPUs and GPUs "
					    "have used, so it may not cover them all.");
	if (node->period_ns > summary->elapsed_ns / MIN_PERIODS)
		document_footnote(
			document,
			"One meter lags by up to %s, so the total is only rough for a run this short.",
			format_time((double)node->period_ns).text);
}

static void write_node_total(const struct summary *summary, struct document *document,
			     const char *energy_heading)
{
	const struct node_summary *node = &summary->node;
	json_t *lacks = json_array();
	char label[48] = "node's total";

	document_row(document, NULL, 0);
	if (node->nr_hosts > 1)
		snprintf(label, sizeof(label), "total of %zu nodes", node->nr_hosts);
	document_cell(document, NULL, "Domain", value_total(label));
	document_enter(document, "node_energy");
	document_cell(document, "energy_uj", energy_heading, energy_of(&node->energy));
	document_cell(document, "power_w", "power", power_of(&node->energy));
	document_cell(document, "total", "counted",
		      value_shown_as(node->total == NODE_TOTAL_SUM ? "sum of parts" : NULL,
				     value_text(node_total_name(node->total))));
	document_member(document, "nodes", value_whole(node->nr_hosts, UNIT_PLAIN));
	document_member(document, "has_gaps", value_truth(node->energy.has_gaps));
	document_member(document, "coverage", value_real(node->coverage, UNIT_SHARE));
	document_member(document, "below_parts", value_truth(node->is_below_parts));
	notes_for_each(part, node->lacks)
		json_array_append_new(lacks, json_text(part->what));
	document_json(document, "lacks", lacks);
	document_leave(document);
	write_node_doubts(summary, document);
}

/* An id names the device of one host, so a job on several has them only in its manifests. */
static void write_descriptions(const struct summary *summary, struct document *document)
{
	json_t *list = json_array();

	array_for_each(domain, &summary->domains) {
		struct domain_description shown;

		if (!domain->description)
			continue;
		shown = *domain->description;
		shown.in_node_total = domain->in_node_total;
		if (summary->node.nr_hosts > 1)
			*shown.id = '\0';
		json_array_append_new(list, domain_description_encode(&shown));
	}
	document_json(document, "energy_domains", list);
}

void write_energy(const struct report *report, struct document *document)
{
	const struct summary *summary = report->summary;
	const char *energy_heading = summary->run.simulated ? "simulated energy" : "energy";

	document_json(document, "energy_uj", NULL);
	document_json(document, "power_w", NULL);
	document_table(document, summary->domains.count ? "Energy" : NULL);
	write_domains(summary, document, energy_heading, true);
	write_rapl_total(summary, document, energy_heading);
	write_domains(summary, document, energy_heading, false);

	document_json(document, "node_energy", NULL);
	if (summary->node.total)
		write_node_total(summary, document, energy_heading);
	document_end_table(document);
	write_descriptions(summary, document);
}
