/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns a free-running total into a perf event's count, for both fake PMUs. */
#ifndef FAKEHW_COUNTER_H
#define FAKEHW_COUNTER_H

#include <linux/perf_event.h>

static inline void counter_start(struct perf_event *event, u64 total)
{
	local64_set(&event->hw.prev_count, total);
	event->hw.state = 0;
}

static inline void counter_update(struct perf_event *event, u64 total)
{
	if (!(event->hw.state & PERF_HES_STOPPED))
		local64_add(total - local64_xchg(&event->hw.prev_count, total), &event->count);
}

static inline void counter_stop(struct perf_event *event, int flags)
{
	event->pmu->read(event);
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
}

static inline int counter_add(struct perf_event *event, int flags)
{
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	if (flags & PERF_EF_START)
		event->pmu->start(event, PERF_EF_RELOAD);
	return 0;
}

#endif /* FAKEHW_COUNTER_H */
