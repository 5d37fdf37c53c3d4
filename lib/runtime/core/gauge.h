/* SPDX-License-Identifier: MIT */
/* Work of a known length, which touches no memory. */
#ifndef PERFVAR_RUNTIME_CORE_GAUGE_H
#define PERFVAR_RUNTIME_CORE_GAUGE_H

#include <stdint.h>

#include "timers.h"

struct perfvar_gauge {
	void (*run)(uint64_t steps);
	/* It follows the CPU's frequency, so it is soon out of date. Zero to start. */
	double ns_per_step;
	uint64_t measured_at_ns;
};

/* Subtractions, each of which waits for the one before. */
void perfvar_gauge_subtract(uint64_t steps);

/* What perfvar_gauge_refresh() takes when it measures, if nothing disturbs it. */
#define PERFVAR_GAUGE_REFRESH_NS 30000

/* Measures the rate if it is more than @max_age_ns old. */
void perfvar_gauge_refresh(struct perfvar_gauge *gauge, uint64_t max_age_ns);

static inline uint64_t perfvar_gauge_steps(const struct perfvar_gauge *gauge, double ns)
{
	return (uint64_t)(ns / gauge->ns_per_step + 0.5);
}

#endif /* PERFVAR_RUNTIME_CORE_GAUGE_H */
