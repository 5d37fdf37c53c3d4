// SPDX-License-Identifier: GPL-2.0-or-later
/* Stands in for lmbench's library: a child warms up, times three intervals, and cools down. */

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lmbench_timing.h"

static struct timeval began, ended;
static int phase;

void start(struct timeval *time)
{
	gettimeofday(time ?: &began, NULL);
}

unsigned long long stop(struct timeval *begin, struct timeval *end)
{
	gettimeofday(end ?: &ended, NULL);
	return 0;
}

void *benchmp_getstate(void)
{
	return &phase;
}

int get_enough(int at_least)
{
	start(NULL);
	return (int)stop(NULL, NULL);
}

static _Noreturn void measure(benchmark_function benchmark, void *cookie)
{
	static const int phases[] = { 0, 1, 1, 1, 2, 2 };

	for (unsigned long i = 0; i < sizeof(phases) / sizeof(*phases); i++) {
		phase = phases[i];
		start(NULL);
		benchmark(10 * i, cookie);
		stop(NULL, NULL);
	}
	exit(EXIT_SUCCESS);
}

void benchmp(void *initialise, benchmark_function benchmark, void *clean_up, int enough,
	     int parallel, int warm_up, int repetitions, void *cookie)
{
	get_enough(enough);
	for (int i = 0; i < parallel; i++)
		if (!fork())
			measure(benchmark, cookie);
	while (wait(NULL) > 0)
		continue;
}
