/* SPDX-License-Identifier: MIT */
/* The system clock, CLOCK_MONOTONIC_RAW, and what the kernel says about it. */
#ifndef PERFVAR_RUNTIME_CORE_SYSTEM_CLOCK_H
#define PERFVAR_RUNTIME_CORE_SYSTEM_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define PERFVAR_NS_PER_S 1000000000ULL
#define PERFVAR_CLOCKSOURCE_DIR "/sys/devices/system/clocksource/clocksource0"

#ifdef __aarch64__
#define PERFVAR_CYCLE_CLOCKSOURCE "arch_sys_counter"
#else
#define PERFVAR_CYCLE_CLOCKSOURCE "tsc"
#endif

static inline uint64_t perfvar_system_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * PERFVAR_NS_PER_S + now.tv_nsec;
}

/* Returns whether the kernel keeps time with the counter that perfvar_cycles() reads. */
bool perfvar_kernel_trusts_cycles(void);

/* Returns what this time namespace adds to the monotonic clocks, modulo 2^64. */
uint64_t perfvar_namespace_offset_ns(void);

#endif /* PERFVAR_RUNTIME_CORE_SYSTEM_CLOCK_H */
