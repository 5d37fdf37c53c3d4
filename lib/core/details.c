// SPDX-License-Identifier: MIT

#include <errno.h>
#include <string.h>

#include "details.h"

static void note(int32_t *trouble, int result)
{
	if (result < 0)
		PERFVAR_RELEASE(*trouble, -result);
}

void perfvar_details_open(struct perfvar_details *details, const struct perfvar_recorder *recorder,
			  struct perfvar_call_start *starts, struct perfvar_ring_trouble *trouble)
{
	details->starts = starts;
	details->trouble = trouble;

	if (recorder->energy_period_us && !details->energy_page)
		note(&trouble->energy_error,
		     perfvar_energy_page_map(&details->energy_page, recorder->energy_period_us));

	if (*recorder->events) {
		int count = perfvar_counters_open(&details->counters, recorder->events,
						  recorder->backend);

		note(&trouble->counters_error, count);
		details->nr_counters = count > 0 ? count : 0;
	}
	note(&trouble->noise_error, perfvar_noise_open(&details->noise, recorder->noise));
}

void perfvar_details_close(struct perfvar_details *details)
{
	perfvar_noise_close(&details->noise);
	perfvar_counters_close(details->counters);
	details->counters = NULL;
	details->nr_counters = 0;
}

uint32_t perfvar_details_take_noise(struct perfvar_details *details,
				    struct perfvar_call_stack *stack, uint64_t depth)
{
	struct perfvar_noise *noise = &details->noise;
	uint32_t sequence;

	/* The others began with the totals that we last saw, and those below have theirs. */
	while (depth-- && !(stack->calls[depth].region & PERFVAR_CALL_DISTURBED)) {
		stack->calls[depth].region |= PERFVAR_CALL_DISTURBED;
		memcpy(details->starts[depth].noise, noise->totals, sizeof(noise->totals));
	}

	sequence = perfvar_noise_update(noise);
	if (noise->records.has_lost_switches)
		PERFVAR_RELEASE(details->trouble->has_lost_switches, 1);
	return sequence;
}

static bool read_counters(const struct perfvar_details *details, struct perfvar_reading *readings)
{
	int err = details->nr_counters ? perfvar_counters_read(details->counters, readings) : 0;

	note(&details->trouble->counters_error, err);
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

static struct perfvar_row *put_counters(const struct perfvar_details *details,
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

static struct perfvar_row *put_energy(const struct perfvar_details *details,
				      struct perfvar_energy_sample start, struct perfvar_row *next)
{
	struct perfvar_energy_sample now = perfvar_energy_page_read(details->energy_page);

	if (!start.time_ns || !now.time_ns || now.gaps != start.gaps)
		note(&details->trouble->energy_error, -ENODATA);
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

	if (call->region & PERFVAR_CALL_TIMED && start->pauses)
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

void perfvar_details_pause(struct perfvar_details *details, struct perfvar_call_start *pause)
{
	memcpy(pause->noise, details->noise.totals, sizeof(pause->noise));
	pause->has_counters = read_counters(details, pause->counters);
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

static void skip_noise(struct perfvar_call_start *start, const struct perfvar_noise_total *then,
		       const struct perfvar_noise_total *now)
{
	for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++) {
		start->noise[kind].count += now[kind].count - then[kind].count;
		start->noise[kind].ns += now[kind].ns - then[kind].ns;
	}
}

void perfvar_details_resume(struct perfvar_details *details, const struct perfvar_call_start *pause,
			    const struct perfvar_call_stack *stack, uint64_t ns)
{
	struct perfvar_reading now[PERFVAR_MAX_EVENTS];
	bool has_counters = pause->has_counters && read_counters(details, now);

	for (uint64_t place = 0; place < stack->depth; place++) {
		struct perfvar_call_start *start = &details->starts[place];

		start->paused_ns += ns;
		start->pauses++;
		if (has_counters)
			skip_counts(details, start, pause->counters, now);
		if (stack->calls[place].region & PERFVAR_CALL_DISTURBED)
			skip_noise(start, pause->noise, details->noise.totals);
	}
}
