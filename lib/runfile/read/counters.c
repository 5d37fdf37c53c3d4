// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads counters.csv. Its counts are running totals, so the last row of each wins. */

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "base/cell.h"
#include "base/json.h"
#include "base/text.h"
#include "runfile/read/file.h"

/* Two perf events on one thread differ by a little, which is not another thread. */
#define OTHER_MIN_SHARE 1000

enum {
	TIME,
	SCOPE,
	PID,
	TID,
	NAME,
	NR_FIXED_COLUMNS
};

struct counters_reader {
	struct run_file file;
	int fixed[NR_FIXED_COLUMNS];
	/* By the index in the run's events; -1 if this file does not have it. */
	int values[RUN_MAX_EVENTS];
	int coverages[RUN_MAX_EVENTS];
	/* From the ids of threads that have not ended to their index in the run. */
	json_t *live;
	struct count job[RUN_MAX_EVENTS];
};

static struct run_event *get_event(struct run *run, const char *name)
{
	char escaped[TEXT_ESCAPED_SIZE(RUN_EVENT_NAME_SIZE)];

	if (strlen(name) >= RUN_EVENT_NAME_SIZE ||
	    strlen(text_escape(escaped, name)) >= RUN_EVENT_NAME_SIZE)
		return NULL;
	for (size_t i = 0; i < run->nr_events; i++)
		if (!strcmp(run->events[i].name, escaped))
			return &run->events[i];
	if (run->nr_events == RUN_MAX_EVENTS)
		return NULL;

	memcpy(run->events[run->nr_events].name, escaped, RUN_EVENT_NAME_SIZE);
	return &run->events[run->nr_events++];
}

static int find_event_columns(struct counters_reader *reader, const struct table *table,
			      const json_t *description, struct error *error)
{
	const char *column = json_get_text(description, "column", "");
	char coverage[RUN_EVENT_NAME_SIZE + sizeof(RUN_COVERAGE_SUFFIX)];
	struct run *run = reader->file.run;
	struct run_event *event = get_event(run, json_get_text(description, "name", ""));

	if (!event)
		return error_set(error, -EINVAL,
				 "the run has more than %d events, or one has too long a name",
				 RUN_MAX_EVENTS);

	event->is_time = text_ends_with(column, "_ns");
	snprintf(coverage, sizeof(coverage), "%s" RUN_COVERAGE_SUFFIX, event->name);
	reader->coverages[event - run->events] = table_column(table, coverage);
	return table_require(table, column, &reader->values[event - run->events], error);
}

static int read_header(void *data, const struct table *table, struct error *error)
{
	static const char *const names[] = { "time_ns", "scope", "pid", "tid", "name" };
	struct counters_reader *reader = data;
	const json_t *events = json_object_get(reader->file.writer->manifest, "events"), *event;
	int err = 0;
	size_t i;

	for (i = 0; !err && i < NR_FIXED_COLUMNS; i++)
		err = table_require(table, names[i], &reader->fixed[i], error);

	memset(reader->values, -1, sizeof(reader->values));
	json_array_foreach(events, i, event)
		if (!err && json_get_text(event, "source", NULL))
			err = find_event_columns(reader, table, event, error);
	return err;
}

static int read_counts(const struct counters_reader *reader, const struct table *table,
		       struct count *counts, struct error *error)
{
	for (size_t i = 0; i < reader->file.run->nr_events; i++) {
		uint64_t value, coverage = PPM;
		int err;

		if (!*table_text(table, reader->values[i]))
			continue;

		err = table_number(table, reader->values[i], &value, error);
		if (!err && reader->coverages[i] >= 0)
			err = table_number(table, reader->coverages[i], &coverage, error);
		if (err)
			return err;
		counts[i] = (struct count){ value, MIN(coverage, PPM), true };
	}
	return 0;
}

static struct run_thread *add_thread(struct counters_reader *reader)
{
	struct run *run = reader->file.run;
	struct run_thread *thread = array_push(&run->threads);

	if (thread)
		thread->writer = reader->file.writer - run->writers.items;
	return thread;
}

static void set_name(struct run_thread *thread, const char *name)
{
	char shortened[sizeof(thread->name)], escaped[TEXT_ESCAPED_SIZE(sizeof(thread->name))];
	size_t length = sizeof(shortened);

	name += *name == CELL_GUARD;
	do
		snprintf(shortened, length--, "%s", name);
	while (strlen(text_escape(escaped, shortened)) >= sizeof(thread->name));
	memcpy(thread->name, escaped, sizeof(thread->name));
}

