// SPDX-License-Identifier: GPL-2.0-or-later

#include <math.h>
#include <stdio.h>

#include "base/staged.h"
#include "base/text.h"
#include "cli.h"
#include "report/render/text_table.h"
#include "report/sections/filter_output.h"

#define TIME_DECIMALS 3
#define SHARE_DECIMALS 12

/* Without an exponent or zeros at the end, so a whole number is one for every reader. */
static void put_number(FILE *file, double value, int decimals, const char *after)
{
	char text[TEXT_DECIMAL_SIZE];

	fputs(text_put_decimal(text, value, decimals), file);
	fputs(after, file);
}

/* Returns the sum of the probabilities, as they are written. */
static double write_histogram(FILE *file, const struct histogram *histogram)
{
	const struct knot *last = &histogram->edges.items[histogram->edges.count - 1];
	double scale = pow(10, SHARE_DECIMALS), sum = 0;

	array_for_each(edge, &histogram->edges) {
		double share = edge < last ? round(scale * (edge[1].p - edge->p)) / scale : 0;

		put_number(file, edge->x, TIME_DECIMALS, ", ");
		put_number(file, share, SHARE_DECIMALS, "\n");
		sum += share;
	}
	return sum;
}

static void write_explained(FILE *file, const struct filter_result *result)
{
	for (int i = 0; i <= FILTER_TILES; i++) {
		double measured = curve_quantile(&result->measured, (double)i / FILTER_TILES);
		double explained = curve_quantile(&result->explained, (double)i / FILTER_TILES);

		put_number(file, i, 0, ", ");
		put_number(file, explained, TIME_DECIMALS, ", ");
		put_number(file, explained - measured, TIME_DECIMALS, ", ");
		put_number(file, measured != 0 ? (explained - measured) / measured : 0,
			   SHARE_DECIMALS, "\n");
	}
}

static void write_figure(struct staged_files *files, const char *name, double value)
{
	FILE *out = staged_open(files, "%s", name);

	if (out)
		fprintf(out, "%.*f\n", SHARE_DECIMALS, value);
}

int filter_write_files(const char *folder, const struct filter_result *result,
		       const struct histogram *histogram, struct filter_distance distance,
		       struct error *error)
{
	struct staged_files files = { .folder = folder };
	FILE *out = staged_open(&files, "tr_hist.csv");
	double sum = out ? write_histogram(out, histogram) : 0;

	out = staged_open(&files, "sim_cdf.csv");
	if (out)
		write_explained(out, result);
	write_figure(&files, "wd.out", distance.ns);
	write_figure(&files, "er.out", distance.relative);
	write_figure(&files, "ep.out", fabs(sum - 1));
	return staged_finish(&files, 0, error);
}

void filter_print_quantiles(const struct filter_quantile *quantiles)
{
	struct text_table grid = { 0 };

	text_table_headings(&grid, "Quantile", "measured ns", "filtered ns", "95% from", "to",
			    NULL);
	for (const struct filter_quantile *row = quantiles; row < quantiles + FILTER_NR_QUANTILES;
	     row++) {
		text_table_cell(&grid, "%g%%", 100 * row->p);
		text_table_cell(&grid, "%.1f", row->measured);
		text_table_cell(&grid, "%.1f", row->estimate);
		text_table_cell(&grid, "%.1f", row->low);
		text_table_cell(&grid, "%.1f", row->high);
		text_table_end_row(&grid);
	}
	text_table_print(&grid, stdout);
}

json_t *filter_quantiles_to_json(const struct filter_quantile *quantiles)
{
	json_t *list = json_array();

	for (const struct filter_quantile *row = quantiles; row < quantiles + FILTER_NR_QUANTILES;
	     row++)
		json_array_append_new(list, json_pack("{s:f, s:f, s:f, s:f, s:f}", "p", row->p,
						      "measured_ns", row->measured, "filtered_ns",
						      row->estimate, "low_ns", row->low, "high_ns",
						      row->high));
	return list;
}

const char *filter_verdict_text(enum verdict_kind kind)
{
	static const char *const texts[] = { "unknown", "trusted", "usable only filtered",
					     "too short" };

	return texts[kind];
}

void filter_tell_of_title(const struct sample *sample, const char *path)
{
	if (sample->title_line)
		cli_message("%s: the text up to line %lu is taken as a title", path,
			    sample->title_line);
}
