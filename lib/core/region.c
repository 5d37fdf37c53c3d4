// SPDX-License-Identifier: MIT
/* Pairs begins with ends. The inline code handles the common case. */

#include <sched.h>

#include "system_clock.h"
#include "thread.h"

/* In an open call's region field, beside PERFVAR_ROW_IN_NS. Never in a row. */
#define CALL_SKIPPED (1U << 27)
#define CALL_FLAGS \
	(CALL_SKIPPED | PERFVAR_CALL_DISTURBED | PERFVAR_CALL_MEASURED | PERFVAR_ROW_IN_NS)

/* A storm of interrupts must not keep the program here. */
#define MAX_CLOCK_READS 4

static uint64_t read_clock(struct perfvar_writer *writer, bool in_ns, uint32_t *cpu)
{
#ifdef PERFVAR_HAS_CYCLES
	if (!in_ns) {
		if (writer->thread.cpu == &writer->cpu)
			writer->cpu = sched_getcpu();
		return perfvar_cycles_and_cpu(&writer->thread, cpu);
	}
#endif
	*cpu = sched_getcpu();
	return perfvar_system_ns() - writer->namespace_offset_ns;
}

/* Reads the clock once all noise before that moment has gone to the first @depth calls. */
static uint64_t read_settled_clock(struct perfvar_writer *writer, uint64_t depth, bool in_ns,
				   uint32_t *cpu)
{
	struct perfvar_thread *thread = &writer->thread;
	uint64_t time;
	int reads = 0;

	do {
		if (perfvar_was_disturbed(thread))
			thread->noise_seen = perfvar_details_take_noise(&writer->details,
									thread->stack, depth);
		time = read_clock(writer, in_ns, cpu);
	} while (perfvar_was_disturbed(thread) && ++reads < MAX_CLOCK_READS);
	return time;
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

static void remove_call(struct perfvar_writer *writer, struct perfvar_call *call)
{
	struct perfvar_call_stack *stack = writer->thread.stack;
	struct perfvar_call_start *start = &writer->details.starts[call - stack->calls];

	for (stack->depth--; call < &stack->calls[stack->depth]; call++, start++) {
		call[0] = call[1];
		if (call->region & (PERFVAR_CALL_DISTURBED | PERFVAR_CALL_MEASURED))
			start[0] = start[1];
	}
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
	remove_call(writer, call);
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
	if (perfvar_details_measure(&writer->details))
		perfvar_details_begin(&writer->details, call, stack->depth - 1);
	call->begin = read_settled_clock(writer, stack->depth - 1, in_ns, &call->cpu);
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

static void write_row(struct perfvar_writer *writer, const struct perfvar_call *call, uint64_t end,
		      uint32_t cpu)
{
	const struct perfvar_call_stack *stack = writer->thread.stack;
	uint32_t in_ns = call->region & PERFVAR_ROW_IN_NS;
	struct perfvar_row slots[PERFVAR_MAX_DETAILS + 1];
	size_t count;

	if (!end || in_ns || perfvar_was_disturbed(&writer->thread))
		end = read_settled_clock(writer, stack->depth, in_ns, &cpu);

	count = perfvar_details_end(&writer->details, call, call - stack->calls, slots);
	slots[count++] = (struct perfvar_row){ call->begin, end,
					       (call->region & ~CALL_FLAGS) | in_ns, call->cpu,
					       cpu };
	perfvar_writer_put(writer, slots, count);
}

/* @cycles is zero if the caller has not read the counter. */
void perfvar_end_at(int id, uint64_t cycles, uint32_t cpu)
{
	struct perfvar_writer *writer = perfvar_thread_writer();
	struct perfvar_call *call = writer ? find_call(writer, id) : NULL;

	if (!call)
		return;

	if (call->region & CALL_SKIPPED)
		perfvar_shared_add(&writer->ring->regions[id].tally.skipped, 1);
	else
		write_row(writer, call, cycles, cpu);
	remove_call(writer, call);
}

void(perfvar_end)(int id)
{
	perfvar_end_at(id, 0, 0);
}
