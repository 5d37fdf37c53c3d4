// SPDX-License-Identifier: MIT
/* Pairs begins with ends. The inline code handles the common case. */

#include <sched.h>
#include <string.h>

#include "system_clock.h"
#include "thread.h"

/* In an open call's region field, beside PERFVAR_ROW_IN_NS. Never in a row. */
#define CALL_SKIPPED (1U << 27)
#define CALL_FLAGS (CALL_SKIPPED | PERFVAR_ROW_IN_NS)

static uint64_t read_clock(const struct perfvar_writer *writer, bool in_ns, uint32_t *cpu)
{
#ifdef PERFVAR_HAS_CYCLES
	if (!in_ns)
		return perfvar_cycles_and_cpu(cpu);
#endif
	*cpu = sched_getcpu();
	return perfvar_system_ns() - writer->namespace_offset_ns;
}

static bool is_known(struct perfvar_writer *writer, uint32_t id)
{
	if (id >= writer->thread.nr_regions)
		perfvar_writer_publish_names(writer);
	return id < writer->thread.nr_regions;
}

static bool is_call_of(const struct perfvar_call *call, uint32_t id)
{
	return (call->region & ~CALL_FLAGS) == id;
}

static void remove_call(struct perfvar_call_stack *stack, struct perfvar_call *call)
{
	size_t later = &stack->calls[--stack->depth] - call;

	if (later)
		memmove(call, call + 1, later * sizeof(*call));
}

/* A full stack most likely holds calls of this region that were never ended. */
static void abandon_oldest_call(struct perfvar_writer *writer, uint32_t id)
{
	struct perfvar_call_stack *stack = writer->thread.stack;
	struct perfvar_call *call = stack->calls;

	for (uint64_t i = 0; i < stack->depth; i++) {
		if (is_call_of(&stack->calls[i], id)) {
			call = &stack->calls[i];
			break;
		}
	}
	perfvar_shared_add(&writer->ring->regions[call->region & ~CALL_FLAGS].tally.unmatched, 1);
	remove_call(stack, call);
}

static bool should_skip(struct perfvar_writer *writer, uint32_t id)
{
	uint64_t *to_skip = &writer->ring->regions[id].calls_to_skip;

	if (*to_skip) {
		--*to_skip;
		return true;
	}
	*to_skip = writer->every - 1;
	return false;
}

void(perfvar_begin)(int id)
{
	struct perfvar_writer *writer = perfvar_thread_writer();
	struct perfvar_call_stack *stack;
	struct perfvar_call *call;
	bool in_ns;

	if (!writer)
		return;
	if (!is_known(writer, id)) {
		perfvar_shared_add(&writer->ring->calls_with_bad_id, 1);
		return;
	}

	stack = writer->thread.stack;
	if (stack->depth == PERFVAR_MAX_DEPTH)
		abandon_oldest_call(writer, id);

	call = &stack->calls[stack->depth++];
	if (should_skip(writer, id)) {
		call->region = id | CALL_SKIPPED;
		return;
	}
	in_ns = writer->unit == PERFVAR_UNIT_NS;
	call->region = id | (in_ns ? PERFVAR_ROW_IN_NS : 0);
	call->begin = read_clock(writer, in_ns, &call->cpu);
}

static struct perfvar_call *find_call(struct perfvar_writer *writer, uint32_t id)
{
	struct perfvar_call_stack *stack = writer->thread.stack;

	for (uint64_t i = stack->depth; i--;)
		if (is_call_of(&stack->calls[i], id))
			return &stack->calls[i];

	if (is_known(writer, id))
		perfvar_shared_add(&writer->ring->regions[id].tally.unmatched, 1);
	return NULL;
}

/* @cycles is zero if the caller has not read the counter. */
void perfvar_end_at(int id, uint64_t cycles, uint32_t cpu)
{
	struct perfvar_writer *writer = perfvar_thread_writer();
	struct perfvar_call *call = writer ? find_call(writer, id) : NULL;
	struct perfvar_row row;

	if (!call)
		return;

	if (call->region & CALL_SKIPPED) {
		perfvar_shared_add(&writer->ring->regions[id].tally.skipped, 1);
	} else {
		bool in_ns = call->region & PERFVAR_ROW_IN_NS;

		row.end = cycles && !in_ns ? cycles : read_clock(writer, in_ns, &cpu);
		row.begin = call->begin;
		row.region = call->region;
		row.begin_cpu = call->cpu;
		row.end_cpu = cpu;
		perfvar_writer_put(writer, &row);
	}
	remove_call(writer->thread.stack, call);
}

void(perfvar_end)(int id)
{
	perfvar_end_at(id, 0, 0);
}
