// SPDX-License-Identifier: MIT
/* Tracks each region's typical call length, and spaces the gauges within their time budget. */

#include "calibration_schedule.h"

/* Gauges may take at most 1/SHARE of the thread's time, which is under 2%. */
#define SHARE 55
/*
 * The period is this multiple of a gauge's cost, rounded up to a power of two. Gauges therefore aim
 * at 1/64 to 1/128 of the time.
 */
#define PERIOD_FACTOR 64
/* What timing a gauge costs in addition to the gauge's own length. */
#define OVERHEAD_NS 500
#define RATE_MAX_AGE_NS 4000000
/* Each call moves the typical length by this fraction, so that it settles at the median. */
#define TYPICAL_STEP 32
#define FAR_FACTOR 4

static void learn_length(struct perfvar_ring_region *region, uint64_t length_ns)
{
	uint64_t typical_ns = region->typical_ns;
	uint64_t step_ns = typical_ns / TYPICAL_STEP + 1;

	/* The first call is often by far the slowest, so leave a far too high estimate quickly. */
	if (length_ns < typical_ns / FAR_FACTOR)
		step_ns = typical_ns / FAR_FACTOR;
	if (length_ns > typical_ns)
		region->typical_ns += step_ns < length_ns - typical_ns ? step_ns :
									 length_ns - typical_ns;
	else
		region->typical_ns -= step_ns < typical_ns - length_ns ? step_ns :
									 typical_ns - length_ns;
}

bool perfvar_calibration_is_due(struct perfvar_calibration_schedule *schedule,
				struct perfvar_ring_region *region, uint64_t length_ns,
				uint64_t now_ns)
{
	uint64_t cost_ns, period_ns;

	if (!schedule->start_ns)
		schedule->start_ns = now_ns - length_ns;
	if (!region->last_gauge_ns) {
		schedule->nr_regions++;
		region->typical_ns = length_ns;
		region->last_gauge_ns = now_ns;
	}
	learn_length(region, length_ns);

	cost_ns = region->typical_ns + OVERHEAD_NS;
	period_ns = cost_ns * PERIOD_FACTOR * (schedule->nr_regions ?: 1);
	/* No gauge is due if the last one was in the same period of the grid. */
	if (!((now_ns ^ region->last_gauge_ns) >> (64 - __builtin_clzll(period_ns | 1)) % 64))
		return false;

	if ((schedule->spent_ns + cost_ns + PERFVAR_GAUGE_REFRESH_NS) * SHARE >
	    now_ns - schedule->start_ns)
		return false;
	region->last_gauge_ns = now_ns;
	return true;
}

uint64_t perfvar_calibration_prepare(struct perfvar_calibration_schedule *schedule,
				     const struct perfvar_ring_region *region)
{
	uint64_t steps;

	schedule->gauge.run = perfvar_gauge_subtract;
	perfvar_gauge_refresh(&schedule->gauge, RATE_MAX_AGE_NS);
	steps = perfvar_gauge_steps(&schedule->gauge, (double)region->typical_ns);
	schedule->intended_ns = (uint64_t)((double)steps * schedule->gauge.ns_per_step + 0.5);
	return steps;
}
