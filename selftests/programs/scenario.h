/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the test workloads share. Each is run as PROGRAM SCENARIO [WORD]..., and the comment on a
 * scenario's function starts with the words that it takes.
 */
#ifndef PERFVAR_PROGRAMS_SCENARIO_H
#define PERFVAR_PROGRAMS_SCENARIO_H

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/macros.h"

#define MAX_THREADS 64

struct scenario {
	const char *name;
	void (*run)(void);
};

/* The words after the scenario's name. */
static char **words;

static inline long number(int index)
{
	return strtol(words[index], NULL, 10);
}

static inline void require(int condition)
{
	if (!condition)
		abort();
}

static inline uint64_t read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

/* Uses that much CPU time, however busy the machine is. */
static inline void burn_us(long us)
{
	uint64_t end = read_clock(CLOCK_THREAD_CPUTIME_ID) + us * 1000;

	while (read_clock(CLOCK_THREAD_CPUTIME_ID) < end)
		for (int i = 0; i < 2000; i++)
			__asm__ __volatile__("");
}

static inline void in_threads(long count, void *(*function)(void *))
{
	pthread_t threads[MAX_THREADS];

	require(count <= MAX_THREADS);
	for (long i = 0; i < count; i++)
		require(!pthread_create(&threads[i], NULL, function, NULL));
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

static inline int run_scenario(const struct scenario *scenarios, size_t count, char **argv)
{
	words = argv + 2;
	for (size_t i = 0; argv[1] && i < count; i++) {
		if (!strcmp(argv[1], scenarios[i].name)) {
			scenarios[i].run();
			return EXIT_SUCCESS;
		}
	}
	fprintf(stderr, "%s: unknown scenario\n", argv[0]);
	return EXIT_FAILURE;
}

#endif /* PERFVAR_PROGRAMS_SCENARIO_H */
