// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a set of metrics at a fixed interval, and writes rows of CSV or JSON. */

#include <stdlib.h>
#include <time.h>

#include <perfvar.h>

#include "record/metric_stream.h"
#include "record/sources/metric_log.h"

/* The object is written by hand, since Jansson has no unsigned numbers. */
static void print_json(struct metric_log *log, uint64_t now_ns)
{
	output_text(log->output, "{\"time_ns\":");
	output_number(log->output, now_ns);

	for (size_t i = 0; i < log->set->metrics.count; i++) {
		const struct metric *metric = log->set->metrics.items[i];
		const json_t *heading = json_object_get(json_array_get(log->description, i),
							"column");
		char *key = json_dumps(heading, JSON_ENCODE_ANY);
		char text[METRIC_TEXT_SIZE];

		if (!key) {
			log->output->error = ENOMEM;
			return;
		}
		output_text(log->output, ",");
		output_text(log->output, key);
		output_text(log->output, ":");
		output_text(log->output, metric->state == METRIC_KNOWN ?
						 metric_to_text(text, &metric->value) :
						 "null");
		free(key);
	}
	output_text(log->output, "}\n");
}

/* Rows stay on their grid. A row that was missed is not made up for. */
static void sleep_until_next(uint64_t start_ns, uint64_t interval_ns)
{
	uint64_t now_ns = perfvar_now_ns();
	uint64_t next_ns = now_ns + interval_ns - (now_ns - start_ns) % interval_ns;

	/* A sleep goes by another clock, which may be a little faster. */
	for (; now_ns < next_ns; now_ns = perfvar_now_ns())
		nanosleep(&(struct timespec){ (time_t)((next_ns - now_ns) / NS_PER_S),
					      (long)((next_ns - now_ns) % NS_PER_S) },
			  NULL);
}

static void warn_of_gaps(const struct metric_stream *stream, const struct notes *notes, size_t from,
			 const char *prefix)
{
	struct error warning;

	for (size_t i = from; i < notes_count(notes); i++) {
		error_set(&warning, 0, "%s%s", prefix, notes_get(notes, i)->why);
		stream->warn(warning.text);
	}
}

static int print_rows(const struct metric_stream *stream, struct metric_log *log,
		      struct error *error)
{
	uint64_t start_ns = perfvar_now_ns();
	struct output *output = log->output;

	for (uint64_t row = 0; row < stream->nr_rows && !output->error; row++) {
		size_t nr_told = notes_count(log->missing);
		uint64_t now_ns;

		if (row)
			sleep_until_next(start_ns, stream->interval_ns);
		now_ns = perfvar_now_ns();
		metric_log_read(log);
		warn_of_gaps(stream, log->missing, nr_told, row ? "a value is missing: " : "");
		if (!row && notes_count(log->missing))
			return error_set(error, -ENODATA, "a metric cannot be read");

		if (!row && !stream->as_json)
			metric_log_header(log);
		if (stream->as_json)
			print_json(log, now_ns);
		else
			metric_log_row(log, now_ns);
		output_flush(output);
	}
	if (output->error)
		return error_set(error, -EIO, "%s", strerror(output->error));
	return 0;
}

int metric_stream_print(struct metric_stream *stream, int fd, struct error *error)
{
	struct output output = { .fd = fd, .buffer = malloc(OUTPUT_BUFFER_SIZE) };
	struct notes *missing = notes_new();
	struct metric_log log;
	int err = metric_log_open(&log, &stream->set, missing, error);

	if (!err && (!missing || !output.buffer))
		err = error_no_memory(error);
	if (!err) {
		log.output = &output;
		log.is_timeless = stream->is_timeless;
		err = print_rows(stream, &log, error);
	}
	metric_log_close(&log);
	notes_free(missing);
	free(output.buffer);
	return err;
}
