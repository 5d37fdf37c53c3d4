// SPDX-License-Identifier: GPL-2.0-only
/* Keeps energy totals for each domain and package, for as long as any client has a hold. */

#include <linux/ktime.h>
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/units.h>
#include <linux/workqueue.h>

#include "energy.h"
#include "power_pmu.h"

/*
 * The counters are polled, since the driver's own timer assumes 200 W and would miss a wrap of the
 * 32-bit register on a larger processor. This period is safe up to 2 kW at the smallest unit.
 */
#define POLL_PERIOD (30 * HZ)

/* A reading this recent is reused, since a package's CPUs all ask at the same tick. */
#define FRESH_NS (200 * NSEC_PER_USEC)

struct energy_domain {
	struct list_head node;
	enum perfvar_energy_kind kind;
	int package;
	u32 gaps;
	/* perf's count wraps at 2^32 J, so whole joules are kept separately. */
	u64 joules;
	u64 fraction;
	u64 read_ns;
};

struct energy_counter {
	struct list_head node;
	struct energy_domain *domain;
	struct perfvar_power_unit unit;
	struct perf_event *event;
	u64 last_count;
};

static void poll_counters(struct work_struct *work);

static DECLARE_DELAYED_WORK(poll_work, poll_counters);

/* Guards the variables below, and the flag of each hold. */
static DEFINE_MUTEX(energy_lock);
static LIST_HEAD(domains);
static LIST_HEAD(counters);
static unsigned int nr_domains;
static unsigned long nr_holds;
static int pmu_type;
static u64 since_ns;

static struct energy_domain *domain_get(enum perfvar_energy_kind kind, int package)
{
	struct energy_domain *domain;

	list_for_each_entry(domain, &domains, node)
		if (domain->kind == kind && domain->package == package)
			return domain;

	domain = kzalloc(sizeof(*domain), GFP_KERNEL);
	if (!domain)
		return NULL;

	domain->kind = kind;
	domain->package = package;
	list_add_tail(&domain->node, &domains);
	nr_domains++;
	return domain;
}

static void domain_add(struct energy_domain *domain, u64 count)
{
	domain->fraction += lower_32_bits(count);
	domain->joules += (u64)upper_32_bits(count) + upper_32_bits(domain->fraction);
	domain->fraction = lower_32_bits(domain->fraction);
}

static u64 domain_microjoules(const struct energy_domain *domain)
{
	return domain->joules * MICRO + ((domain->fraction * MICRO) >> PERFVAR_POWER_FRACTION_BITS);
}

static bool is_counted(enum perfvar_energy_kind kind, unsigned int cpu)
{
	const struct energy_counter *counter;

	list_for_each_entry(counter, &counters, node) {
		if (counter->domain->kind != kind)
			continue;
		/* Every package shows the same platform counter, so count that only once. */
		if (kind == PERFVAR_ENERGY_PSYS || perfvar_power_unit_has(counter->unit, cpu))
			return true;
	}
	return false;
}

static int counter_open(enum perfvar_energy_kind kind, unsigned int cpu)
{
	struct energy_counter *counter;
	int err;

	counter = kzalloc(sizeof(*counter), GFP_KERNEL);
	if (!counter)
		return -ENOMEM;

	counter->unit = perfvar_power_unit_of(cpu);
	counter->event = perfvar_power_pmu_open(pmu_type, kind, cpu);
	if (IS_ERR(counter->event)) {
		err = PTR_ERR(counter->event);
		goto err_free;
	}

	counter->domain = domain_get(kind, counter->unit.package);
	if (!counter->domain) {
		err = -ENOMEM;
		goto err_release;
	}

	list_add_tail(&counter->node, &counters);
	return 0;

err_release:
	perf_event_release_kernel(counter->event);
err_free:
	kfree(counter);
	return err;
}

/* perf never restarts an event whose unit lost its last CPU. */
static void counter_reopen(struct energy_counter *counter)
{
	struct perf_event *event;
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		if (!perfvar_power_unit_has(counter->unit, cpu))
			continue;

		event = perfvar_power_pmu_open(pmu_type, counter->domain->kind, cpu);
		if (IS_ERR(event))
			return;

		perf_event_release_kernel(counter->event);
		counter->event = event;
		counter->last_count = 0;
		return;
	}
}

static void update_counter(struct energy_counter *counter)
{
	u64 enabled, running, count = perf_event_read_value(counter->event, &enabled, &running);

	domain_add(counter->domain, count - counter->last_count);
	counter->last_count = count;

	if (READ_ONCE(counter->event->state) != PERF_EVENT_STATE_ACTIVE) {
		counter->domain->gaps++;
		counter_reopen(counter);
	}
}

static void update_counters(void)
{
	struct energy_counter *counter;

	list_for_each_entry(counter, &counters, node)
		update_counter(counter);
}

