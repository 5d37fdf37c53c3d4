// SPDX-License-Identifier: GPL-2.0-or-later
/* Sorts a rank's calls, which are stored in order of their ends, and assigns them to lanes. */

#include <stdlib.h>
#include <sys/param.h>

#include "base/temp_file.h"
#include "report/export/lanes.h"

#define SORTER_CAPACITY (16UL << 20)

/* The ends of a lane's open calls, from the outermost to the innermost. */
struct open_calls {
	DECLARE_ARRAY(int64_t, ends_ns);
};

struct lanes {
	struct accumulator accumulator;
	const struct summary *summary;
	const struct run_rank *rank;
	const struct columns *columns;
	struct lane_writer *writer;
	/*
	 * All calls; and those of the present thread that wait because they are not in its first
	 * lane.
	 */
	struct sorter all, overlapping;
	/* The call that was read last, and later the one that was written last. */
	struct span last;
	bool has_last;
	DECLARE_ARRAY(struct open_calls, stacks);
};

static int by_thread(const struct span *a, const struct span *b)
{
	return ORDER(a->pid, b->pid) ?: ORDER(a->tid, b->tid);
}

static int by_lane_and_time(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return by_thread(a, b)			       ?:
		       ORDER(a->lane, b->lane)	       ?:
		       ORDER(a->begin_ns, b->begin_ns) ?:
							 ORDER(b->end_ns, a->end_ns);
}

static void set_values(struct span *span, const struct columns *columns,
		       const struct call_details *details)
{
	size_t count = 0;

	span->columns = 0;
	for (size_t i = 0; i < columns->count; i++) {
		uint64_t value;

		if (!column_value(&columns->items[i], details, &value) ||
		    (!value && columns->items[i].source <= COLUMN_NOISE_NS))
			continue;
		span->columns |= 1ULL << i;
		span->values[count++] = value;
	}
	span->record.size = offsetof(struct span, values) + count * sizeof(*span->values);
}

static int take(struct accumulator *accumulator, const struct item *item)
{
	struct lanes *lanes = container_of(accumulator, struct lanes, accumulator);
	const struct run *run = &lanes->summary->run;
	struct span *span = &lanes->last;
	struct call_details details;

	/*
	 * A chosen timer starts just after the begin, so a call may seem to end before one inside
	 * it.
	 */
	if (span->pid != item->pid || span->tid != item->tid)
		span->end_ns = 0;
	span->pid = item->pid;
	span->tid = item->tid;
	array_for_each(call, &item->calls) {
		span->cpu = call->begin_cpu;
		span->region = call->region;
		span->begin_ns = MAX(run_time_ns(run, item->rank, call->begin_ns), 0);
		span->end_ns = MAX(MAX(run_time_ns(run, item->rank, call->end_ns), span->begin_ns),
				   span->end_ns);
		details_of_call(&details, item, call);
		set_values(span, lanes->columns, &details);
		sorter_add(&lanes->all, &span->record);
	}
	return lanes->all.err;
}

static const char *thread_name(const struct summary *summary, const struct run_rank *rank,
			       uint32_t tid)
{
	const struct thread_summary *threads = summary->threads.items;
	size_t low = 0, high = summary->threads.count;

	/* The threads are in the order of their ranks. */
	while (low < high) {
		size_t middle = (low + high) / 2;

		if (threads[middle].rank < rank)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < summary->threads.count && threads[low].rank == rank; low++)
		if (threads[low].tid == tid)
			return threads[low].name;
	return "thread";
}

static void end_lane(struct lanes *lanes)
{
	if (lanes->has_last && lanes->writer->end)
		lanes->writer->end(lanes->writer);
	lanes->has_last = false;
}

