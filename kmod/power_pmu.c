// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel's "power" PMU. Its driver knows each processor's RAPL registers
 * and units; it may be loaded or removed at any time.
 */

#include <linux/device.h>
#include <linux/string.h>
#include <linux/topology.h>

#include "cpu_event.h"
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
	/* Other vendors' dies all mirror the package's counter. */
	if (boot_cpu_data.x86_vendor == X86_VENDOR_INTEL)
		unit.die = topology_die_id(cpu);
#endif
	return unit;
}

/*
 * perf does not export its bus, but any event leads to a device on it. The
 * software PMU is never removed, and is looked up only once: opening one of its
 * events deadlocks older kernels if another PMU is being unregistered.
 */
static struct device *software_pmu_device(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
	};
	static struct device *known;
	struct device *dev = READ_ONCE(known);
	struct perf_event *event;

	if (dev)
		return dev;

	event = perfvar_cpu_event_create(&attr, cpumask_first(cpu_online_mask));
	if (IS_ERR(event))
		return ERR_CAST(event);

	dev = event->pmu->dev;
	perf_event_release_kernel(event);
	WRITE_ONCE(known, dev);
	return dev ?: ERR_PTR(-ENODEV);
}

/*
 * A reference keeps the device alive but not its struct pmu. Unregistering
 * takes the device off the bus and then waits for its lock, so the pmu is safe
 * to read if the device is still listed while we hold that lock.
 */
static int type_of_pmu_device(struct device *dev)
{
	struct device *listed;
	int type = -ENODEV;

	device_lock(dev);
	listed = bus_find_device_by_name(dev->bus, NULL, dev_name(dev));
	if (listed == dev) {
		const struct pmu *pmu = dev_get_drvdata(dev);

		type = pmu->type;
	}
	device_unlock(dev);
	put_device(listed);
	return type;
}

int perfvar_power_pmu_find(void)
{
	struct device *software, *power;
	int type;

	software = software_pmu_device();
	if (IS_ERR(software))
		return PTR_ERR(software);

	power = bus_find_device_by_name(software->bus, NULL, POWER_PMU_NAME);
	if (!power)
		return -ENODEV;

	type = type_of_pmu_device(power);
	put_device(power);
	return type;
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
