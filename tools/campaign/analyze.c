// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar campaign analyze: the figures, the verdicts and REPORT.md. */

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "campaign.h"
#include "campaign/group_verdict.h"
#include "campaign/histograms.h"
#include "cli.h"
#include "report/render/plot.h"

#define DEFAULT_FONT "Times New Roman"
#define PERCENTILES 99
#define GROUP_SIZE (2 * CAMPAIGN_NAME_SIZE + 8)

static const char help[] =
	"usage: perfvar campaign analyze DIR [--allow-partial] [--font NAME] [--json]\n\n"
	"Writes DIR/summary and DIR/REPORT.md, and prints the verdicts. DIR may also be one of\n"
	"TacVar's result trees.\n\n"
	"      --allow-partial  go on although some cells have failed or not run\n"
	"      --font NAME      for the figures (default: " DEFAULT_FONT ")\n"
	"      --json           print the verdicts as JSON\n\n"
	"Example: perfvar campaign analyze timers --font 'DejaVu Sans'\n";

struct analysis {
	const char *folder, *font;
	bool allows_partial, as_json;
	char figures[PATH_MAX];
	struct results results;
	size_t counts[CELL_NR_OUTCOMES];
	/* By the group's name. */
	json_t *histograms, *quantiles;
	json_t *verdicts;
};

static struct plot_series *add_timer(struct plot_panel *panel, const struct result *result,
				     enum plot_style style)
{
	return plot_add_series(panel, result->timer, style, plot_color(panel->series.count));
}

static int draw_histogram(struct analysis *analysis, struct plot *plot, const char *group,
			  const struct histograms_bins *bins, const struct result *first,
			  const struct result *end, struct error *error)
{
	struct plot_panel *panel = plot_add_panel(plot, "share of the steps");
	json_t *edges = json_array(), *shares = json_object();

	for (size_t i = 0; i <= HISTOGRAMS_NR_BINS; i++)
		json_array_append_new(edges, json_real(bins->edges_ns[i]));
	for (const struct result *result = first; result < end; result++) {
		struct plot_series *series;
		json_t *line;

		if (!result->steps.values.count)
			continue;
		series = add_timer(panel, result, PLOT_STEPS);
		line = json_array();
		for (size_t i = 0; i < HISTOGRAMS_NR_BINS; i++) {
			double share = histograms_share_in_bin(&result->steps, bins, i);

			json_array_append_new(line, json_real(share));
			plot_add_point(series, bins->edges_ns[i] / NS_PER_US, share);
		}
		plot_add_point(series, bins->edges_ns[HISTOGRAMS_NR_BINS] / NS_PER_US, 0);
		json_object_set_new(shares, result->timer, line);
	}
	json_put(analysis->histograms, group,
		 json_pack("{s:o, s:o}", "edges_ns", edges, "shares", shares));

	plot->x_label = "time of a step (µs)";
	plot->is_logarithmic = bins->is_logarithmic;
	return plot_draw(plot, error);
}

static int draw_quantiles(struct analysis *analysis, struct plot *plot, const char *group,
			  const struct histograms_bins *bins, const struct result *first,
			  const struct result *end, struct error *error)
{
	struct plot_panel *panel = plot_add_panel(plot, "time of a step (µs)");
	json_t *shares = json_array(), *times = json_object();

	for (size_t i = 1; i <= PERCENTILES; i++)
		json_array_append_new(shares, json_real((double)i / 100));
	for (const struct result *result = first; result < end; result++) {
		struct plot_series *series;
		json_t *line;

		if (!result->steps.values.count)
			continue;
		series = add_timer(panel, result, PLOT_LINE);
		line = json_array();
		for (size_t i = 1; i <= PERCENTILES; i++) {
			double ns = sample_quantile(&result->steps, (double)i / 100);

			json_array_append_new(line, json_real(ns));
			plot_add_point(series, (double)i / 100, ns / NS_PER_US);
		}
		json_object_set_new(times, result->timer, line);
	}
	json_put(analysis->quantiles, group,
		 json_pack("{s:o, s:o}", "shares", shares, "ns", times));

	plot->x_label = "share of the steps";
	plot->is_logarithmic = false;
	panel->is_logarithmic = bins->is_logarithmic;
	return plot_draw(plot, error);
}

