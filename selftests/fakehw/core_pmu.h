/* SPDX-License-Identifier: GPL-2.0-only */
/* Access to the fake PMU's counters, for the emulation of RDPMC and for the fake NMI. */
#ifndef FAKEHW_CORE_PMU_H
#define FAKEHW_CORE_PMU_H

#include <linux/perf_event.h>

/* Reads a counter of this CPU, with interrupts off. Returns false if there is no such counter. */
bool core_pmu_read_counter(u32 index, u64 *value);

/* Gives this CPU's counters new start values, as an overflow does. Safe in an NMI. */
void core_pmu_reload_counters(void);

#ifdef CONFIG_X86
/* Lets a process that maps one of the PMU's events use RDPMC. */
void rdpmc_offer(struct pmu *pmu);
void rdpmc_init(void);
void rdpmc_exit(void);
#else
static inline void rdpmc_offer(struct pmu *pmu)
{
}

static inline void rdpmc_init(void)
{
}

static inline void rdpmc_exit(void)
{
}
#endif

#endif /* FAKEHW_CORE_PMU_H */
