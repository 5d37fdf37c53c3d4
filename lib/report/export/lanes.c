// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "report/export/lanes.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int take(struct call_visitor *visitor, const struct call *call)
{
	struct lanes *lanes = container_of(visitor, struct lanes, visitor);
	struct span *span = array_push(&lanes->spans);

	if (!span)
		return -ENOMEM;
	*span = (struct span){ .begin_ns = MAX(call->begin_ns, 0),
			       .region = call->region,
			       .pid = call->pid,
			       .tid = call->tid,
			       .first_value = lanes->values.count,
			       .cpu = call->begin_cpu };
	span->end_ns = MAX(call->end_ns, span->begin_ns);
	/* A chosen timer starts just after the begin, so a call may seem to end before one inside it. */
	if (lanes->spans.count > 1 && span[-1].tid == span->tid && span[-1].pid == span->pid)
		span->end_ns = MAX(span->end_ns, span[-1].end_ns);
	for (uint32_t i = 0; i < lanes->columns->count; i++) {
		const struct column *column = &lanes->columns->items[i];
		struct span_value *slot;
		uint64_t value;

		if (!column_value(column, call, &value) ||
		    (!value && column->source <= COLUMN_NOISE_NS))
			continue;
		slot = array_push(&lanes->values);
		if (!slot)
			return -ENOMEM;
		*slot = (struct span_value){ value, i };
		span->nr_values++;
	}
	return 0;
}

static int by_lane(const struct span *a, const struct span *b)
{
	return ORDER(a->pid, b->pid) ?: ORDER(a->tid, b->tid) ?: ORDER(a->lane, b->lane);
}

static int by_lane_and_time(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return by_lane(a, b) ?: ORDER(a->begin_ns, b->begin_ns) ?: ORDER(b->end_ns, a->end_ns);
}

/* The ends of a lane's open calls, from the outermost. */
struct stack {
	DECLARE_ARRAY(int64_t, ends_ns);
};

static bool fits(struct stack *stack, const struct span *span)
{
	while (stack->ends_ns.count &&
	       stack->ends_ns.items[stack->ends_ns.count - 1] <= span->begin_ns)
		stack->ends_ns.count--;
	return !stack->ends_ns.count ||
	       span->end_ns <= stack->ends_ns.items[stack->ends_ns.count - 1];
}

/* Returns whether any thread has needed a second lane. */
static int assign_lanes(struct lanes *lanes)
{
	DECLARE_ARRAY(struct stack, stacks) = { 0 };
	int result = 0;

	array_for_each(span, &lanes->spans) {
		int64_t *end_ns;

		if (span > lanes->spans.items &&
		    (span->tid != span[-1].tid || span->pid != span[-1].pid))
			array_for_each(stack, &stacks)
				stack->ends_ns.count = 0;
		while (span->lane < stacks.count && !fits(&stacks.items[span->lane], span))
			span->lane++;
		end_ns = span->lane < stacks.count || array_push(&stacks) ?
				 array_push(&stacks.items[span->lane].ends_ns) :
				 NULL;
		if (!end_ns) {
			result = -ENOMEM;
			break;
		}
		*end_ns = span->end_ns;
		result |= span->lane > 0;
	}
	array_for_each(stack, &stacks)
		free(stack->ends_ns.items);
	free(stacks.items);
	return result;
}

int lanes_read(struct lanes *lanes, struct run *run, struct run_writer *writer,
	       const struct columns *columns)
{
	int result;

	*lanes = (struct lanes){ .visitor.take = take, .columns = columns };
	result = run_visit_calls(run, writer, &lanes->visitor);
	if (result || !lanes->spans.count)
		return result;
	qsort(lanes->spans.items, lanes->spans.count, sizeof(struct span), by_lane_and_time);
	result = assign_lanes(lanes);
	if (result > 0)
		qsort(lanes->spans.items, lanes->spans.count, sizeof(struct span),
		      by_lane_and_time);
	return MIN(result, 0);
}

void lanes_free(struct lanes *lanes)
{
	free(lanes->spans.items);
	free(lanes->values.items);
}

const struct span *lane_end(const struct lanes *lanes, const struct span *first)
{
	const struct span *end = first;

	while (end < lanes->spans.items + lanes->spans.count && !by_lane(first, end))
		end++;
	return end;
}

static const char *thread_name(const struct run *run, const struct run_writer *writer, uint32_t tid)
{
	size_t index = writer - run->writers.items, low = 0, high = run->threads.count;

	/* They are in the order of their writers. */
	while (low < high) {
		size_t middle = (low + high) / 2;

		if (run->threads.items[middle].writer < index)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < run->threads.count && run->threads.items[low].writer == index; low++)
		if (run->threads.items[low].tid == tid)
			return run->threads.items[low].name;
	return "thread";
}

const char *lane_name(char name[LANE_NAME_SIZE], const struct run *run,
		      const struct run_writer *writer, const struct span *first)
{
	snprintf(name, LANE_NAME_SIZE, "%s %u%s", thread_name(run, writer, first->tid), first->tid,
		 first->lane ? ", overlapping calls" : "");
	return name;
}

const char *lanes_name_writer(char name[LANE_NAME_SIZE], const struct run *run,
			      const struct run_writer *writer)
{
	int length = writer->rank == RUN_UNKNOWN ? 0 : sprintf(name, "rank %d on ", writer->rank);

	snprintf(name + length, LANE_NAME_SIZE - length, "%.64s%s", writer->host,
		 run->simulated ? " (simulated)" : "");
	return name;
}
