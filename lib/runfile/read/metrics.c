// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes metrics.csv, whose rows hold the value of each file metric at one time. */

#include <math.h>
#include <stdlib.h>

#include "runfile/read/file.h"

struct metric_column {
	int number;
	/* The present row's value waits here until all of the row has proved good. */
	double value;
};

struct metrics_file {
	struct run_file file;
	int time;
	DECLARE_ARRAY(struct metric_column, columns);
};

static const json_t *listed_metrics(const struct run_rank *rank)
{
	return json_object_get(rank->manifest, "metrics");
}

/* @firsts has the index in run.metrics at which each host's metrics start. */
static int add_metrics(struct run *run, struct run_rank *rank, struct map *firsts)
{
	ssize_t first = map_get(firsts, rank->host);
	const json_t *description;
	size_t i;

	/* The ranks of a host take turns at recording the same metrics. */
	if (first != MAP_ABSENT &&
	    json_equal(listed_metrics(rank), listed_metrics(run->metrics.items[first].rank))) {
		rank->first_metric = first;
		return 0;
	}

	rank->first_metric = run->metrics.count;
	json_array_foreach(listed_metrics(rank), i, description) {
		struct run_metric *metric = array_push(&run->metrics);

		if (!metric)
			return -ENOMEM;
		*metric = (struct run_metric){ description, rank };
	}
	return map_put(firsts, rank->host, rank->first_metric);
}

static int prepare(struct run *run)
{
	struct map firsts = { 0 };
	int err = 0;

	array_for_each(rank, &run->ranks)
		if (!err && json_array_size(listed_metrics(rank)))
			err = add_metrics(run, rank, &firsts);
	map_free(&firsts);
	return err;
}

static int read_header(struct run_file *file, const struct table *table, struct error *error)
{
	struct metrics_file *metrics = container_of(file, struct metrics_file, file);
	int err = table_require(table, "time_ns", &metrics->time, error);
	const json_t *description;
	size_t i;

	json_array_foreach(listed_metrics(file->rank), i, description) {
		const char *heading = json_get_text(description, "column", "");
		struct metric_column *column = array_push(&metrics->columns);

		if (!column)
			return -ENOMEM;
		column->number = table_guarded_column(table, heading);
		if (!err && column->number < 0)
			err = table_require(table, heading, &column->number, error);
	}
	return err;
}

static int read_row(struct run_file *file, const struct table *table, struct error *error)
{
	struct metrics_file *metrics = container_of(file, struct metrics_file, file);
	struct item item = { ITEM_METRIC_READING, file->rank,
			     .reading = { "metric", READING_POINT, .cpu = RUN_UNKNOWN } };
	struct reading *reading = &item.reading;
	int err = table_number(table, metrics->time, &reading->end_ns, error);

	array_for_each(column, &metrics->columns) {
		column->value = NAN;
		if (!err && *table_text(table, column->number))
			err = table_real(table, column->number, &column->value, error);
	}
	if (err)
		return err;

	run_file_saw_time(file, reading->end_ns);
	reading->begin_ns = reading->end_ns;
	for (size_t i = 0; !err && i < metrics->columns.count; i++) {
		const json_t *description = json_array_get(listed_metrics(file->rank), i);

		reading->index = file->rank->first_metric + i;
		reading->name = json_get_text(description, "name", "");
		reading->unit = json_get_text(description, "unit", "");
		reading->value = metrics->columns.items[i].value;
		err = scan_emit(file->scan, &item);
	}
	return err;
}

static int decode(struct scan *scan, struct run_rank *rank)
{
	static const struct run_table_format format = { "time_ns", read_header, read_row };
	struct metrics_file metrics = { 0 };
	int err = 0;

	if (json_array_size(listed_metrics(rank)))
		err = run_file_decode_table(&metrics.file, scan, rank, RUN_METRICS, &format);
	free(metrics.columns.items);
	return err;
}

const struct decoder_ops metrics_decoder = { ITEM_METRIC_READING, prepare, decode };
