// SPDX-License-Identifier: GPL-2.0-or-later
/* The sampled files of a run, as series of readings. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/visit.h"
#include "base/json.h"
#include "runfile/read/file.h"

struct reading_column {
	int number;
	const char *name, *unit;
};

/* A thread's or the job's last running totals. */
struct totals {
	uint64_t time_ns;
	double values[RUN_MAX_EVENTS];
};

struct readings_reader {
	struct run_file file;
	struct reading_visitor *visitor;
	struct reading reading;
	int time, begin, duration, scope, pid, tid, cpu;
	DECLARE_ARRAY(struct reading_column, columns);
	/* From a thread's id to the index of its totals. */
	json_t *threads;
	DECLARE_ARRAY(struct totals, totals);
};

static int add_column(struct readings_reader *reader, const struct table *table,
		      const char *heading, const char *name, const char *unit)
{
	int number = table_guarded_column(table, heading);
	struct reading_column *column;

	if (number < 0 || !name)
		return 0;
	column = array_push(&reader->columns);
	if (column)
		*column = (struct reading_column){ number, name, unit };
	return column ? 0 : -ENOMEM;
}

static int add_columns(struct readings_reader *reader, const struct table *table)
{
	enum reading_kind kind = reader->reading.kind;
	const json_t *manifest = reader->file.writer->manifest, *entry;
	const char *key = kind == READING_COUNTER ? "events" : "metrics";
	char heading[DOMAIN_NAME_SIZE + sizeof(RUN_ENERGY_SUFFIX)];
	int err = 0;
	size_t i;

	if (kind == READING_FREQUENCY_KHZ)
		return add_column(reader, table, "freq_khz", "frequency", NULL);
	if (kind == READING_ENERGY_UJ) {
		array_for_each(domain, &reader->file.run->domains) {
			snprintf(heading, sizeof(heading), "%s" RUN_ENERGY_SUFFIX, domain->name);
			err = err ?: add_column(reader, table, heading, domain->name, NULL);
		}
		return err;
	}
	json_array_foreach(json_object_get(manifest, key), i, entry)
		if (!err && (kind == READING_METRIC || reader->columns.count < RUN_MAX_EVENTS))
			err = add_column(reader, table, json_get_text(entry, "column", "?"),
					 json_get_text(entry, "name", NULL),
					 json_get_text(entry, "unit", ""));
	return err;
}

static int read_header(void *data, const struct table *table, struct error *error)
{
	struct readings_reader *reader = data;

	reader->time = table_column(table, reader->reading.kind == READING_ENERGY_UJ ? "end_ns" :
										       "time_ns");
	reader->begin = table_column(table, "begin_ns");
	reader->duration = table_column(table, "duration_ns");
	reader->scope = table_column(table, "scope");
	reader->pid = table_column(table, "pid");
	reader->tid = table_column(table, "tid");
	reader->cpu = table_column(table, "cpu");
	return reader->time < 0 ? -EINVAL : add_columns(reader, table);
}

static uint64_t number_or(const struct table *table, int column, uint64_t fallback)
{
	struct error ignored;
	uint64_t value;

	return !*table_text(table, column) || table_number(table, column, &value, &ignored) ?
		       fallback :
		       value;
}

static struct totals *totals_of(struct readings_reader *reader, const struct table *table)
{
	const char *scope = table_text(table, reader->scope);
	bool is_job = !strcasecmp(scope, RUN_SCOPE_JOB);
	struct totals *totals;
	const json_t *index;
	char key[16];

	reader->reading.pid = is_job ? 0 : number_or(table, reader->pid, 0);
	reader->reading.tid = is_job ? 0 : number_or(table, reader->tid, 0);
	snprintf(key, sizeof(key), "%u", reader->reading.tid);
	index = json_object_get(reader->threads, key);
	totals = index ? &reader->totals.items[json_integer_value(index)] :
			 array_push(&reader->totals);
	if (totals && !index) {
		totals->time_ns = reader->file.writer->start_ns;
		json_put(reader->threads, key, json_integer(totals - reader->totals.items));
	}
	if (!strcasecmp(scope, RUN_SCOPE_ENDED))
		json_object_del(reader->threads, key);
	return totals;
}

static int read_row(void *data, const struct table *table, struct error *error)
{
	struct readings_reader *reader = data;
	struct reading *reading = &reader->reading;
	struct totals *totals = NULL;
	uint64_t begin_ns, end_ns;
	int err = table_number(table, reader->time, &end_ns, error);

	if (err)
		return err;
	begin_ns = number_or(table, reader->begin, end_ns - number_or(table, reader->duration, 0));
	if (reading->kind == READING_COUNTER) {
		totals = totals_of(reader, table);
		if (!totals)
			return -ENOMEM;
		begin_ns = totals->time_ns;
		totals->time_ns = end_ns;
	}
	reading->cpu = (int)number_or(table, reader->cpu, RUN_UNKNOWN);
	reading->begin_ns = run_time_ns(reader->file.run, reading->writer, begin_ns);
	reading->end_ns = run_time_ns(reader->file.run, reading->writer, end_ns);
	if (reading->begin_ns < -INT64_MAX / 2 || reading->end_ns > INT64_MAX / 2 ||
	    reading->end_ns < reading->begin_ns)
		return -EINVAL;

	for (size_t i = 0; !err && i < reader->columns.count; i++) {
		const struct reading_column *column = &reader->columns.items[i];
		double value;

		if (!*table_text(table, column->number) ||
		    table_real(table, column->number, &value, error))
			continue;
		reading->name = column->name;
		reading->unit = column->unit;
		/* Scaled totals can fall a little. */
		reading->value = totals ? fmax(value - totals->values[i], 0) : value;
		if (totals)
			totals->values[i] += reading->value;
		err = reader->visitor->take(reader->visitor, reading);
	}
	return err;
}

static int read_file(struct run *run, struct run_writer *writer, enum reading_kind kind,
		     struct reading_visitor *visitor)
{
	static const char *const names[] = { [READING_COUNTER] = RUN_COUNTERS,
					     [READING_ENERGY_UJ] = RUN_ENERGY,
					     [READING_FREQUENCY_KHZ] = RUN_DECISIONS,
					     [READING_METRIC] = RUN_METRICS };
	const struct run_table_reader format = { kind == READING_ENERGY_UJ ? "end_ns" : "time_ns",
						 read_header, read_row };
	struct readings_reader reader = { .visitor = visitor,
					  .reading = { .writer = writer, .kind = kind } };
	int err;

	if (!run_file_is_expected(run, writer, names[kind]) ||
	    !run_file_open(&reader.file, run, writer, names[kind]))
		return 0;
	reader.threads = json_object();
	err = run_file_read_table(&reader.file, &format, &reader);
	/* Loading has noted any damage. */
	fclose(reader.file.stream);
	json_decref(reader.threads);
	free(reader.totals.items);
	free(reader.columns.items);
	return err;
}

int run_visit_readings(struct run *run, struct run_writer *writer, struct reading_visitor *visitor)
{
	int err = 0;

	for (int kind = 0; !err && kind <= READING_METRIC; kind++)
		err = read_file(run, writer, kind, visitor);
	return err;
}
