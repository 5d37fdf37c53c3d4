// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes the filter's estimate as a histogram, how well it fits, and its quantiles. */

#include <math.h>
#include <stdlib.h>

#include "analysis/filter/histogram.h"
#include "base/staged.h"
#include "base/text.h"
#include "report/filter_output.h"

#define TIME_DECIMALS 3
#define SHARE_DECIMALS 12

/* A number has no exponent and no zeros at its end, so every reader takes a whole one as such. */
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

static void write_number_file(struct staged_files *files, const char *name, double value)
{
	FILE *out = staged_open(files, "%s", name);

	if (out)
		fprintf(out, "%.*f\n", SHARE_DECIMALS, value);
}

static int write_files(const char *folder, const struct filter_result *result,
		       const struct histogram *histogram, struct filter_distance distance,
		       struct error *error)
{
	struct staged_files files = { .folder = folder };
	FILE *out = staged_open(&files, "tr_hist.csv");
	double sum = out ? write_histogram(out, histogram) : 0;

	out = staged_open(&files, "sim_cdf.csv");
	if (out)
		write_explained(out, result);
	write_number_file(&files, "wd.out", distance.ns);
	write_number_file(&files, "er.out", distance.relative);
	write_number_file(&files, "ep.out", fabs(sum - 1));
	return staged_finish(&files, 0, error);
}

int filter_write_files(const struct filter_file_settings *settings,
		       const struct filter_result *result, struct filter_distance distance,
		       struct error *error)
{
	const struct curve *estimate = &result->estimate;
	struct histogram histogram = { 0 };
	int err = histogram_cut(&histogram, estimate, settings->width, settings->least);

	if (err == -E2BIG)
		error_set(
			error, err,
			"-w %g is too small a width: the times span %s, and the limit is %d bins; raise it, merge bins with -l, or cut outliers with -x",
			settings->width,
			format_time(curve_quantile(estimate, 1) - curve_quantile(estimate, 0)).text,
			HISTOGRAM_MAX_BINS);
	else if (err)
		error_no_memory(error);
	else
		err = write_files(settings->folder, result, &histogram, distance, error);
	free(histogram.edges.items);
	return err;
}

void filter_write_result(struct document *document, const struct filter_result *result,
			 const struct filter_inputs *inputs, struct filter_distance distance)
{
	size_t nr_measured = inputs->measured.values.count, nr_noise = inputs->noise.values.count;

	document_member(document, "measurements", value_whole(nr_measured, UNIT_PLAIN));
	document_member(document, "noise_samples", value_whole(nr_noise, UNIT_PLAIN));
	document_json(document, "quantiles", filter_quantiles_to_json(result->quantiles));
	document_member(document, "distance_ns", value_real(distance.ns, UNIT_NS));
	document_member(document, "relative_distance", value_real(distance.relative, UNIT_SHARE));
	document_member(document, "noise_explains", value_truth(result->noise_explains));
	document_member(document, "enough_samples",
			value_truth(nr_measured >= FILTER_ENOUGH_SAMPLES &&
				    nr_noise >= FILTER_ENOUGH_SAMPLES));

	document_table(document, "Quantiles");
	for (size_t i = 0; i < FILTER_NR_QUANTILES; i++) {
		const struct filter_quantile *row = &result->quantiles[i];

		document_row(document, NULL, 0);
		document_text_cell(document, "Quantile", "%g%%", 100 * row->p);
		document_text_cell(document, "measured ns", "%.1f", row->measured);
		document_text_cell(document, "filtered ns", "%.1f", row->estimate);
		document_text_cell(document, "95% from", "%.1f", row->low);
		document_text_cell(document, "to", "%.1f", row->high);
	}
	document_end_table(document);
	document_gap(document);
	document_paragraph(
		document, PARAGRAPH_PLAIN,
		"The filter used %zu measurements and %zu noise samples. With the noise added back, its result differs from the measurements by %s (%.2g%%).",
		nr_measured, nr_noise, format_time(distance.ns).text, 100 * distance.relative);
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
