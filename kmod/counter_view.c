// SPDX-License-Identifier: GPL-2.0-only
/* Copies perf's state of each event to the thread page, and allows user mode to read counters. */

#include <linux/ktime.h>
#include <linux/mm.h>

#include "counter_view.h"
#include "thread_page.h"

/*
 * Returns the mask for the distance from the last reading. Drivers restart a counting event after
 * half of its counter's range, which they keep as its period, so twice that covers any distance.
 */
static u64 mask_of(const struct perf_event *event)
{
	return event->hw.sample_period << 1 | 1;
}

static u32 index_of(struct perf_event *event)
{
	if (event->state != PERF_EVENT_STATE_ACTIVE || is_software_event(event) ||
	    event->hw.state & PERF_HES_STOPPED || !event->hw.sample_period)
		return 0;
	return event->pmu->event_idx(event);
}

/* Updates @state from @event, and returns whether anything changed. */
static bool refresh_state(struct perfvar_counter_state *state, struct perf_event *event)
{
	struct perfvar_counter_state now = {
		.index = index_of(event),
		.mask = mask_of(event),
		.base = local64_read(&event->hw.prev_count),
		.offset = local64_read(&event->count),
		.enabled_ns = event->total_time_enabled,
		.running_ns = event->total_time_running,
		.time_ns = state->time_ns,
	};

	if (!now.index && !state->index)
		return false;
	if (!memcmp(state, &now, sizeof(now)))
		return false;

	/* Each of perf's updates is followed by a refresh, so times that changed are current. */
	if (now.enabled_ns != state->enabled_ns || !state->index)
		now.time_ns = ktime_get_raw_fast_ns();
	*state = now;
	return true;
}

void perfvar_counter_view_refresh(struct perfvar_counter_view *view)
{
	bool changed = false;
	unsigned int i;

	if (local_inc_return(&view->refreshing) > 1)
		return;

	do {
		local_set(&view->refreshing, 1);
		barrier();
		for (i = 0; i < view->counters->nr_events; i++)
			changed |= refresh_state(&view->page->counters[i],
						 view->counters->events[i]);
	} while (local_cmpxchg(&view->refreshing, 1, 0) != 1);

	if (changed)
		perfvar_thread_page_changed(view->page);
}

void perfvar_counter_view_withdraw(struct perfvar_counter_view *view)
{
	unsigned int i;

	for (i = 0; i < view->counters->nr_events; i++)
		WRITE_ONCE(view->page->counters[i].index, 0);
	perfvar_thread_page_changed(view->page);
}

/* x86 allows RDPMC to a process whose events are mapped, so tell the PMU that these are. */
void perfvar_counter_view_open(struct perfvar_counter_view *view, struct perfvar_counters *counters,
			       struct perfvar_thread_page *page, struct mm_struct *mm)
{
	unsigned int i;

	view->counters = perfvar_counters_get(counters);
	view->page = page;
	page->nr_counters = counters->nr_events;

	mmap_write_lock(mm);
	for (i = 0; i < counters->nr_events; i++) {
		struct perf_event *event = counters->events[i];

		if (event->pmu->event_mapped)
			event->pmu->event_mapped(event, mm);
	}
	mmap_write_unlock(mm);
}

void perfvar_counter_view_close(struct perfvar_counter_view *view, struct mm_struct *mm)
{
	unsigned int i;

	for (i = 0; i < view->counters->nr_events; i++) {
		struct perf_event *event = view->counters->events[i];

		if (event->pmu->event_unmapped)
			event->pmu->event_unmapped(event, mm);
	}
	perfvar_counters_put(view->counters);
}
