// SPDX-License-Identifier: MIT
/*
 * The adapter that records lmbench's timed intervals. lmbench's start() and stop() are inlined, so
 * --wrap cannot see them. But each passes a variable of its own to gettimeofday(), and the
 * variable's address tells them apart.
 */

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "adapter.h"

#define REGION_ID 0
/* The first member of a benchmp() child's state has this value while the child measures. */
#define PHASE_TIMING 1

/* Programs such as hello have none of lmbench's library. */
void start(struct timeval *time) __attribute__((weak));
unsigned long long stop(struct timeval *begin, struct timeval *end) __attribute__((weak));
void *benchmp_getstate(void) __attribute__((weak));

static struct {
	const void *last_variable, *start_variable, *stop_variable;
	pid_t first_pid, benchmp_pid;
	/* This flag is in shared memory, since the children do the measuring. */
	bool *saw_interval;
	bool is_prepared, is_configured, is_open;
	unsigned int calibrating;
	int region;
	struct tacvar_interval interval;
	void (*benchmark)(unsigned long iterations, void *cookie);
	unsigned long iterations;
} lmbench;

static void prepare(void)
{
	tacvar_context_t context = { .suite = "lmbench",
				     .benchmark = program_invocation_short_name,
				     .klass = "X" };

	if (lmbench.is_prepared)
		return;

	lmbench.is_prepared = true;
	lmbench.is_configured = tacvar_adapter_configure("lmbench", false);
	lmbench.region = tacvar_adapter_region(&context, "region 0");
	if (lmbench.is_configured)
		tacvar_adapter_start(&context);
}

static bool is_measuring(void)
{
	if (lmbench.calibrating)
		return false;
	if (lmbench.benchmp_pid)
		return lmbench.benchmp_pid != getpid() &&
		       *(int *)benchmp_getstate() == PHASE_TIMING;
	return true;
}

static void begin_interval(void)
{
	prepare();
	lmbench.is_open = lmbench.is_configured;
	lmbench.iterations = 0;
	if (lmbench.is_open)
		tacvar_interval_begin(&lmbench.interval, lmbench.region);
}

static void end_interval(void)
{
	char source[32] = "";

	lmbench.is_open = false;
	tacvar_interval_stop(&lmbench.interval);
	if (lmbench.iterations)
		snprintf(source, sizeof(source), "iterations=%lu", lmbench.iterations);
	tacvar_interval_write(&lmbench.interval, REGION_ID, source);
	if (lmbench.saw_interval)
		*lmbench.saw_interval = true;
}

/* Our interval encloses lmbench's own, so that its results do not change. */
/* clang-format off */
WRAP(int, gettimeofday, (struct timeval *time, void *zone))
/* clang-format on */
{
	int result;

	lmbench.last_variable = time;
	if (time && time == lmbench.start_variable && !lmbench.is_open && is_measuring())
		begin_interval();
	result = __real_gettimeofday(time, zone);
	if (lmbench.is_open && time == lmbench.stop_variable)
		end_interval();
	return result;
}

static void count_iterations(unsigned long iterations, void *cookie)
{
	lmbench.iterations = iterations;
	lmbench.benchmark(iterations, cookie);
}

WRAP(void, benchmp,
     (void *initialise, void *benchmark, void *clean_up, int enough, int parallel, int warm_up,
      int repetitions, void *cookie))
{
	pid_t outer = lmbench.benchmp_pid;

	/* Prepare before the children are forked, so that they share one folder. */
	prepare();
	lmbench.benchmp_pid = getpid();
	lmbench.benchmark = benchmark;
	__real_benchmp(initialise, count_iterations, clean_up, enough, parallel, warm_up,
		       repetitions, cookie);
	lmbench.benchmp_pid = outer;
}

WRAP(int, get_enough, (int at_least))
{
	int enough;

	lmbench.calibrating++;
	enough = __real_get_enough(at_least);
	lmbench.calibrating--;
	return enough;
}

__attribute__((constructor)) static void find_variables(void)
{
	const void *start_variable;
	void *page;

	if (!start || !stop)
		return;

	start(NULL);
	start_variable = lmbench.last_variable;
	stop(NULL, NULL);
	lmbench.stop_variable = lmbench.last_variable;
	lmbench.start_variable = start_variable;

	page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	lmbench.saw_interval = page == MAP_FAILED ? NULL : page;
	lmbench.first_pid = getpid();
}

__attribute__((destructor)) static void warn_if_nothing_seen(void)
{
	if (lmbench.saw_interval && !*lmbench.saw_interval && lmbench.first_pid == getpid() &&
	    lmbench.is_configured == lmbench.is_prepared)
		tacvar_warn(0, "nothing was recorded, since no interval timed by lmbench was seen");
}
