// SPDX-License-Identifier: GPL-2.0-or-later
/* The report as a page. */

#include <stdlib.h>
#include <sys/param.h>

#include "base/json.h"
#include "cli.h"
#include "report/figures/figures.h"
#include "report/sections/findings.h"
#include "report/sections/report.h"
#include "report/sections/report_table.h"

#define MAX_TABLE_ROWS 100
#define MAX_DRAWN_REGIONS 6

static void add_facts(struct html *html, const struct run *run)
{
	const json_t *sources = json_object_get(run->manifest, "sources");
	char ranks[32] = "", energy[64] = "";

	if (run->tacvar_ranks) {
		html_element(html, "p class=aside", "TacVar's data; ranks: %zu; timer: %s",
			     run->tacvar_ranks, run->timer ?: "unknown");
		return;
	}
	if (run->writers.count > 1)
		snprintf(ranks, sizeof(ranks), " on %zu ranks", run->writers.count);
	if (run->energy_total.known)
		snprintf(energy, sizeof(energy), " and %s%s",
			 run->energy_total.has_gaps ? "at least " : "",
			 format_si((double)run->energy_total.uj / PPM, "J").text);
	html_element(html, "p class=aside",
		     "%s%s%s · %s, %s, Linux %s · counters: %s, noise: %s, energy: %s",
		     format_time((double)run->elapsed_ns).text, energy, ranks,
		     json_get_text(run->manifest, "host", "?"),
		     json_get_text(json_object_get(run->manifest, "cpu"), "model", "?"),
		     json_get_text(run->manifest, "kernel", "?"),
		     json_get_text(sources, "counters", "none"),
		     json_get_text(sources, "noise", "none"),
		     json_get_text(sources, "energy", "none"));
	if (run->simulated)
		html_element(html, "p class=warning",
			     "Simulated hardware: no figure here describes a real machine.");
	if (run->exit_status > 0)
		html_element(html, "p class=warning", "The command failed, with exit status %d.",
			     run->exit_status);
	if (notes_count(run->damage))
		html_element(html, "p class=warning",
			     "The recording is incomplete; see the end of this page.");
}

static void add_summary(struct html *html, const char *summary, const char *name)
{
	int before = (int)strcspn(summary, "`");

	html_element(html, "span", "%.*s", before, summary);
	html_element(html, "code", "%s", name);
	html_element(html, "span", "%s", summary + before + strlen(name) + 2);
}

static void add_findings(struct html *html, const struct run *run,
			 const struct diagnosis *diagnosis)
{
	html_element(html, "h2", "Findings");
	array_for_each(finding, &diagnosis->findings) {
		struct wording wording = finding_words(run, finding);

		fputs("<div class=finding><p>", html->out);
		if (finding_has_region(finding))
			add_summary(html, wording.summary,
				    run->regions.items[finding->region].name);
		else
			html_element(html, "span", "%s", wording.summary);
		fputs("</p>\n", html->out);
		html_element(html, "p", "%s", wording.evidence);
		html_element(html, "p", "Try: %s.", wording.advice);
		fputs("</div>\n", html->out);
	}
	if (!diagnosis->findings.count)
		html_element(html, "p", FINDINGS_NONE);
	if (findings_blind_spot(run))
		html_element(html, "p class=aside", "%s", findings_blind_spot(run));
}

static void add_causes(struct html *html, const struct explanation *explanation)
{
	char text[256] = "", *end = text;
	uint32_t left = explanation->known;

	for (int shown = 0; left && shown < 3; shown++) {
		int most = __builtin_ctz(left);

		for (int cause = most; cause < NR_CAUSES; cause++)
			if (left & 1U << cause &&
			    explanation->parts_ns[cause] > explanation->parts_ns[most])
				most = cause;
		left &= ~(1U << most);
		if (explanation->parts_ns[most] > explanation->excess_ns / 100)
			end += sprintf(end, "%s%.0f%% %s", shown ? ", " : "",
				       100 * explanation->parts_ns[most] / explanation->excess_ns,
				       cause_words(most));
	}
	html_element(html, "td", "%s",
		     explanation->known ? format_time(explanation->excess_ns).text : "-");
	html_element(html, "td", "%s", text);
}

static void add_table(struct html *html, const struct selection *shown,
		      const struct diagnosis *diagnosis)
{
	html_element(html, "h2", "Regions");
	html_table(html, "Region", "calls", "sum", "median", "p99", "max", "above the median",
		   "of which", NULL);
	for (size_t i = 0; i < shown->count; i++) {
		const struct run_region *region = region_at(shown, i);
		const double times_ns[] = { (double)region->sum_ns, region->distribution.median,
					    region->distribution.p99, (double)region->max_ns };

		fputs("<tr>", html->out);
		html_element(html, "td", "%s", region->name);
		html_element(html, "td", "%s", format_count((double)run_region_calls(region)).text);
		for (size_t column = 0; column < ARRAY_SIZE(times_ns); column++)
			html_element(html, "td", "%s",
				     region->lengths_ns.count ? format_time(times_ns[column]).text :
								"-");
		add_causes(html, &diagnosis->regions[shown->order[i].index]);
	}
	fputs("</table>\n", html->out);
	if (shown->count < shown->run->regions.count)
		html_element(html, "p class=aside", "perfvar report --all lists %zu smaller ones.",
			     shown->run->regions.count - shown->count);
}

/* Those with findings come first, and then the largest. */
static void add_region_figures(struct html *html, const struct run *run,
			       const struct diagnosis *diagnosis)
{
	size_t drawn[MAX_DRAWN_REGIONS], count = 0, nr_findings = diagnosis->findings.count;
	struct ranked *largest = report_rank(run, run->regions.count, 0, report_weigh_region);

	for (size_t i = 0; i < nr_findings + run->regions.count && count < MAX_DRAWN_REGIONS; i++) {
		size_t index = i < nr_findings ? diagnosis->findings.items[i].region :
						 largest[i - nr_findings].index;
		const struct run_region *region = &run->regions.items[index];
		bool is_wanted = region->lengths_ns.count > 1 &&
				 (i >= nr_findings ||
				  finding_has_region(&diagnosis->findings.items[i]));

		for (size_t j = 0; j < count; j++)
			is_wanted &= drawn[j] != index;
		if (!is_wanted)
			continue;
		drawn[count++] = index;
		cli_progress("drawing region %zu", count);
		html_element(html, "h2", "%s", region->name);
		figures_of_calls(html, run, index, &diagnosis->regions[index], count);
		figures_of_distribution(html, region, count);
	}
	cli_progress(NULL);
	free(largest);
}

int report_write_html(struct run *run, const struct diagnosis *diagnosis, const char *path,
		      const char *figures, struct error *error)
{
	struct selection shown = { run, NULL, MIN(run->regions.count, MAX_TABLE_ROWS) };
	struct html html;
	char title[200];
	int err = html_open(&html, path, figures,
			    run->tacvar_ranks ?
				    run->path :
				    report_command(title, sizeof(title),
						   json_object_get(run->manifest, "command")),
			    error);

	if (err)
		return err;
	add_facts(&html, run);
	if (run->regions.count || diagnosis->findings.count)
		add_findings(&html, run, diagnosis);
	if (run->regions.count) {
		shown.order = report_rank(run, run->regions.count, shown.count,
					  report_weigh_region);
		add_table(&html, &shown, diagnosis);
		add_region_figures(&html, run, diagnosis);
		free(shown.order);
	}
	figure_of_readings(&html, run);
	html_notes(&html, "Not measured", run->missing);
	return html_close(&html, error);
}
