// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Writes the Trace Event format, which Perfetto reads. Each rank is a process with a number of our
 * own, since the process ids of different hosts may be equal.
 */

#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "report/export/formats.h"
#include "report/export/lanes.h"
#include "report/levels.h"

struct perfetto {
	struct accumulator readings;
	struct lane_writer lanes;
	const struct run *run;
	FILE *out;
	struct columns columns;
	size_t process;
	/* Viewers take a thread's id to be unique in the whole trace, so the lanes are numbered. */
	size_t last_track;
};

/* A trace may have a hundred million calls, for which printf() would take most of the time. */
static void put_number(FILE *out, const char *before, uint64_t number)
{
	char digits[32];

	fputs_unlocked(before, out);
	fwrite_unlocked(digits, 1, text_put_u64(digits, number) - digits, out);
}

/* The format has microseconds. All three decimals are written, so that nothing is rounded. */
static void put_time(FILE *out, const char *before, uint64_t ns)
{
	char decimals[8];

	put_number(out, before, ns / NS_PER_US);
	text_put_u64(decimals, NS_PER_US + ns % NS_PER_US);
	*decimals = '.';
	fwrite_unlocked(decimals, 1, sizeof(".000") - 1, out);
}

static void begin_event(const struct perfetto *trace, char phase, const char *name)
{
	fputs_unlocked(",\n{\"ph\":\"", trace->out);
	fputc_unlocked(phase, trace->out);
	put_number(trace->out, "\",\"pid\":", trace->process);
	fputs_unlocked(",\"name\":", trace->out);
	json_print_text(trace->out, name);
}

static void put_name(const struct perfetto *trace, const char *what, size_t track, const char *name)
{
	begin_event(trace, 'M', what);
	fprintf(trace->out, ",\"tid\":%zu,\"args\":{\"name\":", track);
	json_print_text(trace->out, name);
	fputs("}}", trace->out);
}

static void begin_lane(struct lane_writer *writer, const char *name)
{
	struct perfetto *trace = container_of(writer, struct perfetto, lanes);

	put_name(trace, "thread_name", ++trace->last_track, name);
}

static void write_span(struct lane_writer *writer, const struct span *span)
{
	const struct perfetto *trace = container_of(writer, struct perfetto, lanes);
	const uint64_t *value = span->values;

	begin_event(trace, 'X', trace->run->regions.items[span->region].label);
	put_time(trace->out, ",\"ts\":", span->begin_ns);
	put_time(trace->out, ",\"dur\":", span->end_ns - span->begin_ns);
	put_number(trace->out, ",\"tid\":", trace->last_track);
	put_number(trace->out, ",\"args\":{\"cpu\":", span->cpu);
	for (uint64_t left = span->columns; left; left &= left - 1) {
		fputc_unlocked(',', trace->out);
		json_print_text(trace->out, trace->columns.items[__builtin_ctzll(left)].name);
		put_number(trace->out, ":", *value++);
	}
	fputs_unlocked("}}", trace->out);
}

static int write_reading(struct accumulator *accumulator, const struct item *item)
{
	struct perfetto *trace = container_of(accumulator, struct perfetto, readings);
	struct level level;

	if (!reading_level(&level, trace->run, item) || !isfinite(level.value))
		return 0;
	begin_event(trace, 'C', level.name);
	put_time(trace->out, ",\"ts\":", MAX(level.interval.begin_ns, 0));
	fputs(",\"args\":{", trace->out);
	json_print_text(trace->out, *level.unit ? level.unit : "value");
	fprintf(trace->out, ":%.10g}}", level.value);
	return 0;
}

static int write_process(struct perfetto *trace, struct summary *summary,
			 const struct run_rank *rank, struct error *error)
{
	char name[LANE_NAME_SIZE];

	trace->process = 1 + run_rank_index(trace->run, rank);
	put_name(trace, "process_name", trace->process, lanes_name_rank(name, trace->run, rank));
	return lanes_write(summary, rank, &trace->columns, &trace->lanes, error) ?:
		       summary_explain_error(summary,
					     run_rescan(&summary->run, rank, &trace->readings),
					     error);
}

int export_perfetto(struct summary *summary, FILE *out, struct error *error)
{
	struct perfetto trace = { .readings = { ITEM_READINGS, write_reading },
				  .lanes = { begin_lane, write_span },
				  .run = &summary->run,
				  .out = out,
				  .last_track = summary->run.ranks.count };
	int err = 0;

	columns_find(&trace.columns, summary);
	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
	      "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_sort_index\",\"args\":{\"sort_index\":0}}",
	      out);
	array_for_each(rank, &summary->run.ranks)
		err = err ?: write_process(&trace, summary, rank, error);
	fputs("\n]}\n", out);
	return err;
}