/* A name from TacVar's tree can be anything, and this one goes into paths and Markdown. */
static void name_group(char group[GROUP_SIZE], const struct result *result)
{
	snprintf(group, GROUP_SIZE, "%s_%s", result->kernel, result->profile);
	for (char *c = group; *c; c++)
		*c = isalnum((unsigned char)*c) || *c == '_' ? *c : '-';
}

static int analyse_group(struct analysis *analysis, const struct result *first,
			 const struct result *end, struct error *error)
{
	char group[GROUP_SIZE], name[GROUP_SIZE + 8];
	struct plot plot = {
		.folder = analysis->figures,
		.name = name,
		.formats = "png pdf eps",
		.font = analysis->font,
		.title = group,
		.width = 900,
		.height = 540,
	};
	struct group_verdict verdict;
	struct histograms_bins bins;
	int err;

	if (!histograms_choose_bins(&bins, first, end))
		return 0;
	if (group_verdict_find(&verdict, first, end))
		return error_no_memory(error);

	name_group(group, first);
	json_array_append_new(
		analysis->verdicts,
		json_pack("{s:s, s:o, s:o, s:I, s:f, s:f, s:s?, s:b, s:I, s:o?}", "name", group,
			  "kernel", json_text(first->kernel), "profile", json_text(first->profile),
			  "timers", (json_int_t)verdict.nr_timers, "spread", verdict.spread, "cv",
			  verdict.variation, "agreement", verdict.agreement, "heavy_tailed",
			  verdict.is_heavy_tailed, "runs", (json_int_t)verdict.nr_runs,
			  "spread_interval",
			  isnan(verdict.most_spread) ?
				  NULL :
				  json_pack("[f, f]", verdict.least_spread, verdict.most_spread)));

	cli_progress("drawing %s", group);
	snprintf(name, sizeof(name), "hist_%s", group);
	err = draw_histogram(analysis, &plot, group, &bins, first, end, error);
	snprintf(name, sizeof(name), "icdf_%s", group);
	err = err ?: draw_quantiles(analysis, &plot, group, &bins, first, end, error);
	cli_progress(NULL);
	return err;
}

static void print_agreement(FILE *out, const json_t *verdict, json_int_t timers)
{
	const json_t *interval = json_object_get(verdict, "spread_interval");

	fprintf(out, "%s, with the medians of %lld timers %.1f%% apart",
		json_get_text(verdict, "agreement", "neither stable nor sensitive"), timers,
		100 * json_number_value(json_object_get(verdict, "spread")));
	if (json_is_array(interval))
		fprintf(out, " (from %.1f%% to %.1f%%, by %lld runs of each); ",
			100 * json_number_value(json_array_get(interval, 0)),
			100 * json_number_value(json_array_get(interval, 1)),
			json_integer_value(json_object_get(verdict, "runs")));
	else
		fputs(" (one run of each cannot tell that from the machine's noise, and so is inconclusive: set \"repeats\" to 5 or more); ",
		      out);
}

static void print_verdicts(FILE *out, const struct analysis *analysis)
{
	const json_t *verdict;
	size_t i;

	json_array_foreach(analysis->verdicts, i, verdict) {
		json_int_t timers = json_integer_value(json_object_get(verdict, "timers"));

		fprintf(out, "- %s: ", json_get_text(verdict, "name", ""));
		if (timers > 1)
			print_agreement(out, verdict, timers);
		fprintf(out, "%scv %.2f\n",
			json_is_true(json_object_get(verdict, "heavy_tailed")) ? "heavy-tailed, " :
										 "",
			json_number_value(json_object_get(verdict, "cv")));
	}
	if (!i)
		fputs("No cell has steps.\n", out);
}

/* As code, in which only a backtick would mean something. */
static void print_literally(FILE *out, const char *before, const char *text)
{
	fprintf(out, "%s`", before);
	for (; *text; text++)
		fputc(*text == '`' || (unsigned char)*text < ' ' ? '\'' : *text, out);
	fputc('`', out);
}