static int read_thread(struct counters_reader *reader, const struct table *table,
		       const struct count *counts, bool has_ended, struct error *error)
{
	const char *key = table_text(table, reader->fixed[TID]);
	const json_t *index = json_object_get(reader->live, key);
	struct run *run = reader->file.run;
	struct run_thread *thread;
	uint64_t pid, tid;
	int err;

	err = table_number(table, reader->fixed[PID], &pid, error);
	if (!err)
		err = table_number(table, reader->fixed[TID], &tid, error);
	if (err)
		return err;

	thread = index ? &run->threads.items[json_integer_value(index)] : add_thread(reader);
	if (!thread || (!index && json_object_set_new(reader->live, key,
						      json_integer(thread - run->threads.items))))
		return error_no_memory(error);
	/* The kernel may give the id to a later thread. */
	if (has_ended)
		json_object_del(reader->live, key);

	thread->pid = pid;
	thread->tid = tid;
	set_name(thread, table_text(table, reader->fixed[NAME]));
	memcpy(thread->counts, counts, sizeof(thread->counts));
	return 0;
}

static int read_row(void *data, const struct table *table, struct error *error)
{
	struct counters_reader *reader = data;
	const char *scope = table_text(table, reader->fixed[SCOPE]);
	bool has_ended = !strcasecmp(scope, RUN_SCOPE_ENDED);
	struct count counts[RUN_MAX_EVENTS] = { 0 };
	uint64_t time_ns;
	int err;

	err = table_number(table, reader->fixed[TIME], &time_ns, error);
	if (!err)
		err = read_counts(reader, table, counts, error);
	if (err)
		return err;

	run_file_saw_time(&reader->file, time_ns);
	if (has_ended || !strcasecmp(scope, RUN_SCOPE_THREAD))
		return read_thread(reader, table, counts, has_ended, error);
	if (strcasecmp(scope, RUN_SCOPE_JOB) != 0)
		return error_set(error, -EINVAL, "line %lu has the unknown scope '%.40s'",
				 table->line_number, scope);

	memcpy(reader->job, counts, sizeof(counts));
	return 0;
}

static void add_count(struct count *sum, struct count count)
{
	if (!count.known)
		return;
	sum->coverage_ppm = sum->known ? MIN(sum->coverage_ppm, count.coverage_ppm) :
					 count.coverage_ppm;
	sum->value += count.value;
	sum->known = true;
}

/* Adds the writer's totals to the run's, and a row for what its threads leave over. */
static int add_totals(struct counters_reader *reader, size_t first_thread)
{
	struct count left_over[RUN_MAX_EVENTS] = { 0 };
	struct run *run = reader->file.run;
	struct run_thread *other;
	bool matters = false;

	for (size_t i = 0; i < run->nr_events; i++) {
		struct count job = reader->job[i], threads = { 0 };

		for (size_t t = first_thread; t < run->threads.count; t++)
			add_count(&threads, run->threads.items[t].counts[i]);

		/* The difference of two estimates would be mostly error. */
		if (!job.known || job.coverage_ppm < PPM ||
		    (threads.known && threads.coverage_ppm < PPM)) {
			add_count(&run->events[i].total, job.known ? job : threads);
			continue;
		}

		/* The job's row comes last, so it is behind in a file that is cut off. */
		job.value = MAX(job.value, threads.value);
		add_count(&run->events[i].total, job);
		left_over[i] = (struct count){ job.value - threads.value, PPM, true };
		matters |= left_over[i].value > job.value / OTHER_MIN_SHARE;
	}
	if (!matters)
		return 0;

	other = add_thread(reader);
	if (!other)
		return -ENOMEM;
	set_name(other, "other");
	memcpy(other->counts, left_over, sizeof(left_over));
	return 0;
}

static int read_file(struct run *run, struct run_writer *writer)
{
	static const struct run_table_reader format = { "time_ns", read_header, read_row };
	struct counters_reader reader = { 0 };
	size_t first_thread = run->threads.count;
	int err;

	if (!run_file_open(&reader.file, run, writer, RUN_COUNTERS))
		return 0;

	reader.live = json_object();
	err = run_file_read_table(&reader.file, &format, &reader);
	if (!err)
		err = add_totals(&reader, first_thread);
	json_decref(reader.live);
	run_file_close(&reader.file);
	return err;
}

int run_read_counters(struct run *run)
{
	array_for_each(writer, &run->writers) {
		int err = read_file(run, writer);

		if (err)
			return err;
	}
	return 0;
}
