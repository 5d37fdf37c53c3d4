/* SPDX-License-Identifier: MIT */
/*
 * Decides when a thread times a gauge for "perfvar run --calibrate". A gauge is work of a known
 * length (see gauge.h), and timing it as if it were a call shows the timer's noise.
 *
 * Time is divided into a grid of periods that all threads share, and a thread times at most one
 * gauge for a region in each period. Threads that wait for each other therefore pay at the same
 * moments, and their costs do not add up.
 */
#ifndef PERFVAR_RUNTIME_CORE_CALIBRATION_SCHEDULE_H
#define PERFVAR_RUNTIME_CORE_CALIBRATION_SCHEDULE_H

#include "gauge.h"
#include "ring.h"

/* One thread's schedule. Zero it before the first use. */
struct perfvar_calibration_schedule {
	struct perfvar_gauge gauge;
	uint64_t start_ns, spent_ns;
	uint32_t nr_regions;
	/* True while a gauge is being timed. */
	bool in_gauge;
	uint64_t intended_ns;
};

/*
 * Updates the region's typical length with a call of @length_ns that ended at @now_ns. Returns
 * whether a gauge should follow that call.
 */
bool perfvar_calibration_is_due(struct perfvar_calibration_schedule *schedule,
				struct perfvar_ring_region *region, uint64_t length_ns,
				uint64_t now_ns);

/* Returns how many steps make a gauge as long as the region's typical call. */
uint64_t perfvar_calibration_prepare(struct perfvar_calibration_schedule *schedule,
				     const struct perfvar_ring_region *region);

#endif /* PERFVAR_RUNTIME_CORE_CALIBRATION_SCHEDULE_H */
