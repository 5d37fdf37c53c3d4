/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows the time that /proc/stat charges to the hypervisor and to interrupts on each CPU. */
#ifndef PERFVAR_RECORD_SOURCES_DELAYS_CPU_TIMES_H
#define PERFVAR_RECORD_SOURCES_DELAYS_CPU_TIMES_H

#include <stdint.h>

#include "base/array.h"
#include "base/map.h"

struct delays;

/* One CPU's totals, in clock ticks. */
struct cpu_ticks {
	uint64_t irq, softirq, steal;
	bool is_known;
};

/* A zeroed one is ready for use. */
struct cpu_times {
	/* The index is the CPU's number. */
	DECLARE_ARRAY(struct cpu_ticks, cpus);
	uint64_t device_interrupts;
	uint64_t read_ns, next_ns;
	/* The last time that a CPU of the job was charged a tick for interrupts. */
	uint64_t charged_ns;
	/* The last count of each line of /proc/interrupts and /proc/softirqs, for each CPU. */
	struct map counts;
};

/*
 * Logs the times that have grown on the job's CPUs. Returns whether there are so many interrupts
 * that they may matter to the job.
 */
bool cpu_times_sample(struct delays *delays, uint64_t now_ns);
void cpu_times_free(struct cpu_times *times);

#endif /* PERFVAR_RECORD_SOURCES_DELAYS_CPU_TIMES_H */
