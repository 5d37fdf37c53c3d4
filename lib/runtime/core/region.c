// SPDX-License-Identifier: MIT
/*
 * The library's side of perfvar_begin() and perfvar_end(): it pairs begins with ends, and deals
 * with every case that the inline code does not.
 */

#include <sched.h>
#include <sys/param.h>

#include "pause.h"
#include "private.h"
#include "system_clock.h"
#include "thread.h"

/* This flag in an open call's region field marks a call that --every skips. No row has it. */
#define CALL_SKIPPED (1U << 27)
#define CALL_FLAGS (CALL_SKIPPED | PERFVAR_CALL_HAS_START | PERFVAR_ROW_IN_NS)

/* An open wait has this id, which no region has, since its region is told only at its end. */
#define WAIT_ID 0xfffffU

/* The reads are limited, so that a storm of interrupts cannot keep the program in the library. */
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
	if (!writer->knows_namespace) {
		writer->namespace_offset_ns = perfvar_namespace_offset_ns();
		writer->knows_namespace = true;
	}
	*cpu = sched_getcpu();
	return perfvar_system_ns() - writer->namespace_offset_ns;
}

/* Reads the clock, once all noise before that moment is charged to the first @depth calls. */
static uint64_t read_settled_clock(struct perfvar_writer *writer, uint64_t depth, bool in_ns,
				   uint32_t *cpu)
{
	struct perfvar_thread *thread = &writer->thread;
	uint64_t time;
	int reads = 0;

	do {
		perfvar_writer_take_noise(writer, depth);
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

static bool check_id(struct perfvar_writer *writer, uint32_t id)
{
	if (is_known(writer, id))
		return true;
	perfvar_shared_add(&writer->ring->calls_with_bad_id, 1);
	return false;
}

static bool is_call_of(const struct perfvar_call *call, uint32_t id)
{
	return (call->region & ~CALL_FLAGS) == id;
}

static struct perfvar_unrecorded_calls *tally_of(struct perfvar_writer *writer, uint32_t id)
{
	return &perfvar_writer_region(writer, id)->tally;
}

static void remove_call(struct perfvar_writer *writer, struct perfvar_call *call)
{
	struct perfvar_call_stack *stack = writer->thread.stack;
	struct perfvar_call_start *start = &writer->details.starts[call - stack->calls];

	for (stack->depth--; call < &stack->calls[stack->depth]; call++, start++) {
		call[0] = call[1];
		if (call->region & PERFVAR_CALL_HAS_START)
			start[0] = start[1];
	}
}

/* Makes room in a full stack, which most likely holds calls of the region @id that never ended. */
static void abandon_oldest_call(struct perfvar_writer *writer, uint32_t id)
{
	struct perfvar_call_stack *stack = writer->thread.stack;
	/* A wait has no region whose calls could be counted, so it stays. */
	struct perfvar_call *call = stack->calls + is_call_of(stack->calls, WAIT_ID);

	for (uint64_t i = 0; i < stack->depth; i++) {
		if (is_call_of(&stack->calls[i], id)) {
			call = &stack->calls[i];
			break;
		}
	}
	perfvar_shared_add(&tally_of(writer, call->region & ~CALL_FLAGS)->unmatched, 1);
	remove_call(writer, call);
}

static bool should_skip(struct perfvar_writer *writer, uint32_t id)
{
	uint64_t *to_skip;

	if (writer->every == 1 || writer->calibration.in_gauge)
		return false;

	to_skip = &perfvar_writer_region(writer, id)->calls_to_skip;
	if (*to_skip) {
		--*to_skip;
		return true;
	}
	*to_skip = writer->every - 1;
	return false;
}

/* Returns where to store the first reading of @timer, or null if no reading is wanted. */
static uint64_t *begin_call(struct perfvar_writer *writer, int id,
			    const struct perfvar_timer *timer, bool is_wait)
{
	struct perfvar_call_stack *stack = writer->thread.stack;
	bool in_ns = timer || is_wait || writer->unit == PERFVAR_UNIT_NS;
	struct perfvar_call_start *start;
	struct perfvar_call *call;
	bool is_skipped;

	if (!is_wait && !check_id(writer, id))
		return NULL;
	if (stack->depth == PERFVAR_MAX_DEPTH)
		abandon_oldest_call(writer, id);

	/* Even a wait that gets no row must be timed, for the sake of the call around it. */
	is_skipped = !is_wait && should_skip(writer, id);
	perfvar_details_prefault(&writer->details, stack, stack->depth + 1);

	start = &writer->details.starts[stack->depth];
	call = &stack->calls[stack->depth++];
	if (is_skipped) {
		call->region = id | CALL_SKIPPED;
		return NULL;
	}
	call->region = id | (in_ns ? PERFVAR_ROW_IN_NS : 0) | (timer ? PERFVAR_CALL_TIMED : 0);
	if (timer)
		start->timer = timer;
	if (perfvar_details_need_readings(&writer->details))
		perfvar_details_begin(&writer->details, call, stack->depth - 1);
	call->begin = read_settled_clock(writer, stack->depth - 1, in_ns, &call->cpu);
	return timer ? &start->ticks : NULL;
}

/* Returns the timer @id, or null if it cannot be opened. The call is then timed by the clock. */
static const struct perfvar_timer *use_timer(struct perfvar_writer *writer, unsigned int id)
{
	struct perfvar_ring *ring = writer->ring;
	const struct perfvar_timer *timer;
	int err = perfvar_timer_open_id(&timer, id);

	if (err)
		PERFVAR_RELEASE(ring->errors.timer_error, -err);
	else if (!(ring->timers & 1U << id))
		PERFVAR_RELEASE(ring->timers, ring->timers | 1U << id);
	return timer;
}

uint64_t *perfvar_begin_timed(int id, enum perfvar_timer_id timer)
{
	struct perfvar_writer *writer = perfvar_thread_writer();

	return writer ? begin_call(writer, id, use_timer(writer, timer), false) : NULL;
}

/* This function is not inlined, so that a gauge takes the same path as a real call. */
__attribute__((noinline)) void(perfvar_begin)(int id)
{
	struct perfvar_writer *writer = perfvar_thread_writer();
	uint64_t *ticks;

	if (!writer)
		return;
	if (writer->timer_number && !writer->timer)
		writer->timer = use_timer(writer, writer->timer_number - 1);

	ticks = begin_call(writer, id, writer->timer, false);
	if (ticks)
		*ticks = writer->timer->begin();
}

static struct perfvar_call *latest_call(struct perfvar_call_stack *stack, uint32_t id)
{
	for (uint64_t i = stack->depth; i--;)
		if (is_call_of(&stack->calls[i], id))
			return &stack->calls[i];
	return NULL;
}

static struct perfvar_call *find_call(struct perfvar_writer *writer, uint32_t id)
{
	struct perfvar_call *call = latest_call(writer->thread.stack, id);

	if (!call && is_known(writer, id))
		perfvar_shared_add(&tally_of(writer, id)->unmatched, 1);
	return call;
}

static void finish_call(struct perfvar_writer *writer, struct perfvar_call *call, uint64_t end,
			uint32_t cpu)
{
	const struct perfvar_call_stack *stack = writer->thread.stack;
	struct perfvar_row slots[PERFVAR_MAX_DETAILS + 1];
	size_t count = 0;

	if (writer->calibration.in_gauge)
		slots[count++] = perfvar_detail_slot(PERFVAR_DETAIL_GAUGE,
						     writer->calibration.intended_ns, 0);
	else
		count = perfvar_details_end(&writer->details, call, call - stack->calls, slots);
	slots[count++] = (struct perfvar_row){ call->begin, end,
					       call->region & (~CALL_FLAGS | PERFVAR_ROW_IN_NS),
					       call->cpu, cpu };
	remove_call(writer, call);
	perfvar_writer_put(writer, slots, count);
}

/* Times a gauge of the region's typical length, as if it were a call. */
static void sample_timer_noise(struct perfvar_writer *writer, int id,
			       const struct perfvar_timer *timer)
{
	const struct perfvar_timer *usual = writer->timer;
	struct perfvar_calibration_schedule *calibration = &writer->calibration;
	struct perfvar_pause pause;
	uint64_t steps;

	perfvar_pause_begin(writer, &pause);
	steps = perfvar_calibration_prepare(calibration, perfvar_writer_region(writer, id));
	calibration->in_gauge = true;
	writer->timer = timer;

	(perfvar_begin)(id);
	perfvar_gauge_subtract(steps);
	(perfvar_end)(id);

	writer->timer = usual;
	calibration->in_gauge = false;
	calibration->spent_ns += perfvar_pause_end(writer, &pause);
}

/* @ticks is a reading of @timer. If that is not the call's timer, the right one is read instead. */
static void end_timed_call(struct perfvar_writer *writer, struct perfvar_call *call,
			   const struct perfvar_timer *timer, uint64_t ticks)
{
	struct perfvar_call_stack *stack = writer->thread.stack;
	const struct perfvar_call_start *start = &writer->details.starts[call - stack->calls];
	uint32_t id = call->region & ~CALL_FLAGS, cpu;
	uint64_t length_ns, paused_ns, now_ns;

	if (!timer || timer != start->timer)
		ticks = start->timer->end();
	timer = start->timer;
	length_ns = perfvar_timer_to_ns(timer, ticks - start->ticks);
	now_ns = read_settled_clock(writer, stack->depth, true, &cpu);

	paused_ns = call->region & PERFVAR_CALL_PAUSED ? start->paused_ns : 0;
	finish_call(writer, call, call->begin + length_ns, cpu);
	length_ns -= paused_ns < length_ns ? paused_ns : length_ns;

	if (writer->calibrates && !writer->calibration.in_gauge &&
	    perfvar_calibration_is_due(&writer->calibration, perfvar_writer_region(writer, id),
				       length_ns, now_ns))
		sample_timer_noise(writer, (int)id, timer);
}

/* @reading is from @timer, or from the cycle counter if @timer is null. Zero means no reading. */
static void end_call(struct perfvar_writer *writer, int id, const struct perfvar_timer *timer,
		     uint64_t reading, uint32_t cpu)
{
	struct perfvar_call *call = writer ? find_call(writer, id) : NULL;
	bool in_ns;

	if (!writer)
		perfvar_thread_count_lost_call();
	if (!call)
		return;
	if (call->region & PERFVAR_CALL_TIMED) {
		end_timed_call(writer, call, timer, reading);
		return;
	}

	if (call->region & CALL_SKIPPED) {
		perfvar_shared_add(&tally_of(writer, id)->skipped, 1);
		remove_call(writer, call);
		return;
	}

	in_ns = call->region & PERFVAR_ROW_IN_NS;
	if (timer || !reading || in_ns || perfvar_was_disturbed(&writer->thread))
		reading = read_settled_clock(writer, writer->thread.stack->depth, in_ns, &cpu);
	finish_call(writer, call, reading, cpu);
}

void perfvar_end_at(int id, uint64_t cycles, uint32_t cpu)
{
	end_call(perfvar_thread_writer(), id, NULL, cycles, cpu);
}

void perfvar_end_timed(int id, enum perfvar_timer_id timer, uint64_t ticks)
{
	const struct perfvar_timer *opened;

	perfvar_timer_open_id(&opened, timer);
	end_call(perfvar_thread_writer(), id, opened, opened ? ticks : 0, 0);
}

__attribute__((noinline)) void(perfvar_end)(int id)
{
	struct perfvar_writer *writer = perfvar_thread_writer();
	const struct perfvar_timer *timer = writer ? writer->timer : NULL;

	end_call(writer, id, timer, timer ? timer->end() : 0, 0);
}

void perfvar_cancel(int id)
{
	struct perfvar_writer *writer = perfvar_thread_writer();
	struct perfvar_call *call = writer ? find_call(writer, id) : NULL;

	if (call)
		remove_call(writer, call);
}

void perfvar_raise_call(int id, unsigned int nr_later)
{
	struct perfvar_writer *writer = perfvar_thread_writer();
	struct perfvar_call_stack *stack = writer ? writer->thread.stack : NULL;

	for (uint64_t i = stack ? stack->depth : 0; i--;) {
		struct perfvar_call_start start;
		struct perfvar_call call;

		if (!is_call_of(&stack->calls[i], id) || nr_later--)
			continue;
		perfvar_details_prefault(&writer->details, stack, stack->depth);
		call = stack->calls[i];
		start = writer->details.starts[i];
		remove_call(writer, &stack->calls[i]);
		writer->details.starts[stack->depth] = start;
		stack->calls[stack->depth++] = call;
		return;
	}
}

void perfvar_wait_begin(void)
{
	struct perfvar_writer *writer = perfvar_thread_writer();

	if (writer)
		begin_call(writer, WAIT_ID, NULL, true);
}

static void finish_wait(struct perfvar_writer *writer, struct perfvar_call *call, uint32_t id,
			struct perfvar_call *outer, uint64_t ago_ns)
{
	struct perfvar_call_stack *stack = writer->thread.stack;
	struct perfvar_row slots[PERFVAR_MAX_DETAILS + 1];
	uint32_t cpu;
	uint64_t open_ns = read_settled_clock(writer, stack->depth, true, &cpu) - call->begin;
	uint64_t span_ns = open_ns - MIN(ago_ns, open_ns);
	size_t count = perfvar_details_end(&writer->details, call, call - stack->calls, slots);

	if (span_ns < open_ns)
		perfvar_details_scale(slots, count, span_ns, open_ns);
	if (outer && !(outer->region & CALL_SKIPPED))
		perfvar_details_take_out(&writer->details, outer, outer - stack->calls, slots,
					 count, span_ns);

	slots[count++] = (struct perfvar_row){ call->begin, call->begin + span_ns,
					       id | PERFVAR_ROW_IN_NS, call->cpu, cpu };
	remove_call(writer, call);
	if (!check_id(writer, id))
		return;
	if (should_skip(writer, id))
		perfvar_shared_add(&tally_of(writer, id)->skipped, 1);
	else
		perfvar_writer_put(writer, slots, count);
}

void perfvar_wait_end(int id, int outer_id, uint64_t ago_ns)
{
	struct perfvar_writer *writer = perfvar_thread_writer();
	struct perfvar_call *call = writer ? latest_call(writer->thread.stack, WAIT_ID) : NULL;

	if (!writer)
		perfvar_thread_count_lost_call();
	if (call)
		finish_wait(writer, call, id, latest_call(writer->thread.stack, outer_id), ago_ns);
}

void perfvar_wait_cancel(void)
{
	struct perfvar_writer *writer = perfvar_thread_writer();
	struct perfvar_call *call = writer ? latest_call(writer->thread.stack, WAIT_ID) : NULL;

	if (call)
		remove_call(writer, call);
}
