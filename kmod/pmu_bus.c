// SPDX-License-Identifier: GPL-2.0-only

#include <linux/device.h>

#include "cpu_event.h"
#include "pmu_bus.h"

struct pmu_facts {
	int type;
	bool is_core;
};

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
static struct pmu_facts facts_of(struct device *dev)
{
	struct pmu_facts facts = { .type = -ENODEV };
	struct device *listed;

	device_lock(dev);
	listed = bus_find_device_by_name(dev->bus, NULL, dev_name(dev));
	if (listed == dev) {
		const struct pmu *pmu = dev_get_drvdata(dev);

		facts.type = pmu->type;
		facts.is_core = pmu->task_ctx_nr == perf_hw_context;
	}
	device_unlock(dev);
	put_device(listed);
	return facts;
}

int perfvar_pmu_find(const char *name)
{
	struct device *software = software_pmu_device(), *dev;
	int type;

	if (IS_ERR(software))
		return PTR_ERR(software);

	dev = bus_find_device_by_name(software->bus, NULL, name);
	if (!dev)
		return -ENODEV;

	type = facts_of(dev).type;
	put_device(dev);
	return type;
}

static int is_core_of_type(struct device *dev, void *type)
{
	struct pmu_facts facts = facts_of(dev);

	return facts.is_core && facts.type == *(u32 *)type;
}

int perfvar_pmu_check_core(u32 type)
{
	struct device *software = software_pmu_device();

	if (IS_ERR(software))
		return PTR_ERR(software);
	return bus_for_each_dev(software->bus, NULL, &type, is_core_of_type) > 0 ? 0 : -ENOENT;
}
