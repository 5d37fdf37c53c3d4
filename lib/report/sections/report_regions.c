// SPDX-License-Identifier: GPL-2.0-or-later
/* The regions' tables in the report for people. */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "report/sections/report.h"
#include "report/sections/report_table.h"

#define MAX_REGION_ROWS 10

static void time_cell(struct text_table *grid, bool known, double ns)
{
	text_table_cell(grid, "%s", known ? format_time(ns).text : "-");
}

static void region_row(struct text_table *grid, const struct run_region *region, bool shows_rows)
{
	const struct distribution *shape = &region->distribution;
	bool has_rows = region->lengths_ns.count, was_timed = has_rows || region->dropped;

	text_table_cell(grid, "%s", region->name);
	text_table_cell(grid, "%" PRIu64, run_region_calls(region));
	if (shows_rows)
		text_table_cell(grid, "%zu", region->lengths_ns.count);
	time_cell(grid, was_timed, (double)region->sum_ns);
	time_cell(grid, has_rows, (double)shape->min);
	time_cell(grid, has_rows, shape->median);
	time_cell(grid, has_rows, shape->p90);
	time_cell(grid, has_rows, shape->p99);
	time_cell(grid, was_timed, (double)region->max_ns);
}

uint64_t report_weigh_region(const struct run *run, size_t index)
{
	return run->regions.items[index].sum_ns;
}

static void print_times(const struct selection *shown)
{
	static const char *const headings[] = { "sum", "min", "median", "p90", "p99", "max" };
	size_t left_out = shown->run->regions.count - shown->count;
	bool any_dropped = false, any_skipped = false;
	struct text_table grid = { 0 };

	array_for_each(region, &shown->run->regions) {
		any_dropped |= region->dropped != 0;
		any_skipped |= region->skipped != 0;
	}

	text_table_cell(&grid, "Region");
	text_table_cell(&grid, "calls");
	if (any_dropped || any_skipped)
		text_table_cell(&grid, "rows");
	for (size_t i = 0; i < ARRAY_SIZE(headings); i++)
		text_table_cell(&grid, "%s", headings[i]);
	text_table_end_row(&grid);

	for (size_t i = 0; i < shown->count; i++)
		region_row(&grid, region_at(shown, i), any_dropped || any_skipped);

	putchar('\n');
	text_table_print(&grid, stdout);
	if (left_out)
		printf("%zu smaller regions are left out; --all lists them.\n", left_out);
	if (any_skipped)
		puts("Times, sums too, cover only the calls that --every chose.");
}

static void noise_cell(struct text_table *grid, const struct run *run,
		       const struct run_region *region, size_t kind)
{
	const struct run_noise *noise = &region->noise[kind];
	struct number_text count = format_count((double)run_noise_count(noise));

	if (!run_region_knows(region, kind))
		text_table_cell(grid, "-");
	else if (kind == PERFVAR_NOISE_PAGE_FAULT && run_region_fault_ns(run, region) > 0)
		text_table_cell(grid, "%s: ~%s", count.text,
				format_time(run_region_fault_ns(run, region)).text);
	else if (region->noise_untimed & 1U << kind || !noise->count)
		text_table_cell(grid, "%s%s", region->noise_estimated & 1U << kind ? "~" : "",
				count.text);
	else
		text_table_cell(grid, "%s: %s", count.text, format_time((double)noise->ns).text);
}

/* Only the kinds that occurred get a column. */
static void print_noise(const struct selection *shown)
{
	uint32_t kinds = 0, estimated = 0;
	struct text_table grid = { 0 };

	for (size_t i = 0; i < shown->count; i++) {
		const struct run_region *region = region_at(shown, i);

		for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++)
			if (run_region_knows(region, kind) && run_noise_count(&region->noise[kind]))
				kinds |= 1U << kind;
		estimated |= region->noise_estimated;
		if (run_region_fault_ns(shown->run, region) > 0)
			estimated |= NOISE_BIT(PAGE_FAULT);
	}
	if (!kinds)
		return;

	text_table_cell(&grid, "Noise");
	for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++)
		if (kinds & 1U << kind)
			text_table_cell(&grid, "%s", noise_names[kind]);
	text_table_end_row(&grid);

	for (size_t i = 0; i < shown->count; i++) {
		text_table_cell(&grid, "%s", region_at(shown, i)->name);
		for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++)
			if (kinds & 1U << kind)
				noise_cell(&grid, shown->run, region_at(shown, i), kind);
		text_table_end_row(&grid);
	}
	putchar('\n');
	text_table_print(&grid, stdout);
	printf("How often, and for how long in all.%s\n",
	       kinds & estimated ? " ~: an estimate." : "");
}

