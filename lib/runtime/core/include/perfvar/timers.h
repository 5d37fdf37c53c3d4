/* SPDX-License-Identifier: MIT */
/*
 * Each timer has two functions, perfvar_timer_NAME_begin() and perfvar_timer_NAME_end(). Both
 * are inline, are compiler barriers, and return ticks. Open a timer before reading it.
 *
 *	const struct perfvar_timer *timer;
 *
 *	perfvar_timer_open(&timer, "rdtscp_lfence");
 *	begin = perfvar_timer_rdtscp_lfence_begin();
 *	solve();
 *	ns = (perfvar_timer_rdtscp_lfence_end() - begin) * timer->ns_per_tick;
 *
 * With -DPERFVAR_TIMER=NAME, <perfvar.h> includes this, and regions use that timer.
 */
#ifndef PERFVAR_TIMERS_H
#define PERFVAR_TIMERS_H

#include <perfvar.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An open timer. The library owns the structure, and later releases may add members. */
struct perfvar_timer {
	const char *name;
	uint64_t (*begin)(void);
	uint64_t (*end)(void);
	double ns_per_tick;
};

/**
 * perfvar_timer_open() - make a timer ready, for all threads and until the process ends
 * @timer: gets the timer, or null on failure
 * @name: the NAME in the timer's functions, such as "rdtscp"
 *
 * A cycle counter's rate is measured at first use, which takes 2 ms. The timers of OpenMP, MPI
 * and PAPI come from the program's own library, or else from one that is loaded for them.
 *
 * Return: 0, -EINVAL for an unknown name, -EOPNOTSUPP if this processor lacks the timer,
 * -ELIBACC if its library cannot be loaded, or -EAGAIN if MPI_Init() must be called first.
 */
PERFVAR_API int perfvar_timer_open(const struct perfvar_timer **timer, const char *name);

/* Returns the name of the timer with this @index, on any architecture, or null past the last. */
PERFVAR_API const char *perfvar_timer_name(unsigned int index);

/*
 * The rest of this file defines each timer's two functions. Nothing else in it is for direct use,
 * but it is compiled into users' programs and so is permanent ABI.
 */

#define PERFVAR_FOR_EACH_TIMER(X) \
	X(gettimeofday)           \
	X(clock_gettime)          \
	X(omp_get_wtime)          \
	X(mpi_wtime)              \
	X(papi_get_real_nsec)     \
	X(page)                   \
	X(rdtsc)                  \
	X(rdtscp) X(rdtscp_lfence) X(tsc_asym) X(cntvct_el0) X(cntvct_el0_dmb) X(cntvct_el0_isb)

#define PERFVAR_TIMER_ID(name) PERFVAR_TIMER_ID_##name,
enum perfvar_timer_id {
	PERFVAR_FOR_EACH_TIMER(PERFVAR_TIMER_ID) PERFVAR_NR_TIMERS
};

/*
 * Pointers to the functions of other libraries, so that a program needs neither their headers nor
 * to link them. The function of a timer that has not been opened returns zero.
 */
struct perfvar_timer_calls {
	uint32_t version;
	uint32_t size;
	int (*get_time_of_day)(void *time, void *zone);
	int (*get_clock)(int clock, void *time);
	double (*omp_get_wtime)(void);
	double (*mpi_wtime)(void);
	long long (*papi_get_real_nsec)(void);
	uint64_t reserved[10];
};

PERFVAR_API extern struct perfvar_timer_calls perfvar_timer_calls;

/* Begins a call, and returns where to store @timer's first reading, or null if none is wanted. */
PERFVAR_API uint64_t *perfvar_begin_timed(int id, enum perfvar_timer_id timer);
PERFVAR_API void perfvar_end_timed(int id, enum perfvar_timer_id timer, uint64_t ticks);

#define PERFVAR_BARRIER() __asm__ __volatile__("" : : : "memory")

