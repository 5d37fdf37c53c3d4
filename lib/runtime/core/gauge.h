/* SPDX-License-Identifier: MIT */
/*
 * A gauge, as ParTES calls it, is work of a known length that touches no memory. What a timer shows
 * for it beyond that length is the timer's own error.
 */
#ifndef PERFVAR_RUNTIME_CORE_GAUGE_H
#define PERFVAR_RUNTIME_CORE_GAUGE_H

#include <stdint.h>

#include "timers.h"

struct perfvar_gauge {
	void (*run)(uint64_t steps);
	/* The rate follows the CPU's frequency, and so is soon out of date. Start it at zero. */
	double ns_per_step;
	uint64_t measured_at_ns;
};

/* Runs @steps subtractions, each of which has to wait for the one before. */
void perfvar_gauge_subtract(uint64_t steps);

/* How long perfvar_gauge_refresh() takes when it measures and nothing disturbs it. */
#define PERFVAR_GAUGE_REFRESH_NS 30000

/* Measures the gauge's rate, unless the last measurement is less than @max_age_ns old. */
void perfvar_gauge_refresh(struct perfvar_gauge *gauge, uint64_t max_age_ns);

/* Returns the number of steps that take @ns at the measured rate. */
static inline uint64_t perfvar_gauge_steps(const struct perfvar_gauge *gauge, double ns)
{
	return (uint64_t)(ns / gauge->ns_per_step + 0.5);
}

#endif /* PERFVAR_RUNTIME_CORE_GAUGE_H */
