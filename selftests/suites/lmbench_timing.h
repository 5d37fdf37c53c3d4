/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef PERFVAR_SUITES_LMBENCH_TIMING_H
#define PERFVAR_SUITES_LMBENCH_TIMING_H

#include <sys/time.h>

typedef void (*benchmark_function)(unsigned long iterations, void *cookie);

void start(struct timeval *time);
unsigned long long stop(struct timeval *begin, struct timeval *end);
void *benchmp_getstate(void);
int get_enough(int at_least);
void benchmp(void *initialise, benchmark_function benchmark, void *clean_up, int enough,
	     int parallel, int warm_up, int repetitions, void *cookie);

#endif /* PERFVAR_SUITES_LMBENCH_TIMING_H */
