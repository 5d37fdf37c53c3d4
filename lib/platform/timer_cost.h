/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A quick look at what a timer adds to an interval, with everything in the cache. */
#ifndef PERFVAR_PLATFORM_TIMER_COST_H
#define PERFVAR_PLATFORM_TIMER_COST_H

#include <jansson.h>

#include "runtime/core/timers.h"

struct timer_cost {
	/* The mean of an empty interval. */
	double overhead_ns;
	/* If it moves less often than it can be read: by how much. Otherwise zero. */
	double step_ns;
};

struct timer_cost timer_cost_measure(const struct perfvar_timer *timer);

/* For the manifest: those of the timers in a mask of ids that can be opened here. */
json_t *timer_costs_describe(uint32_t timers);

/* Of perfvar_timer_open(). */
const char *timer_strerror(int err);

#endif /* PERFVAR_PLATFORM_TIMER_COST_H */
