// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Draws two figures of a group's steps, each with a line for every timer: a histogram, and the
 * quantiles, which TacVar calls the inverse CDF.
 */

#include "campaign/summary.h"
#include "report/render/plot.h"

#define PERCENTILES 99

static struct plot_series *add_timer(struct plot_panel *panel, const struct result *result,
				     enum plot_style style)
{
	return plot_add_series(panel, result->timer, style, plot_color(panel->series.count));
}

static int draw_histogram(struct campaign_summary *summary, const struct summary_group *group,
			  struct plot *plot, struct error *error)
{
	struct plot_panel *panel = plot_add_panel(plot, "share of the steps");
	const struct histograms_bins *bins = &group->bins;
	json_t *edges = json_array(), *shares = json_object();

	for (size_t i = 0; i <= HISTOGRAMS_NR_BINS; i++)
		json_array_append_new(edges, json_real(bins->edges_ns[i]));
	for (const struct result *result = group->first; result < group->end; result++) {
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
	json_put(summary->histograms, group->name,
		 json_pack("{s:o, s:o}", "edges_ns", edges, "shares", shares));

	plot->x_label = "time of a step (µs)";
	plot->is_logarithmic = bins->is_logarithmic;
	return plot_draw(plot, error);
}

static int draw_quantiles(struct campaign_summary *summary, const struct summary_group *group,
			  struct plot *plot, struct error *error)
{
	struct plot_panel *panel = plot_add_panel(plot, "time of a step (µs)");
	json_t *shares = json_array(), *times = json_object();

	for (size_t i = 1; i <= PERCENTILES; i++)
		json_array_append_new(shares, json_real((double)i / 100));
	for (const struct result *result = group->first; result < group->end; result++) {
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
	json_put(summary->quantiles, group->name,
		 json_pack("{s:o, s:o}", "shares", shares, "ns", times));

	plot->x_label = "share of the steps";
	plot->is_logarithmic = false;
	panel->is_logarithmic = group->bins.is_logarithmic;
	return plot_draw(plot, error);
}

int campaign_draw_figures(struct campaign_summary *summary, const struct summary_group *group,
			  struct error *error)
{
	char folder[PATH_MAX], name[sizeof("hist_") + SUMMARY_NAME_SIZE];
	struct plot plot = {
		.folder = folder,
		.name = name,
		.formats = "png pdf eps",
		.font = summary->settings->font,
		.title = group->name,
		.width = 900,
		.height = 540,
	};
	int err;

	snprintf(folder, sizeof(folder), "%s/" SUMMARY_FIGURES, summary->settings->folder);
	snprintf(name, sizeof(name), "hist_%s", group->name);
	err = draw_histogram(summary, group, &plot, error);
	snprintf(name, sizeof(name), "icdf_%s", group->name);
	return err ?: draw_quantiles(summary, group, &plot, error);
}
