// SPDX-License-Identifier: MIT
/*
 * Reads a thread's noise, counters and energy around calls, and turns the differences into slots.
 */

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "counters.h"
#include "details.h"
#include "mapping.h"

/* The array of call starts is faulted in this many entries at a time, the first before any call. */
#define STARTS_PER_TOUCH 16

/* If @result is an error, and the source's first in this thread, tells the recorder of it. */
static void record_error(struct perfvar_details *details, enum perfvar_detail_source source,
			 int result)
{
	struct perfvar_ring *ring = details->ring;

	if (result >= 0 || details->failed_sources & 1U << source)
		return;
	details->failed_sources |= 1U << source;
	PERFVAR_RELEASE(ring->nr_failed_threads[source], ring->nr_failed_threads[source] + 1);
	PERFVAR_RELEASE(ring->errors.of_source[source], -result);
}

static void touch_starts(struct perfvar_details *details, uint64_t depth)
{
	uint64_t first = details->nr_touched_starts;

	details->nr_touched_starts = perfvar_round_up(depth, STARTS_PER_TOUCH);
	perfvar_touch(&details->starts[first],
		      (details->nr_touched_starts - first) * sizeof(*details->starts));
}

void perfvar_details_open(struct perfvar_details *details, const struct perfvar_recorder *recorder,
			  struct perfvar_call_start *starts, struct perfvar_ring *ring)
{
	details->starts = starts;
	details->ring = ring;
	touch_starts(details, 1);

	if (recorder->energy_period_us && !details->energy_page)
		record_error(details, PERFVAR_SOURCE_ENERGY,
			     perfvar_energy_page_map(&details->energy_page,
						     recorder->energy_period_us));

	if (*recorder->events) {
		int count = perfvar_counters_open_budgeted(&details->counters, recorder->events,
							   recorder->backend);

		record_error(details, PERFVAR_SOURCE_COUNTERS, count);
		details->nr_counters = count > 0 ? count : 0;
	}
	record_error(details, PERFVAR_SOURCE_NOISE,
		     perfvar_noise_open(&details->noise, recorder->noise));
}

void perfvar_details_close(struct perfvar_details *details)
{
	perfvar_noise_close(&details->noise);
	perfvar_counters_close(details->counters);
	details->counters = NULL;
	details->nr_counters = 0;
}

static void skip_noise(struct perfvar_noise_total *start, const struct perfvar_noise_total *then,
		       const struct perfvar_noise_total *now)
{
	for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++) {
		start[kind].count += now[kind].count - then[kind].count;
		start[kind].ns += now[kind].ns - then[kind].ns;
	}
}

/*
 * Marks the first @depth calls as disturbed, and stores @totals as the noise at their start. The
 * loop stops at a call that is marked already, since all calls below that one are marked too.
 */
static void mark_disturbed(struct perfvar_details *details, struct perfvar_call_stack *stack,
			   uint64_t depth, const struct perfvar_noise_total *totals)
{
	while (depth-- && !(stack->calls[depth].region & PERFVAR_CALL_DISTURBED)) {
		stack->calls[depth].region |= PERFVAR_CALL_DISTURBED;
		memcpy(details->starts[depth].noise, totals, sizeof(details->noise.totals));
	}
}

void perfvar_details_prefault(struct perfvar_details *details, struct perfvar_call_stack *stack,
			      uint64_t depth)
{
	struct perfvar_noise_total seen[PERFVAR_NR_NOISE_KINDS], before[PERFVAR_NR_NOISE_KINDS];
	struct perfvar_noise *noise = &details->noise;

	if (depth <= details->nr_touched_starts)
		return;

	memcpy(seen, noise->totals, sizeof(seen));
	perfvar_noise_update(noise);
	memcpy(before, noise->totals, sizeof(before));
	touch_starts(details, MAX(depth, stack->depth));
	perfvar_noise_update(noise);

	mark_disturbed(details, stack, stack->depth, seen);
	for (uint64_t place = 0; place < stack->depth; place++)
		skip_noise(details->starts[place].noise, before, noise->totals);
}

