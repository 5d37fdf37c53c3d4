// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads metrics.csv. Ranks of a host take turns at recording the same metrics. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "runfile/read/file.h"

struct metric_column {
	int number;
	/* The present row's, until all of the row has proved good; NAN in a gap. */
	double value;
};

struct metrics_reader {
	struct run_file file;
	int time;
	/* Of its metrics, among the run's. */
	size_t first, count;
	DECLARE_ARRAY(struct metric_column, columns);
};

static int read_header(void *data, const struct table *table, struct error *error)
{
	struct metrics_reader *reader = data;
	struct run *run = reader->file.run;
	int err = table_require(table, "time_ns", &reader->time, error);

	for (size_t i = reader->first; !err && i < reader->first + reader->count; i++) {
		const char *heading = json_get_text(run->metrics.items[i].description, "column",
						    "");
		struct metric_column *column = array_push(&reader->columns);

		if (!column)
			return error_no_memory(error);
		column->number = table_guarded_column(table, heading);
		if (column->number < 0)
			err = table_require(table, heading, &column->number, error);
	}
	return err;
}

static void add_value(struct run_metric *metric, double value, uint64_t time_ns)
{
	if (isnan(value)) {
		metric->gaps++;
		return;
	}
	if (!metric->samples++) {
		metric->min = value;
		metric->max = value;
	}
	if (metric->samples == 1 || time_ns < metric->first_ns) {
		metric->first = value;
		metric->first_ns = time_ns;
	}
	if (time_ns >= metric->last_ns) {
		metric->last = value;
		metric->last_ns = time_ns;
	}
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
			  reader->columns.items[i].value, time_ns);
	return 0;
}

/* @known goes from each host's name to where its metrics begin. */
static int find_metrics(struct metrics_reader *reader, struct run *run, struct run_writer *writer,
			json_t *known)
{
	const json_t *listed = json_object_get(writer->manifest, "metrics"), *description;
	const json_t *first = json_object_get(known, writer->host);
	size_t i;

	reader->count = json_array_size(listed);
	reader->first = json_integer_value(first);
	if (!reader->count ||
	    (first &&
	     json_equal(listed, json_object_get(run->metrics.items[reader->first].writer->manifest,
						"metrics"))))
		return 0;

	reader->first = run->metrics.count;
	json_object_set_new(known, writer->host, json_u64(reader->first));
	json_array_foreach(listed, i, description) {
		struct run_metric *metric = array_push(&run->metrics);

		if (!metric)
			return -ENOMEM;
		metric->description = description;
		metric->writer = writer;
	}
	return 0;
}

static int read_writer(struct run *run, struct run_writer *writer, json_t *known)
{
	static const struct run_table_reader format = { "time_ns", read_header, read_row };
	struct metrics_reader reader = { 0 };
	int err = find_metrics(&reader, run, writer, known);

	if (err || !reader.count || !run_file_open(&reader.file, run, writer, RUN_METRICS))
		return err;

	err = run_file_read_table(&reader.file, &format, &reader);
	run_file_close(&reader.file);
	free(reader.columns.items);
	return err;
}

int run_read_metrics(struct run *run)
{
	json_t *known = json_object();
	int err = 0;

	array_for_each(writer, &run->writers)
		err = err ?: read_writer(run, writer, known);
	json_decref(known);
	return err;
}