static void write_span(struct lanes *lanes, const struct span *span)
{
	char name[LANE_NAME_SIZE];

	if (span->lane != lanes->last.lane)
		end_lane(lanes);
	if (!lanes->has_last) {
		snprintf(name, sizeof(name), "%s %u%s",
			 thread_name(lanes->summary, lanes->rank, span->tid), span->tid,
			 span->lane ? ", overlapping calls" : "");
		lanes->writer->begin(lanes->writer, name);
		memcpy(&lanes->last, span, span->record.size);
		lanes->has_last = true;
	}
	lanes->writer->write(lanes->writer, span);
}

/* Closes the calls that have ended, and returns whether @span nests in those that are left. */
static bool fits(struct open_calls *stack, const struct span *span)
{
	while (stack->ends_ns.count &&
	       stack->ends_ns.items[stack->ends_ns.count - 1] <= span->begin_ns)
		stack->ends_ns.count--;
	return !stack->ends_ns.count ||
	       span->end_ns <= stack->ends_ns.items[stack->ends_ns.count - 1];
}

/* Writes a call at once if it fits the first lane, and otherwise keeps it for its own lane. */
static int place(struct lanes *lanes, const struct span *span)
{
	struct span later;
	int64_t *end_ns;
	size_t lane = 0;

	while (lane < lanes->stacks.count && !fits(&lanes->stacks.items[lane], span))
		lane++;
	if (lane == lanes->stacks.count && !array_push(&lanes->stacks))
		return -ENOMEM;
	end_ns = array_push(&lanes->stacks.items[lane].ends_ns);
	if (!end_ns)
		return -ENOMEM;
	*end_ns = span->end_ns;

	if (!lane) {
		write_span(lanes, span);
		return 0;
	}
	memcpy(&later, span, span->record.size);
	later.lane = lane;
	sorter_add(&lanes->overlapping, &later.record);
	return 0;
}

static int end_thread(struct lanes *lanes)
{
	const struct span *span;

	sorter_finish(&lanes->overlapping);
	while ((span = sorter_next(&lanes->overlapping)))
		write_span(lanes, span);
	end_lane(lanes);
	array_for_each(stack, &lanes->stacks)
		stack->ends_ns.count = 0;
	return sorter_clear(&lanes->overlapping);
}

static int write_threads(struct lanes *lanes)
{
	const struct span *span;
	int err = 0, end_err;

	sorter_finish(&lanes->all);
	while (!err && (span = sorter_next(&lanes->all))) {
		if (lanes->has_last && by_thread(span, &lanes->last))
			err = end_thread(lanes);
		err = err ?: place(lanes, span);
	}
	end_err = end_thread(lanes);
	return err ?: end_err;
}

int lanes_write(struct summary *summary, const struct run_rank *rank, const struct columns *columns,
		struct lane_writer *writer, struct error *error)
{
	struct lanes lanes = { { ITEM_CALLS, take },
			       summary,
			       rank,
			       columns,
			       writer,
			       .all = { by_lane_and_time, SORTER_CAPACITY },
			       .overlapping = { by_lane_and_time, SORTER_CAPACITY } };
	int err = run_rescan(&summary->run, rank, &lanes.accumulator) ?: write_threads(&lanes);

	err = sorter_clear(&lanes.all) ?: err;
	array_for_each(stack, &lanes.stacks)
		free(stack->ends_ns.items);
	free(lanes.stacks.items);

	if (!err || err == -ENOMEM || err == -ESTALE)
		return summary_explain_error(summary, err, error);
	return error_set(
		error, err,
		"cannot sort the calls in a temporary file in %s: %s; set TMPDIR to a folder with about 50 bytes free for each call",
		temp_file_folder(), strerror(-err));
}

const char *lanes_name_rank(char name[LANE_NAME_SIZE], const struct run *run,
			    const struct run_rank *rank)
{
	int length = rank->number == RUN_UNKNOWN ? 0 : sprintf(name, "rank %d on ", rank->number);

	snprintf(name + length, LANE_NAME_SIZE - length, "%.64s%s", rank->host,
		 run->simulated ? " (simulated)" : "");
	return name;
}
