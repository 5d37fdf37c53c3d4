// SPDX-License-Identifier: GPL-2.0-or-later
/* The timer's verdicts and the filtered times, in both forms of the report. */

#include <math.h>
#include <stdio.h>

#include "base/json.h"
#include "report/sections/filter_output.h"
#include "report/sections/report.h"
#include "report/sections/report_table.h"

static double needed_ns(double error_ns)
{
	return error_ns / VERDICT_TOLERANCE;
}

void report_add_timing(json_t *row, const struct run_region *region)
{
	const struct verdict *verdict = &region->verdict;
	json_t *timing = json_object();

	json_put(timing, "verdict", json_text(verdict_name(verdict->kind)));
	json_put(timing, "noise_samples", json_u64(region->timer_noise.values.count));
	json_put(timing, "error_ns", json_real_or_null(verdict->error_ns));
	json_put(timing, "filtered_error_ns", json_real_or_null(verdict->filtered_error_ns));
	json_put(timing, "needed_ns", json_real_or_null(needed_ns(verdict->error_ns)));
	json_put(timing, "needed_filtered_ns",
		 json_real_or_null(needed_ns(verdict->filtered_error_ns)));
	json_put(timing, "noise_explains",
		 verdict->is_filtered ? json_boolean(verdict->noise_explains) : json_null());
	json_put(timing, "quantiles",
		 verdict->is_filtered ? filter_quantiles_to_json(verdict->quantiles) : json_null());
	json_put(row, "timing", timing);
}

static void verdict_cell(struct text_table *grid, const struct verdict *verdict)
{
	struct number_text needed = format_time(needed_ns(verdict->error_ns));

	if (verdict->kind != VERDICT_TOO_SHORT)
		text_table_cell(grid, "%s", filter_verdict_text(verdict->kind));
	else if (verdict->filtered_error_ns < verdict->error_ns)
		text_table_cell(grid, "too short: needs %s, or %s filtered", needed.text,
				format_time(needed_ns(verdict->filtered_error_ns)).text);
	else
		text_table_cell(grid, "too short: needs %s", needed.text);
}

static void print_verdicts(const struct selection *shown)
{
	bool any_unfiltered = false, any_unexplained = false;
	struct text_table grid = { 0 };

	text_table_headings(&grid, "Timer", "noise samples", "error", "verdict", NULL);
	for (size_t i = 0; i < shown->count; i++) {
		const struct run_region *region = region_at(shown, i);
		const struct verdict *verdict = &region->verdict;
		bool is_unexplained = verdict->is_filtered && !verdict->noise_explains;

		text_table_cell(&grid, "%s", region->name);
		text_table_cell(&grid, "%zu%s", region->timer_noise.values.count,
				is_unexplained ? " (!)" : "");
		text_table_cell(&grid, "%s",
				isnan(verdict->error_ns) ? "-" :
							   format_time(verdict->error_ns).text);
		verdict_cell(&grid, verdict);
		text_table_end_row(&grid);
		any_unfiltered |= !verdict->is_filtered && verdict->kind != VERDICT_TRUSTED;
		any_unexplained |= is_unexplained;
	}
	putchar('\n');
	text_table_print(&grid, stdout);
	printf("Trusted: the error of the timer, %s, is under 1%% of the median.\n",
	       shown->run->timer ?: "which is unknown");
	if (any_unfiltered)
		printf("Filtering needs %d calls and as many noise samples; fix: a longer run.\n",
		       RUN_MIN_TO_FILTER);
	if (any_unexplained)
		puts("(!): the noise sample does not explain the times, so the filtered ones are rough.");
}

static void print_filtered(const struct selection *shown)
{
	struct text_table grid = { 0 };

	for (size_t i = 0; i < shown->count; i++) {
		const struct run_region *region = region_at(shown, i);
		const struct filter_quantile *quantiles = region->verdict.quantiles;

		if (!region->verdict.is_filtered)
			continue;
		if (!grid.columns)
			text_table_headings(&grid, "Times", "", "p1", "p10", "p25", "median", "p75",
					    "p90", "p99", NULL);

		text_table_cell(&grid, "%s", region->name);
		text_table_cell(&grid, "raw");
		for (size_t j = 0; j < FILTER_NR_QUANTILES; j++)
			text_table_cell(&grid, "%s", format_time(quantiles[j].measured).text);
		text_table_end_row(&grid);

		text_table_cell(&grid, "%s", "");
		text_table_cell(&grid, "filtered");
		for (size_t j = 0; j < FILTER_NR_QUANTILES; j++)
			text_table_cell(&grid, "%s", format_time(quantiles[j].estimate).text);
		text_table_end_row(&grid);
	}
	if (grid.columns) {
		putchar('\n');
		text_table_print(&grid, stdout);
	}
}

static void warn_of_short_regions(const struct run *run)
{
	const struct run_region *first = NULL;
	char text[2048], others[64] = "";
	size_t count = 0;

	array_for_each(region, &run->regions) {
		if (region->verdict.kind != VERDICT_TOO_SHORT)
			continue;
		if (!count++ || region->sum_ns > first->sum_ns)
			first = region;
	}
	if (!count)
		return;

	if (count > 1)
		snprintf(others, sizeof(others), " and %zu more", count - 1);
	snprintf(
		text, sizeof(text),
		"Too short for the timer: %s%s. It adds at least %s to each call, which is 1%% of %s; fix: perfvar run --calibrate, or longer regions.",
		first->name, others, format_time(run->timer_cost_ns).text,
		format_time(needed_ns(run->timer_cost_ns)).text);
	text_paragraph(stdout, text, 0, 0);
}

void report_print_timing(const struct selection *shown)
{
	if (!shown->run->is_calibrated) {
		warn_of_short_regions(shown->run);
		return;
	}
	print_verdicts(shown);
	print_filtered(shown);
}
