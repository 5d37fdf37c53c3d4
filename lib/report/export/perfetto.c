// SPDX-License-Identifier: GPL-2.0-or-later
/* The Trace Event format. Each writer is a process, since hosts may share process ids. */

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "base/json.h"
#include "report/export/export.h"
#include "report/export/lanes.h"

struct perfetto {
	struct reading_visitor visitor;
	struct run *run;
	struct columns columns;
	FILE *out;
	size_t process;
	/* Viewers take a thread's id to be unique in the whole trace. */
	size_t last_track;
};

/* Microseconds, with every digit. */
static void put_time(FILE *out, const char *key, int64_t ns)
{
	fprintf(out, ",\"%s\":%" PRId64 ".%03d", key, ns / 1000, (int)(ns % 1000));
}

static void begin_event(const struct perfetto *trace, char phase, const char *name)
{
	fprintf(trace->out, ",\n{\"ph\":\"%c\",\"pid\":%zu,\"name\":", phase, trace->process);
	json_print_text(trace->out, name);
}

static void put_name(const struct perfetto *trace, const char *what, size_t track, const char *name)
{
	begin_event(trace, 'M', what);
	fprintf(trace->out, ",\"tid\":%zu,\"args\":{\"name\":", track);
	json_print_text(trace->out, name);
	fputs("}}", trace->out);
}

static void write_span(const struct perfetto *trace, const struct lanes *lanes,
		       const struct span *span)
{
	begin_event(trace, 'X', trace->run->regions.items[span->region].name);
	put_time(trace->out, "ts", span->begin_ns);
	put_time(trace->out, "dur", span->end_ns - span->begin_ns);
	fprintf(trace->out, ",\"tid\":%zu,\"args\":{\"cpu\":%u", trace->last_track, span->cpu);
	for (size_t i = span->first_value; i < span->first_value + span->nr_values; i++) {
		fputc(',', trace->out);
		json_print_text(trace->out,
				trace->columns.items[lanes->values.items[i].column].name);
		fprintf(trace->out, ":%" PRIu64, lanes->values.items[i].value);
	}
	fputs("}}", trace->out);
}

static int write_reading(struct reading_visitor *visitor, const struct reading *reading)
{
	struct perfetto *trace = container_of(visitor, struct perfetto, visitor);
	struct level level;

	if (!level_of(&level, trace->run, reading) || !isfinite(level.value))
		return 0;
	begin_event(trace, 'C', level.name);
	put_time(trace->out, "ts", MAX(reading->begin_ns, 0));
	fputs(",\"args\":{", trace->out);
	json_print_text(trace->out, *level.unit ? level.unit : "value");
	fprintf(trace->out, ":%.10g}}", level.value);
	return 0;
}

static int write_process(struct perfetto *trace, struct run_writer *writer)
{
	char name[LANE_NAME_SIZE];
	struct lanes lanes;
	int err = lanes_read(&lanes, trace->run, writer, &trace->columns);

	trace->process = 1 + (writer - trace->run->writers.items);
	put_name(trace, "process_name", trace->process,
		 lanes_name_writer(name, trace->run, writer));
	for (size_t next = 0; !err && next < lanes.spans.count;) {
		const struct span *span = &lanes.spans.items[next], *end = lane_end(&lanes, span);

		put_name(trace, "thread_name", ++trace->last_track,
			 lane_name(name, trace->run, writer, span));
		for (; span < end; span++, next++)
			write_span(trace, &lanes, span);
	}
	lanes_free(&lanes);
	return err ?: run_visit_readings(trace->run, writer, &trace->visitor);
}

int export_perfetto(struct run *run, FILE *out)
{
	struct perfetto trace = { .visitor.take = write_reading,
				  .run = run,
				  .out = out,
				  .last_track = run->writers.count };
	int err = 0;

	columns_find(&trace.columns, run);
	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
	      "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_sort_index\",\"args\":{\"sort_index\":0}}",
	      out);
	array_for_each(writer, &run->writers)
		err = err ?: write_process(&trace, writer);
	fputs("\n]}\n", out);
	return err;
}
