// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Lays out a campaign's verdicts as text, as JSON and as REPORT.md, and writes the summary's files.
 */

#include <math.h>

#include "campaign/summary.h"
#include "report/render/plot.h"

static bool is_complete(const struct campaign_summary *summary)
{
	return !summary->counts[CELL_FAIL] && !summary->counts[CELL_MISSING];
}

static bool has_interval(const struct group_verdict *verdict)
{
	return !isnan(verdict->most_spread);
}

static void print_agreement(FILE *out, const struct group_verdict *verdict)
{
	fprintf(out, "%s, with the medians of %zu timers %.1f%% apart",
		verdict->agreement ?: "neither stable nor sensitive", verdict->nr_timers,
		100 * verdict->spread);
	if (has_interval(verdict))
		fprintf(out, " (from %.1f%% to %.1f%%, by %zu runs of each); ",
			100 * verdict->least_spread, 100 * verdict->most_spread, verdict->nr_runs);
	else
		fputs(" (one run of each cannot tell that from the machine's noise, "
		      "and so is inconclusive: set \"repeats\" to 5 or more); ",
		      out);
}

void campaign_summary_print(FILE *out, const struct campaign_summary *summary)
{
	array_for_each(group, &summary->groups) {
		const struct group_verdict *verdict = &group->verdict;

		fprintf(out, "- %s: ", group->name);
		if (verdict->nr_timers > 1)
			print_agreement(out, verdict);
		fprintf(out, "%scv %.2f\n", verdict->is_heavy_tailed ? "heavy-tailed, " : "",
			verdict->variation);
	}
	if (!summary->groups.count)
		fputs("No cell has steps.\n", out);
}

static json_t *group_to_json(const struct summary_group *group)
{
	const struct group_verdict *verdict = &group->verdict;
	json_t *interval = NULL;

	if (has_interval(verdict))
		interval = json_pack("[f, f]", verdict->least_spread, verdict->most_spread);
	return json_pack("{s:s, s:o, s:o, s:I, s:f, s:f, s:s?, s:b, s:I, s:o?}", "name",
			 group->name, "kernel", json_text(group->first->kernel), "profile",
			 json_text(group->first->profile), "timers", (json_int_t)verdict->nr_timers,
			 "spread", verdict->spread, "cv", verdict->variation, "agreement",
			 verdict->agreement, "heavy_tailed", verdict->is_heavy_tailed, "runs",
			 (json_int_t)verdict->nr_runs, "spread_interval", interval);
}

json_t *campaign_summary_to_json(const struct campaign_summary *summary)
{
	json_t *verdicts = json_array();

	array_for_each(group, &summary->groups)
		json_array_append_new(verdicts, group_to_json(group));
	return json_pack("{s:b, s:I, s:I, s:o}", "complete", is_complete(summary), "n_cells",
			 (json_int_t)summary->results.cells.count, "n_pass",
			 (json_int_t)summary->counts[CELL_PASS], "verdicts", verdicts);
}

/*
 * Prints @text as Markdown's code, in which only a backtick would have a meaning. Backticks and
 * control characters become apostrophes.
 */
static void print_as_code(FILE *out, const char *text)
{
	fputc('`', out);
	for (; *text; text++)
		fputc(*text == '`' || (unsigned char)*text < ' ' ? '\'' : *text, out);
	fputc('`', out);
}

static void print_outcomes(FILE *out, const struct campaign_summary *summary)
{
	const size_t *counts = summary->counts;

	fprintf(out,
		"**%s**: %zu cells passed, %zu were skipped, %zu failed and %zu have not run.\n",
		is_complete(summary) ? "COMPLETE" : "PARTIAL", counts[CELL_PASS], counts[CELL_SKIP],
		counts[CELL_FAIL], counts[CELL_MISSING]);
	if (*summary->results.digest)
		fprintf(out, "[campaign.json](campaign.json) has the digest `%s`.\n",
			summary->results.digest);
	fputs("The tables are in [summary](summary).\n\n", out);

	array_for_each(result, &summary->results.cells) {
		char line[sizeof(result->why.text)];

		if (result->outcome == CELL_PASS)
			continue;
		snprintf(line, sizeof(line), "%s %s_%s/%s %.800s",
			 cell_outcome_names[result->outcome], result->timer, result->profile,
			 result->kernel, result->why.text);
		fputs("- ", out);
		print_as_code(out, line);
		fputc('\n', out);
	}
}

static void print_figure(FILE *out, const char *kind, const struct summary_group *group)
{
	fprintf(out,
		"\n![%1$s](%2$s/%1$s_%3$s.png)\n"
		"[PDF](%2$s/%1$s_%3$s.pdf), [EPS](%2$s/%1$s_%3$s.eps)\n",
		kind, SUMMARY_FIGURES, group->name);
}

static void print_report(FILE *out, const struct campaign_summary *summary)
{
	const char *font = summary->settings->font;

	fputs("# Timer comparison\n\n", out);
	print_outcomes(out, summary);
	fputs("\n## Verdicts\n\n", out);
	campaign_summary_print(out, summary);

	fputs("\n## Figures\n\nThe font is ", out);
	print_as_code(out, font);
	fputs(plot_has_font(font) ? ".\n" : ", or rather a substitute, since it was not found.\n",
	      out);
	array_for_each(group, &summary->groups) {
		fprintf(out, "\n### %s\n", group->name);
		print_figure(out, "hist", group);
		print_figure(out, "icdf", group);
	}
}

static void write_json(struct staged_files *files, const char *name, const json_t *json)
{
	FILE *out = staged_open(files, "summary/%s.json", name);

	if (out) {
		json_dumpf(json, out, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
		fputc('\n', out);
	}
}

int campaign_summary_write(const struct campaign_summary *summary, struct error *error)
{
	struct staged_files files = { .folder = summary->settings->folder };
	json_t *verdicts = campaign_summary_to_json(summary);
	FILE *out;

	if (!verdicts)
		return error_no_memory(error);

	campaign_write_tables(&files, &summary->results);
	write_json(&files, "step_histograms", summary->histograms);
	write_json(&files, "step_icdf", summary->quantiles);
	write_json(&files, "step_dist_analysis", verdicts);
	json_decref(verdicts);
	out = staged_open(&files, "REPORT.md");
	if (out)
		print_report(out, summary);
	return staged_finish(&files, 0, error);
}
