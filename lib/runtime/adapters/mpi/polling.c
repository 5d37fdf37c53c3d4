// SPDX-License-Identifier: MIT
/*
 * Tells a polling loop from computing that polls now and then, by the gaps between the polls. Only
 * the next poll shows which it is, so each first poll opens a wait that may be cancelled later.
 */

#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/macros.h"
#include "runtime/adapters/mpi/polling.h"
#include "runtime/adapters/mpi/sites.h"
#include "runtime/core/private.h"

/* A loop needs no more than this to come round, even in Python. */
#define MAX_LOOP_NS 1000
/* Polls that are over sooner than this are a glance at a few requests, and no wait. */
#define MIN_WAIT_NS 5000
/* A gap in a wait passes for an interrupt up to this length, and to this share of the wait in all. */
#define MAX_INTERRUPT_NS 50000
#define WAIT_PER_INTERRUPT 16
/* Reading the CPU time is a system call, so it is done at most this often. No sleep is shorter. */
#define CPU_READ_NS 40000
/* Going to sleep and waking up take at most this much CPU time. */
#define MAX_SLEEP_CPU_NS 50000

static bool is_waiting(const struct polling *polling)
{
	return polling->nr_polls > 1 && polling->returned_ns - polling->begin_ns >= MIN_WAIT_NS;
}

void polling_end(struct polling *polling, int computing)
{
	if (is_waiting(polling)) {
		/* The time to name a new site thus goes to the wait, and not to the computing. */
		uint64_t ago_ns = perfvar_now_ns() - polling->returned_ns;
		int region = mpi_site_get(polling->function, polling->caller)->waiting;

		perfvar_wait_end(region, computing, ago_ns);
	} else if (polling->nr_polls) {
		perfvar_wait_cancel();
	}
	polling->nr_polls = 0;
}

/* Reads the CPU time, and returns how long the thread has been off the CPU since the last time. */
static uint64_t take_time_off_cpu(struct polling *polling, uint64_t now_ns)
{
	uint64_t passed_ns = now_ns - polling->cpu_read_ns, before_ns = polling->cpu_ns;
	struct timespec time;

	polling->cpu_read_ns = now_ns;
	if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time))
		return 0;
	polling->cpu_ns = time.tv_sec * NS_PER_S + time.tv_nsec;
	return passed_ns - MIN(polling->cpu_ns - before_ns, passed_ns);
}

/* Returns whether the thread has given up the CPU of its own accord since this was last asked. */
static bool has_slept(struct polling *polling)
{
	long before = polling->nr_sleeps;
	struct rusage usage;

	if (!getrusage(RUSAGE_THREAD, &usage))
		polling->nr_sleeps = usage.ru_nvcsw;
	return polling->nr_sleeps != before;
}

/* Returns whether the thread has done no work since its last poll. */
static bool has_idled(struct polling *polling)
{
	uint64_t now_ns = perfvar_now_ns(), gap_ns = now_ns - polling->returned_ns;

	if (gap_ns <= MAX_LOOP_NS)
		return true;

	if (gap_ns >= CPU_READ_NS) {
		uint64_t off_ns = take_time_off_cpu(polling, now_ns);

		/* A thread that was preempted goes on with what it did, be that waiting or work. */
		if (off_ns + MIN(gap_ns / 2, MAX_SLEEP_CPU_NS) >= gap_ns &&
		    (has_slept(polling) || is_waiting(polling)))
			return true;
	}

	polling->interrupted_ns += gap_ns;
	return gap_ns <= MAX_INTERRUPT_NS && polling->nr_polls >= WAIT_PER_INTERRUPT &&
	       polling->interrupted_ns * WAIT_PER_INTERRUPT <=
		       polling->returned_ns - polling->begin_ns;
}

/* Keeps the CPU time recent enough to judge the gap that starts now. */
static void refresh_cpu_time(struct polling *polling)
{
	if (polling->returned_ns - polling->cpu_read_ns < CPU_READ_NS)
		return;
	take_time_off_cpu(polling, polling->returned_ns);
	/* The system call must not count as work between two polls. */
	polling->returned_ns = perfvar_now_ns();
}

void polling_enter(struct polling *polling, int computing, const struct mpi_function *function,
		   const void *caller)
{
	if (polling->nr_polls && !has_idled(polling))
		polling_end(polling, computing);
	if (polling->nr_polls++)
		return;

	polling->function = function;
	polling->caller = caller;
	polling->interrupted_ns = 0;
	perfvar_wait_begin();
	polling->begin_ns = perfvar_now_ns();
}

void polling_leave(struct polling *polling, int computing, uint32_t subject, bool has_succeeded)
{
	polling->returned_ns = perfvar_now_ns();

	/*
	 * A loop over several requests may go on testing those that have finished, which succeeds
	 * each time. So only the success of what was still awaited ends a wait.
	 */
	if (has_succeeded && (polling->nr_polls == 1 || subject == polling->awaited)) {
		polling_end(polling, computing);
		return;
	}
	if (!has_succeeded)
		polling->awaited = subject;
	refresh_cpu_time(polling);
}

void polling_yield(struct polling *polling, int computing)
{
	if (!has_idled(polling))
		polling_end(polling, computing);
	syscall(SYS_sched_yield);
	polling->returned_ns = perfvar_now_ns();
	refresh_cpu_time(polling);
}
