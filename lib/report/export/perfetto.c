// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Writes the Trace Event format, which Perfetto reads. Each rank is a process with a number of our
 * own, since the process ids of different hosts may be equal.
 */

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/text.h"
#include "report/export/formats.h"
#include "report/export/lanes.h"
#include "report/levels.h"

struct perfetto {
	struct accumulator readings, delays;
	/* This has no regions unless the run has stacks. */
	struct diagnosis diagnosis;
	/* The tracks of the culprits in the rank that is being written. */
	struct map culprit_tracks;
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

/* Each thread has a track for its delays and one for its functions, and so has each CPU. */
static int begin_culprit(struct perfetto *trace, const char *name, const char *kind,
			 const char *owner, uint32_t number)
{
	char track_name[LANE_NAME_SIZE];
	ssize_t track;

	snprintf(track_name, sizeof(track_name), "%s %u", owner, number);
	track = map_get(&trace->culprit_tracks, track_name);
	if (track == MAP_ABSENT) {
		track = (ssize_t)++trace->last_track;
		if (map_put(&trace->culprit_tracks, track_name, track))
			return -ENOMEM;
		put_name(trace, "thread_name", track, track_name);
	}
	begin_event(trace, 'X', name);
	fprintf(trace->out, ",\"cat\":\"culprit\",\"tid\":%zd,\"args\":{\"kind\":\"%s\"", track,
		kind);
	return 0;
}

static void put_argument(FILE *out, const char *key, const char *text)
{
	if (!text)
		return;
	fprintf(out, ",\"%s\":", key);
	json_print_text(out, text);
}

static void end_culprit(const struct perfetto *trace, int64_t begin_ns, uint64_t length_ns)
{
	put_time(trace->out, "},\"ts\":", MAX(begin_ns, 0));
	put_time(trace->out, ",\"dur\":", length_ns);
	fputc_unlocked('}', trace->out);
}

/* A row that sums up several delays is drawn as one, as long as all of them together. */
static int write_delay(struct accumulator *accumulator, const struct item *item)
{
	struct perfetto *trace = container_of(accumulator, struct perfetto, delays);
	const struct delay *delay = &item->delay;
	const char *kind = delay_kind_names[delay->kind];

	if (begin_culprit(trace, delay->name ?: kind, kind,
			  delay->tid ? "culprits of thread" : "culprits on CPU",
			  delay->tid ?: delay->cpu))
		return -ENOMEM;
	put_argument(trace->out, "evidence", delay_evidence_names[delay->evidence]);
	put_argument(trace->out, "detail", delay->detail);
	put_argument(trace->out, "waker", delay->waker);
	put_number(trace->out, ",\"cpu\":", delay->cpu);
	if (delay->culprit_pid)
		put_number(trace->out, ",\"culprit_pid\":", delay->culprit_pid);
	end_culprit(trace, run_time_ns(trace->run, item->rank, delay->begin_ns), delay->lost_ns);
	return 0;
}

static int write_functions(struct perfetto *trace, const struct run_rank *rank)
{
	const struct diagnosis *diagnosis = &trace->diagnosis;

	array_for_each(finding, &diagnosis->findings) {
		const struct culprit *root = culprits_root(&finding->culprits);

		if (!root || root->kind != CULPRIT_FUNCTION)
			continue;
		array_for_each(call, &diagnosis->regions[finding->region].calls) {
			if (call->rank != run_rank_index(trace->run, rank) ||
			    !call->finding_culprit ||
			    call->finding_culprit != finding->call_culprit)
				continue;
			if (begin_culprit(trace, root->name, "function", "slow calls of thread",
					  call->tid))
				return -ENOMEM;
			end_culprit(trace, (int64_t)call->begin_ns, (uint64_t)call->span_ns);
		}
	}
	return 0;
}

static int write_process(struct perfetto *trace, struct summary *summary,
			 const struct run_rank *rank, struct error *error)
{
	char name[LANE_NAME_SIZE];
	int err;

	trace->process = 1 + run_rank_index(trace->run, rank);
	put_name(trace, "process_name", trace->process, lanes_name_rank(name, trace->run, rank));
	err = lanes_write(summary, rank, &trace->columns, &trace->lanes, error);
	if (err)
		return err;
	err = run_rescan(&summary->run, rank, &trace->readings)	      ?:
		      run_rescan(&summary->run, rank, &trace->delays) ?:
									write_functions(trace, rank);
	map_free(&trace->culprit_tracks);
	return summary_explain_error(summary, err, error);
}

int export_perfetto(struct summary *summary, FILE *out, struct error *error)
{
	struct perfetto trace = { .readings = { ITEM_READINGS, write_reading },
				  .delays = { ITEM_DELAY, write_delay },
				  .lanes = { begin_lane, write_span },
				  .run = &summary->run,
				  .out = out,
				  .last_track = summary->run.ranks.count };
	int err = 0;

	if (summary->parts & SUMMARY_QUANTILES)
		err = summary_explain_error(summary, diagnosis_make(&trace.diagnosis, summary),
					    error);
	columns_find(&trace.columns, summary);
	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
	      "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_sort_index\",\"args\":{\"sort_index\":0}}",
	      out);
	array_for_each(rank, &summary->run.ranks)
		err = err ?: write_process(&trace, summary, rank, error);
	fputs("\n]}\n", out);
	diagnosis_free(&trace.diagnosis);
	return err;
}