/* NOLINTBEGIN(bugprone-macro-parentheses): @before and @after are statements. */
#define PERFVAR_DEFINE_READ(name, side, before, value, after)                     \
	static inline PERFVAR_ALWAYS uint64_t perfvar_timer_##name##_##side(void) \
	{                                                                         \
		uint64_t ticks;                                                   \
                                                                                  \
		before;                                                           \
		ticks = value;                                                    \
		after;                                                            \
		return ticks;                                                     \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

#define PERFVAR_DEFINE_TIMER(name, before, value, after)       \
	PERFVAR_DEFINE_READ(name, begin, before, value, after) \
	PERFVAR_DEFINE_READ(name, end, before, value, after)

#define PERFVAR_DEFINE_PLAIN_TIMER(name, value) \
	PERFVAR_DEFINE_TIMER(name, PERFVAR_BARRIER(), value, PERFVAR_BARRIER())

/* struct timeval and struct timespec are both two longs on every 64-bit Linux. */
static inline PERFVAR_ALWAYS uint64_t perfvar_read_time_of_day(void)
{
	long time[2];

	perfvar_timer_calls.get_time_of_day(time, 0);
	return (uint64_t)(time[0] * 1000000 + time[1]);
}

static inline PERFVAR_ALWAYS uint64_t perfvar_read_monotonic(void)
{
	const int clock_monotonic = 1;
	long time[2];

	perfvar_timer_calls.get_clock(clock_monotonic, time);
	return (uint64_t)(time[0] * 1000000000 + time[1]);
}

#define PERFVAR_SECONDS_TO_NS(seconds) ((uint64_t)(int64_t)(1e9 * (seconds)))

PERFVAR_DEFINE_PLAIN_TIMER(gettimeofday, perfvar_read_time_of_day())
PERFVAR_DEFINE_PLAIN_TIMER(clock_gettime, perfvar_read_monotonic())
PERFVAR_DEFINE_PLAIN_TIMER(omp_get_wtime,
			   PERFVAR_SECONDS_TO_NS(perfvar_timer_calls.omp_get_wtime()))
PERFVAR_DEFINE_PLAIN_TIMER(mpi_wtime, PERFVAR_SECONDS_TO_NS(perfvar_timer_calls.mpi_wtime()))
PERFVAR_DEFINE_PLAIN_TIMER(papi_get_real_nsec, (uint64_t)perfvar_timer_calls.papi_get_real_nsec())

#ifdef PERFVAR_HAS_CYCLES
PERFVAR_DEFINE_TIMER(page, perfvar_wait_for_instructions(), perfvar_now_ns(), PERFVAR_BARRIER())
#else
PERFVAR_DEFINE_PLAIN_TIMER(page, perfvar_now_ns())
#endif

#if defined(__x86_64__)

static inline PERFVAR_ALWAYS uint64_t perfvar_read_rdtscp(void)
{
	uint32_t cpu;

	return perfvar_cycles_and_cpu(0, &cpu);
}

static inline PERFVAR_ALWAYS void perfvar_serialise(void)
{
	uint32_t leaf = 0;

	__asm__ __volatile__("cpuid" : "+a"(leaf) : : "rbx", "rcx", "rdx", "memory");
}

PERFVAR_DEFINE_PLAIN_TIMER(rdtsc, perfvar_cycles())
PERFVAR_DEFINE_PLAIN_TIMER(rdtscp, perfvar_read_rdtscp())
PERFVAR_DEFINE_READ(rdtscp_lfence, begin, perfvar_wait_for_instructions(), perfvar_cycles(),
		    PERFVAR_BARRIER())
PERFVAR_DEFINE_READ(rdtscp_lfence, end, PERFVAR_BARRIER(), perfvar_read_rdtscp(),
		    perfvar_wait_for_instructions())
PERFVAR_DEFINE_READ(tsc_asym, begin, perfvar_serialise(), perfvar_cycles(), PERFVAR_BARRIER())
PERFVAR_DEFINE_READ(tsc_asym, end, PERFVAR_BARRIER(), perfvar_read_rdtscp(), perfvar_serialise())

#elif defined(__aarch64__)

static inline PERFVAR_ALWAYS void perfvar_order_memory(void)
{
	__asm__ __volatile__("dmb ish" : : : "memory");
}

PERFVAR_DEFINE_PLAIN_TIMER(cntvct_el0, perfvar_cycles())
PERFVAR_DEFINE_TIMER(cntvct_el0_dmb, perfvar_order_memory(), perfvar_cycles(),
		     perfvar_order_memory())
PERFVAR_DEFINE_TIMER(cntvct_el0_isb, perfvar_wait_for_instructions(), perfvar_cycles(),
		     PERFVAR_BARRIER())

#endif

#ifdef PERFVAR_TIMER

#define PERFVAR_JOIN(prefix, name, suffix) prefix##name##suffix
#define PERFVAR_WITH_NAME(prefix, name, suffix) PERFVAR_JOIN(prefix, name, suffix)
#define PERFVAR_CHOSEN(prefix, suffix) PERFVAR_WITH_NAME(prefix, PERFVAR_TIMER, suffix)

static inline PERFVAR_ALWAYS void perfvar_begin_chosen(int id)
{
	uint64_t *ticks;

	if (perfvar_this_thread->mode == PERFVAR_MODE_OFF)
		return;
	ticks = perfvar_begin_timed(id, PERFVAR_CHOSEN(PERFVAR_TIMER_ID_, ));
	if (ticks)
		*ticks = PERFVAR_CHOSEN(perfvar_timer_, _begin)();
}

static inline PERFVAR_ALWAYS void perfvar_end_chosen(int id)
{
	if (perfvar_this_thread->mode != PERFVAR_MODE_OFF)
		perfvar_end_timed(id, PERFVAR_CHOSEN(PERFVAR_TIMER_ID_, ),
				  PERFVAR_CHOSEN(perfvar_timer_, _end)());
}

#undef perfvar_begin
#undef perfvar_end
#define perfvar_begin(id) perfvar_begin_chosen(id)
#define perfvar_end(id) perfvar_end_chosen(id)

#endif /* PERFVAR_TIMER */

#ifdef __cplusplus
}
#endif

#endif /* PERFVAR_TIMERS_H */
