// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads metrics.csv. Each writer's metrics stay apart, since their files may be its own. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/run_files.h"
#include "format/json.h"

struct metric_column {
	int number;
	/* The present row's, until all of the row has proved good; NAN in a gap. */
	double value;
};

struct metrics_reader {
	struct run_file file;
	int time;
	/* Where its metrics begin in the run's. */
	size_t first;
	DECLARE_ARRAY(struct metric_column, columns);
};

/* A spreadsheet drops the guard. */
static int find_column(const struct table *table, const char *heading, int *number,
		       struct error *error)
{
	char *guarded;

	if (asprintf(&guarded, "%c%s", RUN_GUARD, heading) < 0)
		return error_no_memory(error);
	*number = table_column(table, guarded);
	free(guarded);
	return *number >= 0 ? 0 : table_require(table, heading, number, error);
}

static int read_header(void *data, const struct table *table, struct error *error)
{
	struct metrics_reader *reader = data;
	struct run *run = reader->file.run;
	int err = table_require(table, "time_ns", &reader->time, error);

	for (size_t i = reader->first; !err && i < run->metrics.count; i++) {
		struct metric_column *column = array_push(&reader->columns);

		if (!column)
			return error_no_memory(error);
		err = find_column(table,
				  json_get_text(run->metrics.items[i].description, "column", ""),
				  &column->number, error);
	}
	return err;
}

static void add_value(struct run_metric *metric, double value)
{
	if (isnan(value)) {
		metric->gaps++;
		return;
	}
	if (!metric->samples++) {
		metric->first = value;
		metric->min = value;
		metric->max = value;
	}
	metric->last = value;
	metric->min = fmin(metric->min, value);
	metric->max = fmax(metric->max, value);
	metric->mean += value / (double)metric->samples - metric->mean / (double)metric->samples;
}

static int read_row(void *data, const struct table *table, struct error *error)
{
	struct metrics_reader *reader = data;
	uint64_t time_ns;
	int err = table_number(table, reader->time, &time_ns, error);

	array_for_each(column, &reader->columns) {
		column->value = NAN;
		if (!err && *table_text(table, column->number))
			err = table_real(table, column->number, &column->value, error);
	}
	if (err)
		return err;

	run_file_saw_time(&reader->file, time_ns);
	for (size_t i = 0; i < reader->columns.count; i++)
		add_value(&reader->file.run->metrics.items[reader->first + i],
			  reader->columns.items[i].value);
	return 0;
}

static int read_writer(struct run *run, struct run_writer *writer)
{
	static const struct run_table_reader format = { "time_ns", read_header, read_row };
	const json_t *listed = json_object_get(writer->manifest, "metrics"), *description;
	struct metrics_reader reader = { .first = run->metrics.count };
	size_t i;
	int err;

	json_array_foreach(listed, i, description) {
		struct run_metric *metric = array_push(&run->metrics);

		if (!metric)
			return -ENOMEM;
		metric->description = description;
		metric->writer = writer;
	}
	if (!json_array_size(listed) || !run_file_open(&reader.file, run, writer, RUN_METRICS))
		return 0;

	err = run_file_read_table(&reader.file, &format, &reader);
	run_file_close(&reader.file);
	free(reader.columns.items);
	return err;
}

int run_read_metrics(struct run *run)
{
	int err = 0;

	array_for_each(writer, &run->writers)
		err = err ?: read_writer(run, writer);
	return err;
}
