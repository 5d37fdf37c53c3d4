// SPDX-License-Identifier: GPL-2.0-or-later
/* The energy of each region, as far as the run's samples tell it. */

#include "report/sections/sections.h"

static const struct {
	const char *key, *label, *in_sentence;
} scope_names[] = {
	[SCOPE_RAPL] = { "rapl", "RAPL", "RAPL" },
	[SCOPE_GPUS] = { "gpus", "GPUs", "the GPUs" },
	[SCOPE_NODE] = { "node", "node", "the node" },
};

static void write_scopes(const struct region_energy *energy, struct document *document)
{
	document_json(document, "sampled_energy_sources", NULL);
	for (size_t scope = 0; scope < NR_ENERGY_SCOPES; scope++) {
		if (!energy->scopes[scope].is_present)
			continue;
		document_enter(document, "sampled_energy_sources");
		document_enter(document, scope_names[scope].key);
		document_member(document, "needed_call_ns",
				value_rounded(region_energy_needed_ns(energy, scope), UNIT_NS));
		document_member(document, "from_power",
				value_truth(energy->scopes[scope].is_from_power));
		document_leave(document);
		document_leave(document);
	}
}

static void write_figure(const struct summary *summary, struct document *document,
			 const struct region_summary *region, const struct energy_figure *figure)
{
	const char *heading = summary->run.simulated ? "simulated energy" : "energy";
	bool lacks_calls = region_recorded(region) < region_calls(region) ||
			   summary->run.has_lost_blocks;
	struct value least = value_if(figure->min_uj > 0, value_rounded(figure->min_uj, UNIT_UJ));
	struct value uj = figure->has_gaps ? least : value_rounded(figure->uj, UNIT_UJ);
	struct value error = value_rounded(energy_figure_error_uj(figure), UNIT_UJ);
	double watts = figure->lacks_domain ? NAN : (double)NS_PER_US * figure->uj / figure->ns;

	document_member(document, "energy_uj", uj);
	document_member(document, "error_uj", error);
	document_member(document, "has_gaps", value_truth(figure->has_gaps));

	/* JSON is of the recorded calls, but people take a region's row to be of all its calls. */
	least.is_lower_bound = true;
	document_cell(document, "ns", "time", value_rounded(figure->ns, UNIT_NS));
	document_cell(document, NULL, heading, figure->has_gaps || lacks_calls ? least : uj);
	document_cell(document, NULL, "max error", value_if(!lacks_calls, error));
	document_cell(document, "power_w", "power", value_real(watts, UNIT_WATTS));

	if (figure->has_gaps || lacks_calls)
		document_footnote(document, "No error is given where %s.",
				  figure->has_gaps ? "the samples lack some of a region's time" :
						     "some calls were not recorded");
}

/* Returns a mask of the scopes in which the region has a figure. */
static unsigned int write_region(const struct report *report, struct document *document,
				 size_t index)
{
	const struct summary *summary = report->summary;
	const struct region_energy *energy = &summary->region_energy;
	unsigned int scopes = 0;

	for (size_t scope = 0; scope < NR_ENERGY_SCOPES; scope++) {
		const struct energy_figure *figure = region_energy_figure(energy, index, scope);

		if (!figure)
			continue;
		begin_region_row(report, document, index, "From samples");
		document_cell(document, NULL, "of", value_text(scope_names[scope].label));
		document_enter(document, "sampled_energy");
		document_enter(document, scope_names[scope].key);
		write_figure(summary, document, &summary->regions.items[index], figure);
		document_leave(document);
		document_leave(document);
		scopes |= 1U << scope;
	}
	return scopes;
}

