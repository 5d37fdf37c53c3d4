// SPDX-License-Identifier: GPL-2.0-or-later
/* A region's histogram, inverse CDF and tail. */

#include <math.h>
#include <stdlib.h>

#include "cli.h"
#include "report/figures/figures.h"

#define BINS 60
#define POINTS 200
#define BULK 0.99

struct drawing {
	struct html *html;
	size_t number;
	const char *title;
	struct sample sorted;
	/* Null if there is too little noise to filter with. */
	struct filter_result *filtered;
	struct plot_unit unit;
};

static void draw(const struct drawing *drawing, struct plot *plot, const char *kind,
		 const char *description)
{
	plot->width = 480;
	plot->height = 340;
	plot->has_key_inside = true;
	figure_of_region(drawing->html, plot, drawing->title, drawing->number, kind, description);
}

static double share_below(const struct sample *sorted, double ns)
{
	size_t low = 0, high = sorted->values.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (sorted->values.items[middle] < ns)
			low = middle + 1;
		else
			high = middle;
	}
	return (double)low / (double)sorted->values.count;
}

static void add_bins(const struct drawing *drawing, struct plot_series *series,
		     const struct curve *curve, double from_ns, double width_ns, int count)
{
	double below = curve ? curve_share_below(curve, from_ns) :
			       share_below(&drawing->sorted, from_ns);

	for (int i = 0; i < count; i++) {
		double end_ns = from_ns + (i + 1) * width_ns;
		double next = curve ? curve_share_below(curve, end_ns) :
				      share_below(&drawing->sorted, end_ns);

		plot_add_point(series, (end_ns - width_ns) / drawing->unit.ns,
			       100 * (next - below));
		plot_add_point(series, end_ns / drawing->unit.ns, 100 * (next - below));
		below = next;
	}
}

static void draw_histogram(const struct drawing *drawing)
{
	const struct sample *sorted = &drawing->sorted;
	const struct curve *estimate = drawing->filtered ? &drawing->filtered->estimate : NULL;
	double p90_ns = sample_quantile(sorted, 0.9), from_ns = sample_quantile(sorted, 0.001),
	       to_ns, width_ns;
	struct plot plot = { 0 };
	struct plot_panel *panel = plot_add_panel(&plot, "calls (%%)");
	char label[32], description[96];
	int count;

	to_ns = fmin(sample_quantile(sorted, BULK), p90_ns + 3 * (p90_ns - from_ns));
	from_ns = floor(fmin(from_ns, estimate ? curve_quantile(estimate, 0.001) : NAN)) - 0.5;
	/* Whole nanoseconds, or some bins would hold more values than others. */
	width_ns = ceil((to_ns - from_ns) / fmin(BINS, 2 + sqrt((double)sorted->values.count)));
	count = (int)((to_ns - from_ns) / width_ns) + 3;
	from_ns -= width_ns;

	add_bins(drawing, plot_add_series(panel, estimate ? "raw" : "", PLOT_AREA, plot_color(0)),
		 NULL, from_ns, width_ns, count);
	if (estimate)
		add_bins(drawing, plot_add_series(panel, "filtered", PLOT_LINE, plot_color(1)),
			 estimate, from_ns, width_ns, count);
	snprintf(label, sizeof(label), "time of a call (%s)", drawing->unit.name);
	plot.x_label = label;
	snprintf(description, sizeof(description), "Histogram of the fastest %.3g%%.",
		 100 * share_below(sorted, from_ns + count * width_ns));
	draw(drawing, &plot, "histogram", description);
}

static void draw_quantiles(const struct drawing *drawing)
{
	struct plot plot = { .x_label = "percentile", .x_max = 100 };
	struct plot_panel *panel = plot_add_panel(&plot, "time of a call (%s)", drawing->unit.name);

	for (int i = 0; i <= !!drawing->filtered; i++) {
		struct plot_series *series = plot_add_series(panel,
							     i		       ? "filtered" :
							     drawing->filtered ? "raw" :
										 "",
							     PLOT_LINE, plot_color(i));

		for (int point = 1; point <= POINTS; point++) {
			double p = BULK * point / POINTS;

			plot_add_point(series, 100 * p,
				       (i ? curve_quantile(&drawing->filtered->estimate, p) :
					    sample_quantile(&drawing->sorted, p)) /
					       drawing->unit.ns);
		}
	}
	draw(drawing, &plot, "quantiles", "Inverse CDF, up to 99%.");
}

static void draw_tail(const struct drawing *drawing)
{
	struct plot plot = { .x_label = "one call in N is as slow", .is_logarithmic = true };
	struct plot_panel *panel = plot_add_panel(&plot, "time of a call (%s)", drawing->unit.name);
	struct plot_series *series = plot_add_series(panel, "", PLOT_LINE, plot_color(0));
	size_t count = drawing->sorted.values.count;

	panel->is_logarithmic = true;
	for (size_t rank = 1; rank <= count; rank += 1 + rank / 12)
		plot_add_point(series, (double)count / (double)rank,
			       drawing->sorted.values.items[count - rank] / drawing->unit.ns);
	draw(drawing, &plot, "tail", "The tail, up to the slowest call.");
}

void figures_of_distribution(struct html *html, const struct run_region *region, size_t number)
{
	struct drawing drawing = { .html = html,
				   .number = number,
				   .title = region->name,
				   .unit = plot_time_unit(region->distribution.median) };

	if (sample_add_all(&drawing.sorted, region->lengths_ns.items, region->lengths_ns.count) ||
	    sample_sort(&drawing.sorted))
		cli_need(NULL);
	if (region->verdict.is_filtered)
		drawing.filtered = cli_need(filter_run(&drawing.sorted, &region->timer_noise));

	fputs("<div class=row>\n", html->out);
	draw_histogram(&drawing);
	draw_quantiles(&drawing);
	draw_tail(&drawing);
	fputs("</div>\n", html->out);
	free(drawing.filtered);
	free(drawing.sorted.values.items);
}