static void print_report(FILE *out, const struct analysis *analysis)
{
	const size_t *counts = analysis->counts;
	const json_t *verdict;
	size_t i;

	fprintf(out,
		"# Timer comparison\n\n**%s**: %zu cells passed, %zu were skipped, %zu failed and %zu have not run.\n",
		counts[CELL_FAIL] || counts[CELL_MISSING] ? "PARTIAL" : "COMPLETE",
		counts[CELL_PASS], counts[CELL_SKIP], counts[CELL_FAIL], counts[CELL_MISSING]);
	if (*analysis->results.digest)
		fprintf(out, "[campaign.json](campaign.json) has the digest `%s`.\n",
			analysis->results.digest);
	fputs("The tables are in [summary](summary).\n\n", out);
	array_for_each(result, &analysis->results.cells) {
		struct error line;

		if (result->outcome == CELL_PASS)
			continue;
		error_set(&line, 0, "%s %s_%s/%s %.800s", cell_outcome_names[result->outcome],
			  result->timer, result->profile, result->kernel, result->why.text);
		print_literally(out, "- ", line.text);
		fputc('\n', out);
	}

	fputs("\n## Verdicts\n\n", out);
	print_verdicts(out, analysis);
	print_literally(out, "\n## Figures\n\nThe font is ", analysis->font);
	fputs(plot_has_font(analysis->font) ? ".\n" :
					      ", or rather a substitute, since it was not found.\n",
	      out);
	json_array_foreach(analysis->verdicts, i, verdict) {
		const char *group = json_get_text(verdict, "name", "");

		fprintf(out, "\n### %s\n", group);
		for (const char *kind = "hist"; kind; kind = *kind == 'h' ? "icdf" : NULL)
			fprintf(out,
				"\n![%1$s](summary/figures/%1$s_%2$s.png)\n[PDF](summary/figures/%1$s_%2$s.pdf), [EPS](summary/figures/%1$s_%2$s.eps)\n",
				kind, group);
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

static int write_summary(struct analysis *analysis, struct error *error)
{
	struct staged_files files = { .folder = analysis->folder };
	json_t *summary = json_pack("{s:b, s:I, s:I, s:O}", "complete",
				    !analysis->counts[CELL_FAIL] && !analysis->counts[CELL_MISSING],
				    "n_cells", (json_int_t)analysis->results.cells.count, "n_pass",
				    (json_int_t)analysis->counts[CELL_PASS], "verdicts",
				    analysis->verdicts);
	FILE *out;

	campaign_write_tables(&files, &analysis->results);
	write_json(&files, "step_histograms", analysis->histograms);
	write_json(&files, "step_icdf", analysis->quantiles);
	write_json(&files, "step_dist_analysis", summary);
	out = staged_open(&files, "REPORT.md");
	if (out)
		print_report(out, analysis);

	if (analysis->as_json)
		cli_print_json(json_incref(summary));
	else
		print_verdicts(stdout, analysis);
	json_decref(summary);
	return staged_finish(&files, 0, error);
}

static int analyse(struct analysis *analysis, struct error *error)
{
	const struct results *results = &analysis->results;
	const struct result *first, *end = NULL;
	int err = results_load(&analysis->results, analysis->folder, error);

	if (err)
		return err;

	array_for_each(result, &results->cells) {
		analysis->counts[result->outcome]++;
		end = !end && result->outcome > CELL_SKIP ? result : end;
	}
	if (end && !analysis->allows_partial)
		return error_set(
			error, -EINVAL,
			"%zu cells have failed and %zu not run, such as %s_%s/%s; finish them, or use --allow-partial",
			analysis->counts[CELL_FAIL], analysis->counts[CELL_MISSING], end->timer,
			end->profile, end->kernel);

	snprintf(analysis->figures, sizeof(analysis->figures), "%s/summary/figures",
		 analysis->folder);
	file_make_folders(analysis->figures);
	for (first = results->cells.items;
	     !err && first < results->cells.items + results->cells.count; first = end) {
		end = results_end_of_group(results, first);
		err = analyse_group(analysis, first, end, error);
	}
	return err ?: write_summary(analysis, error);
}

int campaign_analyze_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "allow-partial", no_argument, NULL, 'p' },
		{ "font", required_argument, NULL, 'f' },
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct analysis analysis = { .font = DEFAULT_FONT,
				     .histograms = json_object(),
				     .quantiles = json_object(),
				     .verdicts = json_array() };
	struct error error;
	int option, err;

	while ((option = cli_next_option_old(argc, argv, ":h", options)) != -1) {
		if (option == 'h')
			cli_help_old(help);
		if (option == 'f')
			analysis.font = optarg;
		analysis.allows_partial |= option == 'p';
		analysis.as_json |= option == 'j';
	}
	analysis.folder = campaign_folder_argument(argc, argv);

	err = analyse(&analysis, &error);
	results_free(&analysis.results);
	json_decref(analysis.histograms);
	json_decref(analysis.quantiles);
	json_decref(analysis.verdicts);
	return campaign_exit_status(err, &error);
}