static void energy_cells(struct text_table *grid, const struct run_region *region)
{
	const struct run_region_energy *energy = &region->energy;

	if (!energy->calls) {
		text_table_cell(grid,
				energy->too_short && !energy->unrefreshed ? "too short" : "-");
		text_table_cell(grid, "-");
		return;
	}
	text_table_cell(grid, "%s%s", energy->calls < run_region_calls(region) ? "at least " : "",
			format_si((double)energy->uj / PPM, "J").text);
	text_table_cell(grid, "%s", format_si(run_region_watts(region), "W").text);
}

static void print_counts(const struct selection *shown)
{
	const struct run *run = shown->run;
	struct text_table grid = { 0 };
	bool is_scaled = false;

	text_table_cell(&grid, "Counts");
	for (size_t event = 0; event < run->nr_region_events; event++)
		text_table_cell(&grid, "%s", report_heading(&run->region_events[event]));
	if (run->min_energy_ns) {
		text_table_cell(&grid, run->simulated ? "simulated energy" : "machine's energy");
		text_table_cell(&grid, "power");
	}
	text_table_end_row(&grid);

	for (size_t i = 0; i < shown->count; i++) {
		text_table_cell(&grid, "%s", region_at(shown, i)->name);
		for (size_t event = 0; event < run->nr_region_events; event++) {
			struct count count = run_region_count(region_at(shown, i), event);

			report_count_cell(&grid, &run->region_events[event], count);
			is_scaled |= count.known && count.coverage_ppm < PPM;
		}
		if (run->min_energy_ns)
			energy_cells(&grid, region_at(shown, i));
		text_table_end_row(&grid);
	}
	putchar('\n');
	text_table_print(&grid, stdout);
	if (is_scaled)
		puts(REPORT_SCALED_LEGEND);
	for (size_t i = 0; run->nr_region_events && i < shown->count; i++) {
		const struct run_region *region = region_at(shown, i);

		if (region->counters->calls && region->counters->calls < run_region_calls(region))
			printf("The counts of %s are of %" PRIu64 " of its %" PRIu64 " calls.\n",
			       region->name, region->counters->calls, run_region_calls(region));
	}
}

static void print_causes(const struct selection *shown, const struct diagnosis *diagnosis)
{
	struct text_table grid = { 0 };
	uint32_t columns = 0;

	for (size_t i = 0; i < shown->count; i++) {
		const struct explanation *explanation = &diagnosis->regions[shown->order[i].index];

		for (size_t cause = 0; cause < NR_CAUSES; cause++)
			columns |= (explanation->parts_ns[cause] > explanation->excess_ns / 200)
				   << cause;
	}
	if (!columns)
		return;

	text_table_cell(&grid, "Above the median");
	text_table_cell(&grid, "time");
	for (size_t cause = 0; cause < NR_CAUSES; cause++)
		if (columns & 1U << cause)
			text_table_cell(&grid, "%s", cause_name(cause));
	text_table_end_row(&grid);
	for (size_t i = 0; i < shown->count; i++) {
		const struct explanation *explanation = &diagnosis->regions[shown->order[i].index];

		if (!explanation->known || !explanation->excess_ns)
			continue;
		text_table_cell(&grid, "%s", region_at(shown, i)->name);
		text_table_cell(&grid, "%s", format_time(explanation->excess_ns).text);
		for (size_t cause = 0; cause < NR_CAUSES; cause++)
			if (columns & explanation->known & 1U << cause)
				text_table_cell(&grid, "%.0f%%",
						100 * explanation->parts_ns[cause] /
							explanation->excess_ns);
			else if (columns & 1U << cause)
				text_table_cell(&grid, "-");
		text_table_end_row(&grid);
	}
	putchar('\n');
	text_table_print(&grid, stdout);
}

void report_print_regions(const struct run *run, const struct diagnosis *diagnosis, bool all)
{
	size_t count = all ? run->regions.count : MIN(run->regions.count, MAX_REGION_ROWS);
	struct selection shown = { run,
				   report_rank(run, run->regions.count, count, report_weigh_region),
				   count };

	print_times(&shown);
	print_causes(&shown, diagnosis);
	report_print_balance(&shown);
	report_print_timing(&shown);
	print_noise(&shown);
	if (run->nr_region_events || run->min_energy_ns)
		print_counts(&shown);
	free(shown.order);
}
