// SPDX-License-Identifier: GPL-2.0-or-later
/* The energy and the mean power of each domain, and of the machine. */

#include "report/sections/sections.h"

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

static void write_domains(const struct summary *summary, struct document *document,
			  const char *energy_heading, bool in_total)
{
	array_for_each(domain, &summary->domains) {
		if (domain->in_total != in_total)
			continue;
		document_row(document, NULL, 0);
		document_text_cell(document, "Domain", "%s%s", domain->name,
				   in_total ? "" : " (not added)");
		document_enter(document, "energy_uj");
		document_cell(document, domain->name, energy_heading, energy_of(domain));
		document_leave(document);
		document_enter(document, "power_w");
		document_cell(document, domain->name, "power", power_of(domain));
		document_leave(document);
	}
}

void write_energy(const struct report *report, struct document *document)
{
	const struct summary *summary = report->summary;
	const char *energy_heading = summary->run.simulated ? "simulated energy" : "energy";

	document_json(document, "energy_uj", NULL);
	document_json(document, "power_w", NULL);
	document_table(document, summary->domains.count ? "Energy" : NULL);
	write_domains(summary, document, energy_heading, true);

	document_row(document, NULL, 0);
	document_cell(document, NULL, "Domain", value_text("total"));
	document_cell(document, "energy_total_uj", energy_heading, energy_of(&summary->energy));
	document_cell(document, "power_total_w", "power", power_of(&summary->energy));
	document_member(document, "energy_has_gaps", value_truth(summary->energy.has_gaps));

	write_domains(summary, document, energy_heading, false);
	document_end_table(document);
}
