// SPDX-License-Identifier: MIT
/* Opens the timers of <perfvar/timers.h>: loads their libraries and finds their ticks' lengths. */

#include <errno.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "base/cpu_set.h"
#include "clock.h"
#include "counters.h"
#include "loader.h"
#include "process_safety.h"
#include "timers.h"

#define CPUID_EXTENDED_FEATURES 0x80000001
#define CPUID_HAS_RDTSCP (1U << 27)

_Static_assert(sizeof(struct timespec) == 2 * sizeof(long) &&
		       sizeof(struct timeval) == 2 * sizeof(long) && CLOCK_MONOTONIC == 1,
	       "<perfvar/timers.h> assumes these");

static double no_seconds(void)
{
	return 0;
}

static long long no_ns(void)
{
	return 0;
}

struct perfvar_timer_calls perfvar_timer_calls = {
	.version = PERFVAR_INLINE_VERSION,
	.size = sizeof(perfvar_timer_calls),
	.get_time_of_day = (int (*)(void *, void *))gettimeofday,
	.get_clock = (int (*)(int, void *))clock_gettime,
	.omp_get_wtime = no_seconds,
	.mpi_wtime = no_seconds,
	.papi_get_real_nsec = no_ns,
};

/* Each open_*() function returns the length of a tick in nanoseconds, or a negative errno. */

static double open_microseconds(void)
{
	return 1000;
}

static double open_nanoseconds(void)
{
	return 1;
}

static double open_page(void)
{
	perfvar_clock_name();
	return 1;
}

static double open_openmp(void)
{
	static const char *const libraries[] = { NULL, "libgomp.so.1", "libomp.so.5", "libomp.so" };
	double (*read)(void) = NULL;
	struct cpu_set cpus, after;
	bool knows_cpus = !cpu_set_get_affinity(&cpus, 0);

	for (size_t i = 0; !read && i < ARRAY_SIZE(libraries); i++)
		read = perfvar_find_symbol(perfvar_load_library(libraries[i]), "omp_get_wtime");
	/* With OMP_PROC_BIND set, loading the library binds the calling thread. Undo that. */
	if (knows_cpus && !cpu_set_get_affinity(&after, 0) && !cpu_set_equal(&cpus, &after))
		cpu_set_set_affinity(&cpus, 0);

	if (!read)
		return -ELIBACC;
	perfvar_timer_calls.omp_get_wtime = read;
	return 1;
}

/* Open MPI tells the time before MPI_Init(), but other libraries may abort if asked so early. */
static double open_mpi(void)
{
	void *library = perfvar_load_library(NULL);
	int (*ask_initialised)(int *answer);
	int is_ready;

	if (!perfvar_find_symbol(library, "PMPI_Wtime"))
		library = perfvar_load_library("libmpi.so.40");
	ask_initialised = perfvar_find_symbol(library, "PMPI_Initialized");
	if (!ask_initialised)
		return -ELIBACC;

	is_ready = perfvar_find_symbol(library, "ompi_mpi_comm_world") != NULL;
	if (!is_ready && (ask_initialised(&is_ready) || !is_ready))
		return -EAGAIN;
	perfvar_timer_calls.mpi_wtime = perfvar_find_symbol(library, "MPI_Wtime");
	return 1;
}

static double open_papi(void)
{
	return perfvar_papi_open_timer() ? 1 : -ELIBACC;
}

bool perfvar_has_ordered_cycles(void)
{
#ifdef __x86_64__
	unsigned int eax, ebx, ecx, edx;

	return __get_cpuid(CPUID_EXTENDED_FEATURES, &eax, &ebx, &ecx, &edx) &&
	       (edx & CPUID_HAS_RDTSCP);
#else
	return true;
#endif
}

#ifdef PERFVAR_HAS_CYCLES
static double open_ordered(void)
{
	return perfvar_has_ordered_cycles() ? perfvar_clock_measure_cycle() : -EOPNOTSUPP;
}
#endif

#define TIMER(name, opener)                                                                       \
	[PERFVAR_TIMER_ID_##                                                                      \
		name] = { { #name, perfvar_timer_##name##_begin, perfvar_timer_##name##_end, 0 }, \
			  opener },

static struct {
	struct perfvar_timer timer;
	double (*open)(void);
} timers[PERFVAR_NR_TIMERS] = { PERFVAR_FOR_EACH_NATIVE_TIMER(TIMER) };

/* For each timer: 1 once it is open, a negative errno if it can never be, and otherwise 0. */
static int outcomes[PERFVAR_NR_TIMERS];

const char *perfvar_timer_name(unsigned int index)
{
#define NAME(name) #name,
	static const char *const names[] = { PERFVAR_FOR_EACH_TIMER(NAME) };

	return index < PERFVAR_NR_TIMERS ? names[index] : NULL;
}

int perfvar_timer_find(const char *name)
{
	for (int id = 0; name && id < PERFVAR_NR_TIMERS; id++)
		if (!strcmp(name, perfvar_timer_name(id)))
			return id;
	return -EINVAL;
}

/* The timer is opened outside the lock, since the constructor of its library may call perfvar. */
static int try_to_open(unsigned int id)
{
	struct perfvar_caller_state caller = perfvar_save_caller_state();
	double ns_per_tick = timers[id].open ? timers[id].open() : -EOPNOTSUPP;
	int outcome = ns_per_tick > 0 ? 1 : (int)ns_per_tick;

	perfvar_lock();
	if (!outcomes[id] && outcome != -EAGAIN) {
		timers[id].timer.ns_per_tick = ns_per_tick;
		PERFVAR_RELEASE(outcomes[id], outcome);
	}
	perfvar_unlock();
	perfvar_restore_caller_state(caller);
	return outcome;
}

int perfvar_timer_open_id(const struct perfvar_timer **timer, unsigned int id)
{
	int outcome = id < PERFVAR_NR_TIMERS ? PERFVAR_ACQUIRE(outcomes[id]) ?: try_to_open(id) :
					       -EINVAL;

	*timer = outcome > 0 ? &timers[id].timer : NULL;
	return outcome > 0 ? 0 : outcome;
}

int perfvar_timer_open(const struct perfvar_timer **timer, const char *name)
{
	return perfvar_timer_open_id(timer, perfvar_timer_find(name));
}

enum perfvar_timer_id perfvar_timer_default(bool has_cycles)
{
#if defined(__x86_64__)
	if (has_cycles)
		return PERFVAR_TIMER_ID_rdtscp;
#elif defined(__aarch64__)
	if (has_cycles)
		return PERFVAR_TIMER_ID_cntvct_el0_isb;
#endif
	return PERFVAR_TIMER_ID_clock_gettime;
}