static void explain_figures(const struct summary *summary, struct document *document,
			    unsigned int scopes)
{
	const struct region_energy *energy = &summary->region_energy;

	document_footnote(
		document,
		"This is the whole machine's energy while any call was running, estimated from samples that are %s apart.",
		format_time((double)energy->interval_ns).text);
	array_for_each(rank, &summary->run.ranks) {
		if (!strcmp(rank->host, summary->run.ranks.items->host))
			continue;
		document_footnote(
			document,
			"Time and energy are summed over the nodes; power is their mean.");
		break;
	}
	if (scopes & 1U << SCOPE_NODE && summary->node.total == NODE_TOTAL_SUM)
		document_footnote(document,
				  "The node's energy is the sum of the parts that have a meter.");
	for (size_t scope = 0; scope < NR_ENERGY_SCOPES; scope++)
		if (scopes & 1U << scope && energy->scopes[scope].is_from_power)
			document_footnote(
				document,
				"The figures for %s come from readings of power, and their error does not cover changes between those readings.",
				scope_names[scope].in_sentence);
}

/* Returns the region with the most time of those that are shown and are too short for @scope. */
static const struct region_summary *find_short_region(const struct report *report,
						      enum energy_scope scope)
{
	const struct summary *summary = report->summary;
	double needed_ns = region_energy_needed_ns(&summary->region_energy, scope);
	const struct region_summary *found = NULL;

	array_for_each(index, &report->regions) {
		const struct region_summary *region = &summary->regions.items[*index];

		/* The module has already given these their energy. */
		if (scope == SCOPE_RAPL && region->details.energy.calls)
			continue;
		if (region_recorded(region) && region_energy_call_ns(region) < needed_ns &&
		    (!found || region->sum_ns > found->sum_ns))
			found = region;
	}
	return found;
}

static void explain_short_calls(const struct region_energy *energy, struct document *document,
				enum energy_scope scope, const struct region_summary *region)
{
	double period_ns = region_energy_call_ns(region) / REGION_ENERGY_MIN_PERIODS;
	double lag_ns = (double)energy->scopes[scope].lag_ns;
	char advice[64] = "mark a longer region", subject[32] = "";

	/* Half of the longest interval that would do leaves room for the next run to be faster. */
	if (period_ns >= lag_ns)
		snprintf(advice, sizeof(advice), "perfvar run -i %.0f",
			 floor(period_ns / 2 / NS_PER_MS));
	/* A scope is named only if its own source is what limits it. */
	if (scope != SCOPE_RAPL && lag_ns > fmin(period_ns, (double)energy->interval_ns))
		snprintf(subject, sizeof(subject), " of %s", scope_names[scope].in_sentence);
	document_footnote(
		document,
		"The samples give no energy%s for calls under %s, such as those of %s; fix: %s",
		subject, format_time(region_energy_needed_ns(energy, scope)).text, region->label,
		advice);
}

/* A region that is too short for one scope after another is named only once. */
static void explain_short_regions(const struct report *report, struct document *document)
{
	const struct region_energy *energy = &report->summary->region_energy;
	const struct region_summary *named = NULL;

	for (size_t scope = 0; scope < NR_ENERGY_SCOPES; scope++) {
		const struct region_summary *region = energy->scopes[scope].is_present ?
							      find_short_region(report, scope) :
							      NULL;

		if (!region || region == named)
			continue;
		explain_short_calls(energy, document, scope, region);
		named = region;
	}
}

void write_region_energy(const struct report *report, struct document *document)
{
	const struct summary *summary = report->summary;
	const struct region_energy *energy = &summary->region_energy;
	bool was_refused = run_has_setting(&summary->run, "region_energy") &&
			   !summary->min_energy_ns;
	unsigned int scopes = 0;

	write_scopes(energy, document);
	array_for_each(index, &report->regions) {
		document_enter_item(document, "regions", *index);
		document_json(document, "sampled_energy", NULL);
		document_leave(document);
	}

	document_table(document, "Energy of the regions, from the samples");
	array_for_each(index, &report->regions)
		scopes |= write_region(report, document, *index);
	if (scopes)
		explain_figures(summary, document, scopes);

	/* Most programs have only short calls, and most of their reports are not about energy. */
	if (scopes || was_refused || report->settings->lists_all)
		explain_short_regions(report, document);
	document_end_table(document);
}
