// SPDX-License-Identifier: GPL-2.0-or-later
/* Scripts read ParTES's lines, so those keep their words. */

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json.h"
#include "cli.h"
#include "report/render/text_table.h"
#include "timers/partes_output.h"

static const int percentiles[] = { 0, 50, 75, 90, 95, 99, 100 };

static double percentile(const struct partes_series *series, int percent, uint64_t nr_quantiles)
{
	uint64_t tile = percent * nr_quantiles / 100;

	return partes_quantile(&series->sorted, tile < nr_quantiles ? tile : nr_quantiles - 1,
			       nr_quantiles);
}

static void print_kernel(const char *place, struct cache_kernel_settings kernel)
{
	printf("%s kernel: ", place);
	for (const char *letter = cache_kernel_name(kernel.kind); *letter; letter++)
		putchar(toupper(*letter));
	printf(", size: %" PRIu64 " KiB, real size: %" PRIu64 " KiB\n", kernel.kib,
	       cache_kernel_real_kib(kernel));
}

static void print_setup(const struct partes_series series[2],
			const struct partes_settings *settings, int nr_members)
{
	const struct partes_side *sides = settings->sides;

	printf("Repeat %" PRIu64 " runtime measurements, target gauge time: %.0fns, %.0fns\n",
	       settings->nr_tests, sides[0].ns, sides[1].ns);
	printf("Timer: %s\nGauge: %s\n", perfvar_timer_name(settings->timer),
	       gauge_name(settings->gauge));
	for (int side = 0; side < 2; side++) {
		printf("t%c flush info:\n", 'a' + side);
		print_kernel("Front", sides[side].front);
		print_kernel("Rear", sides[side].rear);
	}
	for (int rank = 0; rank < nr_members; rank++)
		printf("[Rank %d] Gauge info: gpns=%f\n", rank, series[0].rates[rank]);
	for (int side = 0; side < 2; side++)
		printf("t%d = %.0f, number of gauges: %.0f\n", side, sides[side].ns,
		       sides[side].ns * series[side].rates[0]);
}

static void print_text(const struct partes_series series[2], const struct partes_settings *settings)
{
	printf("Percentage cut: %f\nTime gap: %.0fns\n", settings->kept_share,
	       settings->sides[1].ns - settings->sides[0].ns);
	puts("Quantile, W(Ta), W(Tb), W(Tb)-W(Ta)");
	for (size_t i = 0; i < ARRAY_SIZE(percentiles); i++) {
		double a = percentile(&series[0], percentiles[i], settings->nr_quantiles);
		double b = percentile(&series[1], percentiles[i], settings->nr_quantiles);

		printf("%d, %.0f, %.0f, %.0f\n", percentiles[i], a, b, b - a);
	}
	printf("Wasserstein distance: %f\n", partes_distance(series, settings));
	printf("Error with the gap subtracted: %.1f ns\n", partes_error(series, settings));
}

void partes_print(const struct partes_series series[2], const struct partes_settings *settings,
		  int nr_members, bool as_json)
{
	json_t *quantiles;

	if (!as_json) {
		print_setup(series, settings, nr_members);
		print_text(series, settings);
		return;
	}

	quantiles = json_array();
	for (size_t i = 0; i < ARRAY_SIZE(percentiles); i++)
		json_array_append_new(
			quantiles,
			json_pack("{s:f, s:f, s:f}", "p", percentiles[i] / 100.0, "a_ns",
				  percentile(&series[0], percentiles[i], settings->nr_quantiles),
				  "b_ns",
				  percentile(&series[1], percentiles[i], settings->nr_quantiles)));
	cli_print_json(json_pack("{s:s, s:s, s:i, s:f, s:o, s:f, s:f}", "timer",
				 perfvar_timer_name(settings->timer), "gauge",
				 gauge_name(settings->gauge), "members", nr_members, "gap_ns",
				 settings->sides[1].ns - settings->sides[0].ns, "quantiles",
				 quantiles, "distance_ns", partes_distance(series, settings),
				 "error_ns", partes_error(series, settings)));
}

static int shortest_first(const void *left, const void *right)
{
	const struct partes_probe *a = left, *b = right;

	return a->ns < b->ns ? -1 : a->ns > b->ns;
}

static void print_search_json(const struct partes_search *search, const char *timer,
			      double tolerance)
{
	json_t *probes = json_array();

	array_for_each(probe, &search->probes)
		json_array_append_new(probes, json_pack("{s:f, s:f}", "interval_ns", probe->ns,
							"error_ns", probe->error_ns));
	cli_print_json(
		json_pack("{s:s, s:f, s:o, s:o}", "timer", timer, "tolerance", tolerance,
			  "shortest_ns",
			  json_u64_if(search->shortest_ns > 0, (uint64_t)search->shortest_ns),
			  "probes", probes));
}

void partes_print_search(struct partes_search *search, const struct partes_settings *settings,
			 double tolerance, bool as_json)
{
	const char *timer = perfvar_timer_name(settings->timer);
	struct text_table table = { 0 };

	if (search->probes.count)
		qsort(search->probes.items, search->probes.count, sizeof(*search->probes.items),
		      shortest_first);
	if (as_json) {
		print_search_json(search, timer, tolerance);
		return;
	}

	text_table_headings(&table, "Interval", "error", "share", NULL);
	array_for_each(probe, &search->probes) {
		text_table_cell(&table, "%s", format_time(probe->ns).text);
		text_table_cell(&table, "%s", format_time(probe->error_ns).text);
		text_table_cell(&table, "%.2f%%", 100 * probe->error_ns / probe->ns);
		text_table_end_row(&table);
	}
	text_table_print(&table, stdout);
	if (search->shortest_ns > 0)
		printf("\nThe shortest interval that %s measures within %g%%: %.0f ns\n", timer,
		       100 * tolerance, search->shortest_ns);
	else
		printf("\nNo interval up to %s is measured within %g%%. The machine is too noisy for\n"
		       "that; leave out the slowest samples with --cut-p, or raise --tolerance.\n",
		       format_time(PARTES_LONGEST_NS).text, 100 * tolerance);
}
