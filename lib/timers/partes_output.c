// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Lays out the results of ParTES. Scripts read the original's lines and files, so the text of a
 * comparison and its files keep the original's words and layout.
 */

#include <ctype.h>
#include <inttypes.h>

#include "base/json.h"
#include "base/staged.h"
#include "report/render/text_table.h"
#include "timers/partes_distance.h"
#include "timers/partes_output.h"
#include "timers/sample_file.h"

static const int percentiles[] = { 0, 50, 75, 90, 95, 99, 100 };

/* Picks a percentile from the quantiles, as the original does. */
static double percentile(const struct partes_series *series, int percent, uint64_t nr_quantiles)
{
	uint64_t index = percent * nr_quantiles / 100;

	return partes_quantile(&series->sorted, index < nr_quantiles ? index : nr_quantiles - 1,
			       nr_quantiles);
}

static void print_kernel(FILE *out, const char *place, struct cache_kernel_settings kernel)
{
	fprintf(out, "%s kernel: ", place);
	for (const char *letter = cache_kernel_name(kernel.kind); *letter; letter++)
		fputc(toupper(*letter), out);
	fprintf(out, ", size: %" PRIu64 " KiB, real size: %" PRIu64 " KiB\n", kernel.kib,
		cache_kernel_real_kib(kernel));
}

static void print_setup(FILE *out, const struct partes_series series[2],
			const struct partes_settings *settings, int nr_members)
{
	const struct partes_side *sides = settings->sides;

	fprintf(out, "Repeat %" PRIu64 " runtime measurements, target gauge time: %.0fns, %.0fns\n",
		settings->nr_tests, sides[0].ns, sides[1].ns);
	fprintf(out, "Timer: %s\nGauge: %s\n", perfvar_timer_name(settings->timer),
		gauge_name(settings->gauge));
	for (int side = 0; side < 2; side++) {
		fprintf(out, "t%c flush info:\n", 'a' + side);
		print_kernel(out, "Front", sides[side].front);
		print_kernel(out, "Rear", sides[side].rear);
	}
	for (int rank = 0; rank < nr_members; rank++)
		fprintf(out, "[Rank %d] Gauge info: gpns=%f\n", rank, series[0].rates[rank]);
	for (int side = 0; side < 2; side++)
		fprintf(out, "t%d = %.0f, number of gauges: %.0f\n", side, sides[side].ns,
			sides[side].ns * series[side].rates[0]);
}

static void print_distances(FILE *out, const struct partes_series series[2],
			    const struct partes_settings *settings)
{
	fprintf(out, "Percentage cut: %f\nTime gap: %.0fns\n", settings->kept_share,
		settings->sides[1].ns - settings->sides[0].ns);
	fputs("Quantile, W(Ta), W(Tb), W(Tb)-W(Ta)\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(percentiles); i++) {
		double a = percentile(&series[0], percentiles[i], settings->nr_quantiles);
		double b = percentile(&series[1], percentiles[i], settings->nr_quantiles);

		fprintf(out, "%d, %.0f, %.0f, %.0f\n", percentiles[i], a, b, b - a);
	}
	fprintf(out, "Wasserstein distance: %f\n", partes_distance(series, settings));
	fprintf(out, "Error with the gap subtracted: %.1f ns\n", partes_error(series, settings));
}

void partes_print(FILE *out, const struct partes_series series[2],
		  const struct partes_settings *settings, int nr_members)
{
	print_setup(out, series, settings, nr_members);
	print_distances(out, series, settings);
}

json_t *partes_to_json(const struct partes_series series[2], const struct partes_settings *settings,
		       int nr_members)
{
	json_t *quantiles = json_array();

	for (size_t i = 0; i < ARRAY_SIZE(percentiles); i++)
		json_array_append_new(
			quantiles,
			json_pack("{s:f, s:f, s:f}", "p", percentiles[i] / 100.0, "a_ns",
				  percentile(&series[0], percentiles[i], settings->nr_quantiles),
				  "b_ns",
				  percentile(&series[1], percentiles[i], settings->nr_quantiles)));
	return json_pack("{s:s, s:s, s:i, s:f, s:o, s:f, s:f}", "timer",
			 perfvar_timer_name(settings->timer), "gauge", gauge_name(settings->gauge),
			 "members", nr_members, "gap_ns",
			 settings->sides[1].ns - settings->sides[0].ns, "quantiles", quantiles,
			 "distance_ns", partes_distance(series, settings), "error_ns",
			 partes_error(series, settings));
}

int partes_write_files(const char *folder, const struct partes_series series[2],
		       const struct partes_settings *settings, int nr_members, struct error *error)
{
	struct staged_files files = { .folder = folder };

	for (int side = 0; side < 2; side++) {
		FILE *out;

		for (int rank = 0; rank < nr_members; rank++) {
			out = staged_open(&files, "partes_t%c_r%d.csv", 'a' + side, rank);
			sample_file_write(out, series[side].measured + rank * settings->nr_tests,
					  settings->nr_tests);
		}
		out = staged_open(&files, "partes_t%c_cdf.csv", 'a' + side);
		for (uint64_t i = 0; i < settings->nr_quantiles; i++) {
			double ns = partes_quantile(&series[side].sorted, i,
						    settings->nr_quantiles);

			sample_file_write(out, &ns, 1);
		}
	}
	return staged_finish(&files, 0, error);
}

json_t *partes_search_to_json(const struct partes_search *search,
			      const struct partes_settings *settings, double tolerance)
{
	const char *timer = perfvar_timer_name(settings->timer);
	json_t *probes = json_array();

	array_for_each(probe, &search->probes)
		json_array_append_new(probes, json_pack("{s:f, s:f}", "interval_ns", probe->ns,
							"error_ns", probe->error_ns));
	return json_pack("{s:s, s:f, s:o, s:o}", "timer", timer, "tolerance", tolerance,
			 "shortest_ns",
			 json_u64_if(search->shortest_ns > 0, (uint64_t)search->shortest_ns),
			 "probes", probes);
}

void partes_search_print(FILE *out, const struct partes_search *search,
			 const struct partes_settings *settings, double tolerance)
{
	const char *timer = perfvar_timer_name(settings->timer);
	struct text_table table = { 0 };

	text_table_headings(&table, "Interval", "error", "share", NULL);
	array_for_each(probe, &search->probes) {
		text_table_cell(&table, "%s", format_time(probe->ns).text);
		text_table_cell(&table, "%s", format_time(probe->error_ns).text);
		text_table_cell(&table, "%.2f%%", 100 * probe->error_ns / probe->ns);
		text_table_end_row(&table);
	}
	text_table_print(&table, out);
	if (search->shortest_ns > 0)
		fprintf(out, "\nThe shortest interval that %s measures within %g%%: %.0f ns\n",
			timer, 100 * tolerance, search->shortest_ns);
	else
		fprintf(out,
			"\nNo interval up to %s is measured within %g%%. "
			"The machine is too noisy for\n"
			"that; leave out the slowest samples with --cut-p, "
			"or raise --tolerance.\n",
			format_time(PARTES_LONGEST_NS).text, 100 * tolerance);
}
