// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes counters.csv, whose rows hold the running totals of one thread or of the whole job. */

#include <stdlib.h>
#include <sys/param.h>

#include "base/cell.h"
#include "base/text.h"
#include "runfile/read/file.h"

enum fixed_column {
	TIME,
	SCOPE,
	PID,
	TID,
	NAME,
	NR_FIXED_COLUMNS
};

/* The totals that the readings of a thread, or of the job, have reached. */
struct reached {
	uint64_t time_ns;
	uint64_t values[RUN_MAX_EVENTS];
};

struct counters_file {
	struct run_file file;
	int fixed[NR_FIXED_COLUMNS];
	/* The columns by the index in run.events, or -1 where this file has none. */
	int values[RUN_MAX_EVENTS], coverages[RUN_MAX_EVENTS];
	/* The number of each thread that has not ended, by its tid. */
	struct map live;
	size_t nr_threads;
	/* The job comes first, and then the threads by number. */
	DECLARE_ARRAY(struct reached, reached);
};

/* Returns the event's index in the run, which gains the event if need be, or -1. */
static int get_event(struct run *run, const char *name)
{
	char escaped[TEXT_ESCAPED_SIZE(RUN_EVENT_NAME_SIZE)];
	int index;

	if (strlen(name) >= RUN_EVENT_NAME_SIZE ||
	    strlen(text_escape(escaped, name)) >= RUN_EVENT_NAME_SIZE)
		return -1;
	index = run_find_event(run, escaped);
	if (index >= 0 || run->nr_events == RUN_MAX_EVENTS)
		return index;

	memcpy(run->events[run->nr_events].name, escaped, strlen(escaped) + 1);
	return (int)run->nr_events++;
}

static int find_event_columns(struct counters_file *counters, const struct table *table,
			      const json_t *description, struct error *error)
{
	const char *column = json_get_text(description, "column", "");
	char coverage[RUN_EVENT_NAME_SIZE + sizeof(RUN_COVERAGE_SUFFIX)];
	struct run *run = counters->file.run;
	int index = get_event(run, json_get_text(description, "name", ""));

	if (index < 0)
		return error_set(error, -EINVAL,
				 "the run has more than %d events, or one has too long a name",
				 RUN_MAX_EVENTS);

	run->events[index].is_time = text_ends_with(column, "_ns");
	snprintf(coverage, sizeof(coverage), "%s" RUN_COVERAGE_SUFFIX, run->events[index].name);
	counters->coverages[index] = table_column(table, coverage);
	return table_require(table, column, &counters->values[index], error);
}

static int read_header(struct run_file *file, const struct table *table, struct error *error)
{
	static const char *const names[] = { "time_ns", "scope", "pid", "tid", "name" };
	struct counters_file *counters = container_of(file, struct counters_file, file);
	const json_t *events = json_object_get(file->rank->manifest, "events"), *event;
	int err = 0;
	size_t i;

	for (i = 0; !err && i < NR_FIXED_COLUMNS; i++)
		err = table_require(table, names[i], &counters->fixed[i], error);

	memset(counters->values, -1, sizeof(counters->values));
	json_array_foreach(events, i, event)
		if (!err && json_get_text(event, "source", NULL))
			err = find_event_columns(counters, table, event, error);
	return err;
}

static int read_counts(const struct counters_file *counters, const struct table *table,
		       struct count *counts, struct error *error)
{
	for (size_t i = 0; i < counters->file.run->nr_events; i++) {
		uint64_t value, coverage = PPM;
		int err;

		if (!*table_text(table, counters->values[i]))
			continue;

		err = table_number(table, counters->values[i], &value, error);
		if (!err && counters->coverages[i] >= 0)
			err = table_number(table, counters->coverages[i], &coverage, error);
		if (err)
			return err;
		counts[i] = (struct count){ value, MIN(coverage, PPM), true };
	}
	return 0;
}

