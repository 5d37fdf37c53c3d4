// SPDX-License-Identifier: GPL-2.0-only
/* The processor model. Its formulas are in model.h. */

#include <linux/ktime.h>
#include <linux/math64.h>
#include <linux/moduleparam.h>
#include <linux/percpu.h>
#include <linux/spinlock.h>
#include <linux/topology.h>
#include <linux/units.h>

#include "model.h"

#define CYCLES_PER_KILO_INSTRUCTION 500ULL
#define MISS_PS 50000ULL
#define MISS_NJ 20
#define CAPACITANCE_NF 2ULL
#define UNCORE_W 10
#define DRAM_W 3
#define PLATFORM_W 20

static unsigned int mpki = 2;
module_param(mpki, uint, 0444);
MODULE_PARM_DESC(mpki, "Last-level misses per 1000 instructions");

struct cpu_totals {
	u64 cycles;
	u64 instructions;
	u64 core_nj;
};

/* Totals grow in a straight line between changes of frequency. */
struct model_cpu {
	unsigned int die;
	unsigned int khz;
	u64 changed_ns;
	struct cpu_totals at_change;
};

static DEFINE_RAW_SPINLOCK(model_lock);
static DEFINE_PER_CPU(struct model_cpu, cpus);
static unsigned int first_cpus[MODEL_MAX_DIES];
static unsigned int nr_dies;
static u64 start_ns;

static struct cpu_totals totals_at(const struct model_cpu *cpu, u64 now_ns)
{
	u64 kilo_instruction_ps = div_u64(CYCLES_PER_KILO_INSTRUCTION * GIGA, cpu->khz) +
				  mpki * MISS_PS;
	u64 millivolts = 600 + cpu->khz / 5000;
	u64 microwatts = div_u64(CAPACITANCE_NF * millivolts * millivolts * cpu->khz, MEGA);
	u64 ns = now_ns - cpu->changed_ns;
	struct cpu_totals totals = cpu->at_change;

	totals.cycles += mul_u64_u64_div_u64(ns, cpu->khz, MEGA);
	totals.instructions += mul_u64_u64_div_u64(ns, MEGA, kilo_instruction_ps);
	totals.core_nj += mul_u64_u64_div_u64(ns, microwatts, MEGA);
	return totals;
}

static struct cpu_totals totals_now(unsigned int cpu)
{
	struct cpu_totals totals;
	unsigned long flags;

	raw_spin_lock_irqsave(&model_lock, flags);
	totals = totals_at(per_cpu_ptr(&cpus, cpu), ktime_get_raw_ns());
	raw_spin_unlock_irqrestore(&model_lock, flags);
	return totals;
}

static u64 misses_of(const struct cpu_totals *totals)
{
	return mul_u64_u64_div_u64(totals->instructions, mpki, KILO);
}

u64 model_count(unsigned int cpu, enum model_count count)
{
	struct cpu_totals totals = totals_now(cpu);

	if (count == MODEL_CYCLES)
		return totals.cycles;
	return count == MODEL_INSTRUCTIONS ? totals.instructions : misses_of(&totals);
}

u64 model_energy_nj(unsigned int die, enum model_domain domain)
{
	u64 ns = ktime_get_raw_ns() - start_ns;
	u64 cores_nj = 0, misses_nj = 0;
	unsigned int cpu;

	for_each_present_cpu(cpu) {
		struct cpu_totals totals;

		if (domain != MODEL_PSYS && model_die_of(cpu) != die)
			continue;
		totals = totals_now(cpu);
		cores_nj += totals.core_nj;
		misses_nj += misses_of(&totals) * MISS_NJ;
	}

	switch (domain) {
	case MODEL_CORES:
		return cores_nj;
	case MODEL_PACKAGE:
		return cores_nj + UNCORE_W * ns;
	case MODEL_DRAM:
		return misses_nj + DRAM_W * ns;
	default:
		return cores_nj + misses_nj + (PLATFORM_W + nr_dies * (UNCORE_W + DRAM_W)) * ns;
	}
}

unsigned int model_get_khz(unsigned int cpu)
{
	return READ_ONCE(per_cpu(cpus, cpu).khz);
}

void model_set_khz(unsigned int cpu, unsigned int khz)
{
	struct model_cpu *state = per_cpu_ptr(&cpus, cpu);
	unsigned long flags;
	u64 now_ns;

	raw_spin_lock_irqsave(&model_lock, flags);
	now_ns = ktime_get_raw_ns();
	state->at_change = totals_at(state, now_ns);
	state->changed_ns = now_ns;
	WRITE_ONCE(state->khz, khz);
	raw_spin_unlock_irqrestore(&model_lock, flags);
}

const struct cpumask *model_die_cpus(unsigned int cpu)
{
	return IS_ENABLED(CONFIG_X86) ? topology_die_cpumask(cpu) : topology_core_cpumask(cpu);
}

unsigned int model_nr_dies(void)
{
	return nr_dies;
}

unsigned int model_die_of(unsigned int cpu)
{
	return per_cpu(cpus, cpu).die;
}

unsigned int model_first_cpu_of(unsigned int die)
{
	return first_cpus[die];
}

int model_init(void)
{
	unsigned int cpu;

	start_ns = ktime_get_raw_ns();
	for_each_present_cpu(cpu) {
		struct model_cpu *state = per_cpu_ptr(&cpus, cpu);
		unsigned int first = cpumask_first(model_die_cpus(cpu));

		if (!cpu_online(cpu) || (first == cpu && nr_dies == MODEL_MAX_DIES)) {
			pr_err("needs every CPU online, on at most %d dies\n", MODEL_MAX_DIES);
			return -ENODEV;
		}
		if (first == cpu) {
			state->die = nr_dies;
			first_cpus[nr_dies++] = cpu;
		} else {
			state->die = model_die_of(first);
		}
		state->khz = MODEL_MAX_KHZ;
		state->changed_ns = start_ns;
	}
	return 0;
}
