// SPDX-License-Identifier: GPL-2.0-or-later
/* The report's imbalance between ranks, and how their clocks were aligned. */

#include <math.h>
#include <stdio.h>

#include "base/json.h"
#include "base/text.h"
#include "report/sections/report.h"
#include "report/sections/report_table.h"
#include "runfile/mpi_regions.h"

/* All ranks leave a collective together, so none is late from it. */
static bool has_steps(const struct run_region *region)
{
	return region->balance.steps.count && !text_after(region->name, MPI_WAITING_PREFIX "MPI_");
}

static void print_clocks(const struct run *run)
{
	const char *source = NULL;
	double error_ns = 0;

	array_for_each(writer, &run->writers) {
		if (writer->clock.source && !isnan(error_ns) &&
		    !(writer->clock.error_ns <= error_ns)) {
			error_ns = writer->clock.error_ns;
			source = writer->clock.source;
		}
	}
	if (isnan(error_ns))
		puts("The hosts' wall clocks are not known to agree; --mpi aligns them by barriers.");
	else if (source)
		printf("Clocks are aligned by %s, to within %s.\n", source,
		       format_time(error_ns).text);
}

void report_print_balance(const struct selection *shown)
{
	struct text_table grid = { 0 };

	for (size_t i = 0; i < shown->count; i++) {
		const struct run_region *region = region_at(shown, i);
		const struct run_balance *balance = &region->balance;

		if (!has_steps(region))
			continue;
		if (!grid.columns)
			text_table_headings(&grid, "Across ranks", "steps", "imbalance", "lost",
					    "most often late", NULL);
		text_table_cell(&grid, "%s", region->name);
		text_table_cell(&grid, "%zu", balance->steps.count);
		text_table_cell(&grid, "%.1f%%", 100 * balance->imbalance);
		text_table_cell(&grid, "%s", format_time(balance->lost_ns).text);
		text_table_cell(&grid, "rank %d (%zu)", balance->late_rank, balance->times_late);
		text_table_end_row(&grid);
	}
	if (!grid.columns)
		return;

	putchar('\n');
	text_table_print(&grid, stdout);
	print_clocks(shown->run);
}

json_t *report_balance_to_json(const struct run_region *region)
{
	const struct run_balance *balance = &region->balance;
	json_t *late, *excess;

	if (!has_steps(region))
		return json_null();

	late = json_array();
	excess = json_array();
	array_for_each(step, &balance->steps) {
		json_array_append_new(late, json_integer(step->late_rank));
		json_array_append_new(excess,
				      json_u64(step->max_ns - step->sum_ns / step->nr_ranks));
	}
	return json_pack("{s:f, s:I, s:i, s:o, s:o}", "imbalance", balance->imbalance, "lost_ns",
			 (json_int_t)llround(balance->lost_ns), "late_rank", balance->late_rank,
			 "late_ranks", late, "step_lost_ns", excess);
}

json_t *report_clocks_to_json(const struct run *run)
{
	json_t *clocks = json_array();

	array_for_each(writer, &run->writers) {
		const struct run_clock *clock = &writer->clock;

		if (clock->source)
			json_array_append_new(clocks,
					      json_pack("{s:i, s:o, s:s, s:I, s:f, s:o}", "rank",
							writer->rank, "host",
							json_text(writer->host), "source",
							clock->source, "offset_ns",
							(json_int_t)llround(clock->offset_ns),
							"drift_ppm", clock->drift * PPM, "error_ns",
							json_u64_if(!isnan(clock->error_ns),
								    llround(clock->error_ns))));
	}
	return clocks;
}
