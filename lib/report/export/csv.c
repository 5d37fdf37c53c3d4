// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes the calls and the readings as two CSV tables, a line at a time. */

#include "base/cell.h"
#include "base/text.h"
#include "report/export/columns.h"
#include "report/export/formats.h"
#include "report/levels.h"

/* A number with its comma and its sign. */
#define NUMBER_SIZE 22

struct csv_writer {
	struct accumulator accumulator;
	const struct run *run;
	FILE *out;
	struct columns columns;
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

static void put_name_and_host(FILE *out, const char *name, const struct run_rank *rank)
{
	cell_print(out, name, strlen(name));
	fputc_unlocked(',', out);
	cell_print(out, rank->host, strlen(rank->host));
}

static void write_call(const struct csv_writer *writer, const struct item *item,
		       const struct call *call)
{
	char line[NUMBER_SIZE * (MAX_COLUMNS + 10)], *at = line;
	const struct run_rank *rank = item->rank;
	const struct run_region *region = &writer->run->regions.items[call->region];
	struct call_details details;

	put_name_and_host(writer->out, region->name, rank);
	at = put_if(at, rank->number != RUN_UNKNOWN, rank->number);
	at = put_if(at, true, item->pid);
	at = put_if(at, true, item->tid);
	at = put_signed(at, run_time_ns(writer->run, rank, call->begin_ns));
	at = put_signed(at, run_time_ns(writer->run, rank, call->end_ns));
	at = put_if(at, true, call->length_ns);
	at = put_signed(at, call->begin_cpu);
	at = put_signed(at, call->end_cpu);

	details_of_call(&details, item, call);
	for (size_t i = 0; i < writer->columns.count; i++) {
		uint64_t value;
		bool is_known = column_value(&writer->columns.items[i], &details, &value);

		at = put_if(at, is_known, value);
	}
	fwrite_unlocked(line, 1, at - line, writer->out);
	if (writer->run->sites.list.count) {
		fputc_unlocked(',', writer->out);
		cell_print(writer->out, region->label, strlen(region->label));
	}
	fputc_unlocked('\n', writer->out);
}

static int write_calls(struct accumulator *accumulator, const struct item *item)
{
	array_for_each(call, &item->calls)
		write_call(container_of(accumulator, struct csv_writer, accumulator), item, call);
	return 0;
}

int export_calls_csv(struct summary *summary, FILE *out, struct error *error)
{
	struct csv_writer writer = { { ITEM_CALLS, write_calls }, &summary->run, out };

	columns_find(&writer.columns, summary);
	fputs("region,host,rank,pid,tid,begin_ns,end_ns,length_ns,begin_cpu,end_cpu", out);
	for (size_t i = 0; i < writer.columns.count; i++) {
		fputc(',', out);
		cell_print(out, writer.columns.items[i].name, strlen(writer.columns.items[i].name));
	}
	fputs(summary->run.sites.list.count ? ",label\n" : "\n", out);
	return summary_explain_error(summary, run_rescan(&summary->run, NULL, &writer.accumulator),
				     error);
}

static int write_reading(struct accumulator *accumulator, const struct item *item)
{
	struct csv_writer *writer = container_of(accumulator, struct csv_writer, accumulator);
	const struct reading *reading = &item->reading;
	char line[NUMBER_SIZE * 8], *at = line;
	struct interval interval;

	if (!reading_interval(&interval, writer->run, item))
		return 0;
	fprintf(writer->out, "%s,", reading->group);
	put_name_and_host(writer->out, reading->name, item->rank);
	at = put_if(at, item->rank->number != RUN_UNKNOWN, item->rank->number);
	at = put_if(at, item->tid, item->pid);
	at = put_if(at, item->tid, item->tid);
	at = put_if(at, reading->cpu != RUN_UNKNOWN, reading->cpu);
	at = put_signed(at, interval.begin_ns);
	at = put_signed(at, interval.end_ns);
	fprintf(writer->out, "%.*s,%.16g,", (int)(at - line), line, reading->value);
	cell_print(writer->out, reading->unit, strlen(reading->unit));
	fputc('\n', writer->out);
	return 0;
}

int export_readings_csv(struct summary *summary, FILE *out, struct error *error)
{
	struct csv_writer writer = { { ITEM_READINGS, write_reading }, &summary->run, out };

	fputs("kind,name,host,rank,pid,tid,cpu,begin_ns,end_ns,value,unit\n", out);
	return summary_explain_error(summary, run_rescan(&summary->run, NULL, &writer.accumulator),
				     error);
}