static int read_thread(struct counters_file *counters, const struct table *table, bool has_ended,
		       struct item *item, struct error *error)
{
	const char *name = table_text(table, counters->fixed[NAME]);
	uint64_t pid, tid;
	ssize_t number;
	int err = table_number(table, counters->fixed[PID], &pid, error) ?:
			  table_number(table, counters->fixed[TID], &tid, error);

	if (err)
		return err;
	number = map_get_number(&counters->live, tid);
	if (number == MAP_ABSENT) {
		number = (ssize_t)counters->nr_threads++;
		err = map_put_number(&counters->live, tid, number);
	}
	/* The kernel may give the tid to a later thread. */
	if (has_ended)
		map_remove_number(&counters->live, tid);

	item->pid = pid;
	item->tid = tid;
	item->counts.thread = number;
	item->counts.thread_name = name + (*name == CELL_GUARD);
	return err;
}

/* Gives the growth of each total since the last row of the same thread. */
static int emit_readings(struct counters_file *counters, const struct item *row)
{
	const struct run *run = counters->file.run;
	size_t index = row->counts.is_job ? 0 : row->counts.thread + 1;
	struct reached *reached;
	int err = 0;

	while (counters->reached.count <= index) {
		reached = array_push(&counters->reached);
		if (!reached)
			return -ENOMEM;
		reached->time_ns = row->rank->start_ns;
	}

	reached = &counters->reached.items[index];
	for (size_t i = 0; !err && i < run->nr_events; i++) {
		/* A total that is scaled up from part of the time can fall a little. */
		uint64_t total = MAX(row->counts.values[i].value, reached->values[i]);
		struct item item = { ITEM_COUNTER_READING, row->rank, row->pid, row->tid,
				     .reading = { .group = "counter",
						  .form = READING_AMOUNT,
						  .name = run->events[i].name,
						  .unit = run->events[i].is_time ? "ns" : "",
						  .index = i,
						  .cpu = RUN_UNKNOWN,
						  .begin_ns = reached->time_ns,
						  .end_ns = row->counts.time_ns,
						  .value = (double)(total - reached->values[i]),
						  .amount = total - reached->values[i] } };

		reached->values[i] = total;
		if (row->counts.values[i].known)
			err = scan_emit(counters->file.scan, &item);
	}
	reached->time_ns = row->counts.time_ns;
	return err;
}

static int read_row(struct run_file *file, const struct table *table, struct error *error)
{
	struct counters_file *counters = container_of(file, struct counters_file, file);
	const char *scope = table_text(table, counters->fixed[SCOPE]);
	bool has_ended = !strcasecmp(scope, RUN_SCOPE_ENDED);
	struct count values[RUN_MAX_EVENTS] = { 0 };
	struct item item = { ITEM_COUNTS, file->rank, .counts.values = values };
	int err = table_number(table, counters->fixed[TIME], &item.counts.time_ns, error) ?:
			  read_counts(counters, table, values, error);

	if (err)
		return err;

	run_file_saw_time(file, item.counts.time_ns);
	item.counts.is_job = !strcasecmp(scope, RUN_SCOPE_JOB);
	if (has_ended || !strcasecmp(scope, RUN_SCOPE_THREAD))
		err = read_thread(counters, table, has_ended, &item, error);
	else if (!item.counts.is_job)
		err = error_set(error, -EINVAL, "line %lu has the unknown scope '%.40s'",
				table->line_number, scope);

	err = err ?: scan_emit(file->scan, &item);
	if (!err && scan_wants(file->scan, ITEM_COUNTER_READING))
		err = emit_readings(counters, &item);
	return err;
}

static int decode(struct scan *scan, struct run_rank *rank)
{
	static const struct run_table_format format = { "time_ns", read_header, read_row };
	struct counters_file counters = { 0 };
	int err = run_file_decode_table(&counters.file, scan, rank, RUN_COUNTERS, &format);

	map_free(&counters.live);
	free(counters.reached.items);
	return err;
}

const struct decoder_ops counters_decoder = { ITEM_COUNTS | ITEM_COUNTER_READING, NULL, decode };
