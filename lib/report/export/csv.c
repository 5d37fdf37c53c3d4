// SPDX-License-Identifier: GPL-2.0-or-later

#include <inttypes.h>

#include "base/cell.h"
#include "base/text.h"
#include "report/export/columns.h"
#include "report/export/export.h"

struct csv_writer {
	struct call_visitor calls;
	struct reading_visitor readings;
	const struct run *run;
	struct columns columns;
	FILE *out;
};

static char *put_signed(char *at, int64_t value)
{
	return text_put_u64(stpcpy(at, value < 0 ? ",-" : ","),
			    value < 0 ? -(uint64_t)value : (uint64_t)value);
}

static char *put_if(char *at, bool is_known, uint64_t value)
{
	*at++ = ',';
	return is_known ? text_put_u64(at, value) : at;
}

static void put_name_and_host(FILE *out, const char *name, const struct run_writer *writer)
{
	cell_print(out, name, strlen(name));
	fputc_unlocked(',', out);
	cell_print(out, writer->host, strlen(writer->host));
}

static int write_call(struct call_visitor *visitor, const struct call *call)
{
	struct csv_writer *writer = container_of(visitor, struct csv_writer, calls);
	char line[22 * (MAX_COLUMNS + 10)], *at = line;

	put_name_and_host(writer->out, writer->run->regions.items[call->region].name, call->writer);
	at = put_if(at, call->writer->rank != RUN_UNKNOWN, call->writer->rank);
	at = put_if(at, true, call->pid);
	at = put_if(at, true, call->tid);
	at = put_signed(at, call->begin_ns);
	at = put_signed(at, call->end_ns);
	at = put_if(at, true, call->length_ns);
	at = put_signed(at, call->begin_cpu);
	at = put_signed(at, call->end_cpu);
	for (size_t i = 0; i < writer->columns.count; i++) {
		uint64_t value;
		bool is_known = column_value(&writer->columns.items[i], call, &value);

		at = put_if(at, is_known, value);
	}
	*at++ = '\n';
	fwrite_unlocked(line, 1, at - line, writer->out);
	return 0;
}

int export_calls_csv(struct run *run, FILE *out)
{
	struct csv_writer writer = { .calls.take = write_call, .run = run, .out = out };

	columns_find(&writer.columns, run);
	fputs("region,host,rank,pid,tid,begin_ns,end_ns,length_ns,begin_cpu,end_cpu", out);
	for (size_t i = 0; i < writer.columns.count; i++) {
		fputc(',', out);
		cell_print(out, writer.columns.items[i].name, strlen(writer.columns.items[i].name));
	}
	fputc('\n', out);
	return run_visit_calls(run, NULL, &writer.calls);
}

static int write_reading(struct reading_visitor *visitor, const struct reading *reading)
{
	static const char *const kinds[] = { "counter", "energy", "frequency", "metric" };
	struct csv_writer *writer = container_of(visitor, struct csv_writer, readings);
	const char *const units[] = { reading_is_time(writer->run, reading) ? "ns" : "", "uJ",
				      "kHz", reading->unit };
	char line[22 * 8], *at = line;

	fprintf(writer->out, "%s,", kinds[reading->kind]);
	put_name_and_host(writer->out, reading->name, reading->writer);
	at = put_if(at, reading->writer->rank != RUN_UNKNOWN, reading->writer->rank);
	at = put_if(at, reading->tid, reading->pid);
	at = put_if(at, reading->tid, reading->tid);
	at = put_if(at, reading->cpu >= 0, reading->cpu);
	at = put_signed(at, reading->begin_ns);
	at = put_signed(at, reading->end_ns);
	fprintf(writer->out, "%.*s,%.16g,", (int)(at - line), line, reading->value);
	cell_print(writer->out, units[reading->kind], strlen(units[reading->kind]));
	fputc('\n', writer->out);
	return 0;
}

int export_readings_csv(struct run *run, FILE *out)
{
	struct csv_writer writer = { .readings.take = write_reading, .run = run, .out = out };
	int err = 0;

	fputs("kind,name,host,rank,pid,tid,cpu,begin_ns,end_ns,value,unit\n", out);
	array_for_each(each, &run->writers)
		err = err ?: run_visit_readings(run, each, &writer.readings);
	return err;
}
