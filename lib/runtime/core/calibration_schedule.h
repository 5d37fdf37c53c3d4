/* SPDX-License-Identifier: MIT */
/*
 * Decides when a thread may time a gauge, for "perfvar run --calibrate". It does so once in
 * each period of a grid that all threads share, so that those which wait for each other pay
 * at the same moments, and their costs do not add up.
 */
#ifndef PERFVAR_RUNTIME_CORE_CALIBRATION_SCHEDULE_H
#define PERFVAR_RUNTIME_CORE_CALIBRATION_SCHEDULE_H

#include "gauge.h"
#include "ring.h"

/* One thread's. Zero it to start. */
struct perfvar_gauging {
	struct perfvar_gauge gauge;
	uint64_t start_ns, spent_ns;
	uint32_t nr_regions;
	/* While a gauge is being timed. */
	bool is_on;
	uint64_t intended_ns;
};

/* Learns from a call that ended at @now_ns. Returns whether a gauge should follow it. */
bool perfvar_gauging_is_due(struct perfvar_gauging *gauging, struct perfvar_ring_region *region,
			    uint64_t length_ns, uint64_t now_ns);

/* Returns the steps of the region's gauge. */
uint64_t perfvar_gauging_prepare(struct perfvar_gauging *gauging,
				 const struct perfvar_ring_region *region);

#endif /* PERFVAR_RUNTIME_CORE_CALIBRATION_SCHEDULE_H */
