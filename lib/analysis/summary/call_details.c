// SPDX-License-Identifier: GPL-2.0-or-later
/* Interprets the keys and values of a call's details. */

#include "analysis/summary/call_details.h"

static void add_noise(struct noise_total *noise, const struct row_detail *detail)
{
	noise->count += detail->first;
	noise->ns += detail->second;
	noise->calls++;
}

static void add_counter(struct counter_total *counter, const struct row_detail *detail)
{
	counter->value += detail->first;
	counter->running_ns += detail->second;
	counter->calls++;
}

/* A call's energy is the power between its two snapshots, times its length. */
static void add_energy(struct energy_total *energy, const struct row_detail *detail,
		       uint64_t length_ns, uint64_t min_ns)
{
	if (length_ns < min_ns) {
		energy->too_short++;
	} else if (!detail->second) {
		energy->unrefreshed++;
	} else {
		energy->uj += (__uint128_t)detail->first * length_ns / detail->second;
		energy->ns += length_ns;
		energy->calls++;
	}
}

uint64_t details_add_values(struct call_details *details, const struct detail_layout *layout,
			    const struct call *call)
{
	uint64_t away_ns = 0;

	for (size_t i = 0; i < call->nr_details; i++) {
		const struct row_detail *detail = &call->details[i];
		size_t index = detail->key % DETAIL_CLASS_SIZE;
		uint64_t class = detail->key - index;
		int event = layout->events[index];

		if (class == DETAIL_NOISE && index < PERFVAR_NR_NOISE_KINDS)
			add_noise(&details->noise[index], detail);
		else if (class == DETAIL_COUNTER && event >= 0)
			add_counter(&details->counters[event], detail);
		else if (class == DETAIL_UNCOUNTED && event >= 0)
			details->counters[event].uncounted_ns += detail->first;
		else if (detail->key == DETAIL_ENERGY)
			add_energy(&details->energy, detail, call->length_ns,
				   layout->min_energy_ns);

		if (detail->key == DETAIL_NOISE + PERFVAR_NOISE_PREEMPTED ||
		    detail->key == DETAIL_NOISE + PERFVAR_NOISE_BLOCKED)
			away_ns += detail->second;
	}
	return away_ns;
}

void details_of_call(struct call_details *details, const struct item *item, const struct call *call)
{
	*details = (struct call_details){ 0 };
	details_add_values(details, item_layout(item), call);
	details_count_call(details, item_layout(item), call, 0);
}

struct count details_event_count(const struct call_details *details, size_t event)
{
	const struct counter_total *counter = &details->counters[event];

	if (!counter->calls)
		return (struct count){ 0 };
	return count_scaled(counter->value, counter->running_ns + counter->uncounted_ns,
			    counter->running_ns);
}
