// SPDX-License-Identifier: GPL-2.0-or-later
/* The report's file metrics. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/json.h"
#include "base/text.h"
#include "cli.h"
#include "report/render/text_table.h"
#include "report/sections/report.h"

#define SHOWN_METRICS 24
#define EXACT_BELOW 1e15

static void value_cell(struct text_table *grid, const struct run_metric *metric, double value)
{
	if (!metric->samples)
		text_table_cell(grid, "-");
	else if (fabs(value) >= 1e5 && fabs(value) < EXACT_BELOW)
		text_table_cell(grid, "%.0f", value);
	else
		text_table_cell(grid, "%.6g", value);
}

static void metric_row(struct text_table *grid, const struct run_metric *metric)
{
	char *name = cli_need(text_escape_dup(json_get_text(metric->description, "column", "")));
	char *host = cli_need(text_escape_dup(metric->writer->host));

	if (metric->writer->rank == RUN_UNKNOWN)
		text_table_cell(grid, "%s", name);
	else
		text_table_cell(grid, "%s on %s", name, host);
	free(name);
	free(host);

	value_cell(grid, metric, metric->min);
	value_cell(grid, metric, metric->mean);
	value_cell(grid, metric, metric->max);
	value_cell(grid, metric, metric->last);
	text_table_cell(grid, "%s", format_count((double)metric->samples).text);
	text_table_end_row(grid);
}

void report_print_metrics(const struct run *run, bool all)
{
	size_t shown = all ? run->metrics.count : MIN(run->metrics.count, SHOWN_METRICS);
	struct text_table grid = { 0 };

	text_table_headings(&grid, "Metric", "min", "mean", "max", "last", "samples", NULL);
	for (size_t i = 0; i < shown; i++)
		metric_row(&grid, &run->metrics.items[i]);
	putchar('\n');
	text_table_print(&grid, stdout);
	if (shown < run->metrics.count)
		printf("%zu more metrics; --all shows them.\n", run->metrics.count - shown);
}

static json_t *value_of(const struct run_metric *metric, double value)
{
	return (metric->samples ? json_real(value) : NULL) ?: json_null();
}

json_t *report_metrics_to_json(const struct run *run)
{
	json_t *rows = json_array();

	array_for_each(metric, &run->metrics) {
		const struct run_writer *writer = metric->writer;
		json_t *row = json_object();

		json_put(row, "name", json_text(json_get_text(metric->description, "name", "")));
		json_put(row, "unit", json_text(json_get_text(metric->description, "unit", NULL)));
		json_put(row, "host", json_text(writer->host));
		json_put(row, "samples", json_u64(metric->samples));
		json_put(row, "gaps", json_u64(metric->gaps));
		json_put(row, "first", value_of(metric, metric->first));
		json_put(row, "last", value_of(metric, metric->last));
		json_put(row, "min", value_of(metric, metric->min));
		json_put(row, "mean", value_of(metric, metric->mean));
		json_put(row, "max", value_of(metric, metric->max));
		json_array_append_new(rows, row);
	}
	return rows;
}