static void poll_counters(struct work_struct *work)
{
	mutex_lock(&energy_lock);
	if (nr_holds) {
		update_counters();
		schedule_delayed_work(&poll_work, POLL_PERIOD);
	}
	mutex_unlock(&energy_lock);
}

static void stop_counting(void)
{
	struct energy_counter *counter, *next_counter;
	struct energy_domain *domain, *next_domain;

	/* A poll that has already begun finds no holds and does nothing. */
	cancel_delayed_work(&poll_work);

	list_for_each_entry_safe(counter, next_counter, &counters, node) {
		perf_event_release_kernel(counter->event);
		list_del(&counter->node);
		kfree(counter);
	}
	list_for_each_entry_safe(domain, next_domain, &domains, node) {
		list_del(&domain->node);
		kfree(domain);
	}
	nr_domains = 0;
}

static int open_counters_of_kind(enum perfvar_energy_kind kind)
{
	unsigned int cpu;
	int err;

	for_each_online_cpu(cpu) {
		if (is_counted(kind, cpu))
			continue;

		err = counter_open(kind, cpu);
		/* Processors differ in their domains, but if one package lacks one, all do. */
		if (err == -ENODEV && cpu_online(cpu))
			return 0;
		if (err && err != -ENODEV)
			return err;
	}
	return 0;
}

static int start_counting(void)
{
	enum perfvar_energy_kind kind;
	int err;

	pmu_type = perfvar_power_pmu_find();
	if (pmu_type < 0)
		return pmu_type;

	since_ns = ktime_get_raw_ns();
	for (kind = PERFVAR_ENERGY_PACKAGE; kind <= PERFVAR_ENERGY_PSYS; kind++) {
		err = open_counters_of_kind(kind);
		if (err) {
			stop_counting();
			return err;
		}
	}
	if (!nr_domains)
		return -ENODEV;

	schedule_delayed_work(&poll_work, POLL_PERIOD);
	return 0;
}

static int take_hold(struct perfvar_energy_hold *hold)
{
	int err;

	if (hold->held)
		return 0;

	if (!nr_holds) {
		err = start_counting();
		if (err)
			return err;
	}
	nr_holds++;
	hold->held = true;
	return 0;
}

static struct perfvar_energy_reading *take_reading(void)
{
	struct perfvar_energy_reading *reading;
	const struct energy_domain *domain;
	u64 before_ns;

	reading = kzalloc(struct_size(reading, domains, nr_domains), GFP_KERNEL);
	if (!reading)
		return ERR_PTR(-ENOMEM);

	before_ns = ktime_get_raw_ns();
	update_counters();
	reading->time_ns = before_ns + (ktime_get_raw_ns() - before_ns) / 2;
	reading->since_ns = since_ns;

	list_for_each_entry(domain, &domains, node) {
		struct perfvar_energy_domain *out = &reading->domains[reading->nr_domains++];

		out->kind = domain->kind;
		out->package = domain->package;
		out->gaps = domain->gaps;
		out->energy_uj = domain_microjoules(domain);
	}
	return reading;
}

struct perfvar_energy_reading *perfvar_energy_read(struct perfvar_energy_hold *hold)
{
	struct perfvar_energy_reading *reading;
	int err;

	mutex_lock(&energy_lock);
	err = take_hold(hold);
	reading = err ? ERR_PTR(err) : take_reading();
	mutex_unlock(&energy_lock);
	return reading;
}

static u64 package_microjoules(int package)
{
	u64 now_ns = ktime_get_raw_ns(), uj = 0;
	struct energy_counter *counter;
	struct energy_domain *domain;

	list_for_each_entry(domain, &domains, node) {
		if (domain->package != package ||
		    (domain->kind != PERFVAR_ENERGY_PACKAGE && domain->kind != PERFVAR_ENERGY_DRAM))
			continue;

		if (now_ns - domain->read_ns > FRESH_NS) {
			list_for_each_entry(counter, &counters, node)
				if (counter->domain == domain)
					update_counter(counter);
			domain->read_ns = now_ns;
		}
		uj += domain_microjoules(domain);
	}
	return uj;
}

int perfvar_energy_of_package(struct perfvar_energy_hold *hold, int package, u64 *uj)
{
	int err;

	mutex_lock(&energy_lock);
	err = take_hold(hold);
	if (!err)
		*uj = package_microjoules(package);
	mutex_unlock(&energy_lock);
	return err;
}

void perfvar_energy_drop(struct perfvar_energy_hold *hold)
{
	mutex_lock(&energy_lock);
	if (hold->held && --nr_holds == 0)
		stop_counting();
	hold->held = false;
	mutex_unlock(&energy_lock);
}

void perfvar_energy_exit(void)
{
	cancel_delayed_work_sync(&poll_work);
}
