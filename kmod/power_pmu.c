// SPDX-License-Identifier: GPL-2.0-only
/*
 * Opens events of the kernel's "power" PMU. Its driver knows each processor's RAPL registers and
 * units, and may be loaded or removed at any time.
 */

#include <linux/string.h>
#include <linux/topology.h>

#include "cpu_event.h"
#include "pmu_bus.h"
#include "power_pmu.h"

#define POWER_PMU_NAME "power"

/* The event codes that the driver documents in sysfs. */
static const u8 config_of_kind[] = {
	[PERFVAR_ENERGY_CORES] = 1, [PERFVAR_ENERGY_PACKAGE] = 2, [PERFVAR_ENERGY_DRAM] = 3,
	[PERFVAR_ENERGY_GPU] = 4,   [PERFVAR_ENERGY_PSYS] = 5,
};

struct perfvar_power_unit perfvar_power_unit_of(unsigned int cpu)
{
	struct perfvar_power_unit unit = {
		.package = topology_physical_package_id(cpu),
	};

#ifdef CONFIG_X86
	/* Only Intel counts each die separately. Other vendors' dies mirror the package. */
	if (boot_cpu_data.x86_vendor == X86_VENDOR_INTEL)
		unit.die = topology_die_id(cpu);
#endif
	return unit;
}

int perfvar_power_pmu_find(void)
{
	return perfvar_pmu_find(POWER_PMU_NAME);
}

struct perf_event *perfvar_power_pmu_open(int type, enum perfvar_energy_kind kind, unsigned int cpu)
{
	struct perf_event_attr attr = {
		.type = type,
		.config = config_of_kind[kind],
	};
	struct perf_event *event = perfvar_cpu_event_create(&attr, cpu);

	if (event == ERR_PTR(-EINVAL) || event == ERR_PTR(-ENOENT))
		return ERR_PTR(-ENODEV);

	/* The type may have passed to another PMU since it was looked up. */
	if (!IS_ERR(event) && (!event->pmu->name || strcmp(event->pmu->name, POWER_PMU_NAME))) {
		perf_event_release_kernel(event);
		return ERR_PTR(-ENODEV);
	}
	return event;
}

/* On some virtual machines the PMU registers with no domain at all. */
bool perfvar_power_pmu_present(void)
{
	unsigned int cpu = cpumask_first(cpu_online_mask);
	int type = perfvar_power_pmu_find();
	enum perfvar_energy_kind kind;

	if (type < 0)
		return false;

	for (kind = PERFVAR_ENERGY_PACKAGE; kind <= PERFVAR_ENERGY_PSYS; kind++) {
		struct perf_event *event = perfvar_power_pmu_open(type, kind, cpu);

		if (!IS_ERR(event)) {
			perf_event_release_kernel(event);
			return true;
		}
	}
	return false;
}