uint32_t perfvar_details_take_noise(struct perfvar_details *details,
				    struct perfvar_call_stack *stack, uint64_t depth)
{
	struct perfvar_noise *noise = &details->noise;
	uint32_t sequence;

	mark_disturbed(details, stack, depth, noise->totals);
	sequence = perfvar_noise_update(noise);
	if (noise->records.has_lost_switches)
		PERFVAR_RELEASE(details->ring->errors.has_lost_switches, 1);
	return sequence;
}

static bool read_counters(struct perfvar_details *details, struct perfvar_reading *readings)
{
	int err = details->nr_counters ? perfvar_counters_read(details->counters, readings) : 0;

	record_error(details, PERFVAR_SOURCE_COUNTERS, err);
	return details->nr_counters && !err;
}

void perfvar_details_begin(struct perfvar_details *details, struct perfvar_call *call, size_t place)
{
	struct perfvar_call_start *start = &details->starts[place];

	call->region |= PERFVAR_CALL_MEASURED;
	if (details->energy_page)
		start->energy = perfvar_energy_page_read(details->energy_page);
	start->has_counters = read_counters(details, start->counters);
}

static struct perfvar_row *put_counters(struct perfvar_details *details,
					const struct perfvar_call_start *start,
					struct perfvar_row *next)
{
	struct perfvar_reading now[PERFVAR_MAX_EVENTS];

	if (!start->has_counters || !read_counters(details, now))
		return next;

	for (size_t i = 0; i < details->nr_counters; i++) {
		struct perfvar_reading call = perfvar_reading_between(start->counters[i], now[i]);

		*next++ = perfvar_detail_slot(PERFVAR_DETAIL_COUNTER + i, call.value,
					      call.running_ns);
		if (call.enabled_ns > call.running_ns)
			*next++ = perfvar_detail_slot(PERFVAR_DETAIL_UNCOUNTED + i,
						      call.enabled_ns - call.running_ns, 0);
	}
	return next;
}

static struct perfvar_row *put_energy(struct perfvar_details *details,
				      struct perfvar_energy_sample start, struct perfvar_row *next)
{
	struct perfvar_energy_sample now = perfvar_energy_page_read(details->energy_page);

	if (!start.time_ns || !now.time_ns || now.gaps != start.gaps)
		record_error(details, PERFVAR_SOURCE_ENERGY, -ENODATA);
	else
		*next++ = perfvar_detail_slot(PERFVAR_DETAIL_ENERGY, now.uj - start.uj,
					      now.time_ns - start.time_ns);
	return next;
}

size_t perfvar_details_end(struct perfvar_details *details, const struct perfvar_call *call,
			   size_t place, struct perfvar_row *slots)
{
	const struct perfvar_call_start *start = &details->starts[place];
	struct perfvar_row *next = slots;

	if (call->region & PERFVAR_CALL_MEASURED) {
		next = put_counters(details, start, next);
		if (details->energy_page)
			next = put_energy(details, start->energy, next);
	}

	if (call->region & PERFVAR_CALL_PAUSED)
		*next++ = perfvar_detail_slot(PERFVAR_DETAIL_PAUSED, start->paused_ns,
					      start->pauses);

	for (size_t kind = 0;
	     call->region & PERFVAR_CALL_DISTURBED && kind < PERFVAR_NR_NOISE_KINDS; kind++) {
		const struct perfvar_noise_total *now = &details->noise.totals[kind];
		const struct perfvar_noise_total *then = &start->noise[kind];

		if (now->count != then->count || now->ns != then->ns)
			*next++ = perfvar_detail_slot(PERFVAR_DETAIL_NOISE + kind,
						      now->count - then->count, now->ns - then->ns);
	}
	return next - slots;
}

