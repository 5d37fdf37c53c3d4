/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Measures quickly what a timer adds to an interval, with everything in the cache. */
#ifndef PERFVAR_PLATFORM_TIMER_COST_H
#define PERFVAR_PLATFORM_TIMER_COST_H

#include <jansson.h>

#include "runtime/core/timers.h"

struct timer_cost {
	/* The mean length of an empty interval. */
	double overhead_ns;
	/*
	 * The size of the timer's steps if it advances less often than it can be read, or else
	 * zero.
	 */
	double step_ns;
};

struct timer_cost timer_cost_measure(const struct perfvar_timer *timer);

/*
 * Measures the timers whose ids are in the mask @timers, as far as they can be opened here, and
 * returns the manifest's list of them.
 */
json_t *timer_costs_describe(uint32_t timers);

/* Explains an error of perfvar_timer_open(). */
const char *timer_strerror(int err);

#endif /* PERFVAR_PLATFORM_TIMER_COST_H */
