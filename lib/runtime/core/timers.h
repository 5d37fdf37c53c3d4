/* SPDX-License-Identifier: MIT */
/* The functions for timers that the library and the tools need, and that are not public. */
#ifndef PERFVAR_RUNTIME_CORE_TIMERS_H
#define PERFVAR_RUNTIME_CORE_TIMERS_H

#include <stdbool.h>

#include <perfvar/timers.h>

/* clang-format off */
#if defined(__x86_64__)
#define PERFVAR_FOR_EACH_CYCLE_TIMER(X) \
	X(rdtsc, perfvar_clock_measure_cycle) X(rdtscp, open_ordered) \
	X(rdtscp_lfence, open_ordered) X(tsc_asym, open_ordered)
#elif defined(__aarch64__)
#define PERFVAR_FOR_EACH_CYCLE_TIMER(X) \
	X(cntvct_el0, perfvar_clock_measure_cycle) X(cntvct_el0_dmb, perfvar_clock_measure_cycle) \
	X(cntvct_el0_isb, open_ordered)
#else
#define PERFVAR_FOR_EACH_CYCLE_TIMER(X)
#endif

/* This architecture's timers, each with the function in timers.c that opens it. */
#define PERFVAR_FOR_EACH_NATIVE_TIMER(X) \
	X(gettimeofday, open_microseconds) X(clock_gettime, open_nanoseconds) \
	X(omp_get_wtime, open_openmp) X(mpi_wtime, open_mpi) X(papi_get_real_nsec, open_papi) \
	X(page, open_page) PERFVAR_FOR_EACH_CYCLE_TIMER(X)
/* clang-format on */

/* Returns whether perfvar_cycles_and_cpu() works on this processor. */
bool perfvar_has_ordered_cycles(void);

/* Returns the id of the timer @name, or -EINVAL. */
int perfvar_timer_find(const char *name);

/* Like perfvar_timer_open(), for an enum perfvar_timer_id. */
int perfvar_timer_open_id(const struct perfvar_timer **timer, unsigned int id);

/* Returns the timer that regions read by default. @has_cycles says if cycles can be trusted. */
enum perfvar_timer_id perfvar_timer_default(bool has_cycles);

static inline uint64_t perfvar_timer_to_ns(const struct perfvar_timer *timer, uint64_t ticks)
{
	/* Clamp at zero, since a clock can be set back and two CPUs' counters may differ. */
	return (int64_t)ticks > 0 ? (uint64_t)((double)ticks * timer->ns_per_tick + 0.5) : 0;
}

#endif /* PERFVAR_RUNTIME_CORE_TIMERS_H */
