// SPDX-License-Identifier: GPL-2.0-only
/*
 * Powercap zones named as the kernel's RAPL driver names them, with the traps
 * of real machines: counters that wrap, a psys zone, and a second view of the
 * first package under intel-rapl-mmio.
 */

#include <linux/math64.h>
#include <linux/moduleparam.h>
#include <linux/powercap.h>
#include <linux/topology.h>
#include <linux/units.h>

#include "devices.h"
#include "model.h"

static unsigned long long wrap_uj = 100 * MICRO;
module_param(wrap_uj, ullong, 0444);
MODULE_PARM_DESC(wrap_uj, "Microjoules at which a powercap zone wraps");

struct fake_zone {
	struct powercap_zone zone;
	struct powercap_control_type *control;
	unsigned int die;
	enum model_domain domain;
};

static struct powercap_control_type *msr_control, *mmio_control;
static struct fake_zone zones[3 * MODEL_MAX_DIES + 2];
static unsigned int nr_zones;

static int get_energy_uj(struct powercap_zone *zone, u64 *uj)
{
	const struct fake_zone *fake = container_of(zone, struct fake_zone, zone);

	div64_u64_rem(div_u64(model_energy_nj(fake->die, fake->domain), KILO), wrap_uj, uj);
	return 0;
}

static int get_range_uj(struct powercap_zone *zone, u64 *uj)
{
	*uj = wrap_uj;
	return 0;
}

/* The powercap core requires this callback for a zone that it did not allocate. */
static int release_zone(struct powercap_zone *zone)
{
	return 0;
}

static const struct powercap_zone_ops zone_ops = {
	.get_energy_uj = get_energy_uj,
	.get_max_energy_range_uj = get_range_uj,
	.release = release_zone,
};

static int get_no_limit(struct powercap_zone *zone, int id, u64 *value)
{
	return -EOPNOTSUPP;
}

static int set_no_limit(struct powercap_zone *zone, int id, u64 value)
{
	return -EOPNOTSUPP;
}

/* The powercap core requires these callbacks even for a zone without constraints. */
static const struct powercap_zone_constraint_ops constraint_ops = {
	.get_power_limit_uw = get_no_limit,
	.set_power_limit_uw = set_no_limit,
	.get_time_window_us = get_no_limit,
	.set_time_window_us = set_no_limit,
};

static int add_zone(struct powercap_control_type *control, const char *name,
		    struct powercap_zone *parent, unsigned int die, enum model_domain domain)
{
	struct fake_zone *fake = &zones[nr_zones];
	struct powercap_zone *zone;

	fake->control = control;
	fake->die = die;
	fake->domain = domain;
	zone = powercap_register_zone(&fake->zone, control, name, parent, &zone_ops, 0,
				      &constraint_ops);
	if (IS_ERR(zone))
		return PTR_ERR(zone);

	nr_zones++;
	return 0;
}

static int add_package_zone(struct powercap_control_type *control, unsigned int die)
{
	unsigned int cpu = model_first_cpu_of(die);
	int package = topology_physical_package_id(cpu);
	char name[32];

	if (cpumask_equal(topology_die_cpumask(cpu), topology_core_cpumask(cpu)))
		snprintf(name, sizeof(name), "package-%d", package);
	else
		snprintf(name, sizeof(name), "package-%d-die-%d", package, topology_die_id(cpu));
	return add_zone(control, name, NULL, die, MODEL_PACKAGE);
}

static int add_zones(void)
{
	unsigned int die;
	int err;

	for (die = 0; die < model_nr_dies(); die++) {
		struct powercap_zone *package = &zones[nr_zones].zone;

		err = add_package_zone(msr_control, die);
		if (!err)
			err = add_zone(msr_control, "core", package, die, MODEL_CORES);
		if (!err)
			err = add_zone(msr_control, "dram", package, die, MODEL_DRAM);
		if (err)
			return err;
	}
	err = add_zone(msr_control, "psys", NULL, 0, MODEL_PSYS);
	return err ?: add_package_zone(mmio_control, 0);
}

void fakehw_powercap_exit(void)
{
	while (nr_zones--)
		powercap_unregister_zone(zones[nr_zones].control, &zones[nr_zones].zone);
	powercap_unregister_control_type(mmio_control);
	powercap_unregister_control_type(msr_control);
}

int fakehw_powercap_init(void)
{
	int err;

	if (!wrap_uj)
		return -EINVAL;

	msr_control = powercap_register_control_type(NULL, "intel-rapl", NULL);
	if (IS_ERR(msr_control))
		return PTR_ERR(msr_control);

	mmio_control = powercap_register_control_type(NULL, "intel-rapl-mmio", NULL);
	if (IS_ERR(mmio_control)) {
		powercap_unregister_control_type(msr_control);
		return PTR_ERR(mmio_control);
	}

	err = add_zones();
	if (err)
		fakehw_powercap_exit();
	return err;
}
