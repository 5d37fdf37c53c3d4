/* SPDX-License-Identifier: GPL-2.0-only */
/* Access to RAPL energy counters through perf. */
#ifndef PERFVAR_POWER_PMU_H
#define PERFVAR_POWER_PMU_H

#include <linux/perf_event.h>

#include <perfvar/device.h>

/* The PMU counts in units of 2^-32 J, whatever the hardware's own unit. */
#define PERFVAR_POWER_FRACTION_BITS 32

/* The set of CPUs that share one set of energy counters. */
struct perfvar_power_unit {
	int package;
	int die;
};

struct perfvar_power_unit perfvar_power_unit_of(unsigned int cpu);

static inline bool perfvar_power_unit_has(struct perfvar_power_unit unit, unsigned int cpu)
{
	struct perfvar_power_unit other = perfvar_power_unit_of(cpu);

	return unit.package == other.package && unit.die == other.die;
}

/* Returns the PMU's perf type, or -ENODEV if its driver is not loaded. */
int perfvar_power_pmu_find(void);

/* Returns an event, or an error pointer: -ENODEV if the PMU does not have the domain @kind. */
struct perf_event *perfvar_power_pmu_open(int type, enum perfvar_energy_kind kind,
					  unsigned int cpu);

bool perfvar_power_pmu_present(void);

#endif /* PERFVAR_POWER_PMU_H */