void perfvar_details_pause(struct perfvar_details *details, struct perfvar_call_stack *stack,
			   struct perfvar_call_start *pause)
{
	memcpy(pause->noise, details->noise.totals, sizeof(pause->noise));
	pause->has_counters = stack->depth && read_counters(details, pause->counters);
}

static void skip_counts(const struct perfvar_details *details, struct perfvar_call_start *start,
			const struct perfvar_reading *then, const struct perfvar_reading *now)
{
	for (size_t i = 0; i < details->nr_counters; i++) {
		start->counters[i].value += now[i].value - then[i].value;
		start->counters[i].enabled_ns += now[i].enabled_ns - then[i].enabled_ns;
		start->counters[i].running_ns += now[i].running_ns - then[i].running_ns;
	}
}

static void add_pause(struct perfvar_call *call, struct perfvar_call_start *start, uint64_t ns)
{
	if (!(call->region & PERFVAR_CALL_PAUSED)) {
		start->paused_ns = 0;
		start->pauses = 0;
	}
	call->region |= PERFVAR_CALL_PAUSED;
	start->paused_ns += ns;
	start->pauses++;
}

void perfvar_details_resume(struct perfvar_details *details, const struct perfvar_call_start *pause,
			    struct perfvar_call_stack *stack, uint64_t ns)
{
	struct perfvar_reading now[PERFVAR_MAX_EVENTS];
	bool has_counters = pause->has_counters && read_counters(details, now);

	for (uint64_t place = 0; place < stack->depth; place++) {
		struct perfvar_call_start *start = &details->starts[place];

		add_pause(&stack->calls[place], start, ns);
		if (has_counters)
			skip_counts(details, start, pause->counters, now);
		if (stack->calls[place].region & PERFVAR_CALL_DISTURBED)
			skip_noise(start->noise, pause->noise, details->noise.totals);
	}
}

void perfvar_details_scale(struct perfvar_row *slots, size_t count, uint64_t part, uint64_t whole)
{
	double share = (double)part / (double)whole;

	for (struct perfvar_row *slot = slots; slot < slots + count; slot++) {
		/* A reader uses only the ratio of the energy's two values, which is the power. */
		if (slot->region == (PERFVAR_ROW_DETAIL | PERFVAR_DETAIL_ENERGY))
			continue;
		slot->begin = (uint64_t)((double)slot->begin * share + 0.5);
		slot->end = (uint64_t)((double)slot->end * share + 0.5);
	}
}

void perfvar_details_take_out(struct perfvar_details *details, struct perfvar_call *outer,
			      size_t place, const struct perfvar_row *slots, size_t count,
			      uint64_t span_ns)
{
	struct perfvar_call_start *start = &details->starts[place];

	for (const struct perfvar_row *slot = slots; slot < slots + count; slot++) {
		uint32_t key = slot->region & ~PERFVAR_ROW_DETAIL;

		if (key == PERFVAR_DETAIL_PAUSED) {
			/* The library's own work has been taken out of both calls already. */
			span_ns -= MIN(slot->begin, span_ns);
		} else if (key < PERFVAR_DETAIL_COUNTER) {
			start->noise[key].count += slot->begin;
			start->noise[key].ns += slot->end;
		} else if (key < PERFVAR_DETAIL_UNCOUNTED) {
			start->counters[key - PERFVAR_DETAIL_COUNTER].value += slot->begin;
			start->counters[key - PERFVAR_DETAIL_COUNTER].enabled_ns += slot->end;
			start->counters[key - PERFVAR_DETAIL_COUNTER].running_ns += slot->end;
		} else if (key < PERFVAR_DETAIL_ENERGY) {
			start->counters[key - PERFVAR_DETAIL_UNCOUNTED].enabled_ns += slot->begin;
		}
	}
	add_pause(outer, start, span_ns);
}
