/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The simulated processor behind every fake device.
 *
 * Each CPU is always busy, at the frequency f that cpufreq last set:
 *
 *	cycles		f per second
 *	instructions	1000 take 500 cycles, plus 50 ns for each of their misses
 *	misses		mpki per 1000 instructions
 *	voltage		V = 0.6 V + 0.2 V per GHz
 *
 * Each die that was online at load time has its own energy counters:
 *
 *	cores		2 nF * V^2 * f, summed over its CPUs (9.84 W each at 3.2 GHz)
 *	package		cores + 10 W
 *	dram		3 W + 20 nJ per miss
 *	psys		20 W + package and dram of all dies; the same on every die
 */
#ifndef FAKEHW_MODEL_H
#define FAKEHW_MODEL_H

#include <linux/types.h>

#define MODEL_MIN_KHZ 800000
#define MODEL_STEP_KHZ 400000
#define MODEL_MAX_KHZ 3200000
#define MODEL_MAX_DIES 8

enum model_count {
	MODEL_CYCLES,
	MODEL_INSTRUCTIONS,
	MODEL_MISSES
};
enum model_domain {
	MODEL_CORES,
	MODEL_PACKAGE,
	MODEL_DRAM,
	MODEL_PSYS
};

int model_init(void);

/* The online CPUs that share energy counters with @cpu. Only x86 knows dies. */
const struct cpumask *model_die_cpus(unsigned int cpu);

unsigned int model_nr_dies(void);
unsigned int model_die_of(unsigned int cpu);
unsigned int model_first_cpu_of(unsigned int die);

/* These work in any context but NMI. */
unsigned int model_get_khz(unsigned int cpu);
void model_set_khz(unsigned int cpu, unsigned int khz);
u64 model_count(unsigned int cpu, enum model_count count);
u64 model_energy_nj(unsigned int die, enum model_domain domain);

#endif /* FAKEHW_MODEL_H */
