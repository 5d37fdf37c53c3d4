// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * constructs SCENARIO [COUNT]: OpenMP constructs of known shape, which check their own results. The
 * threads sleep for their work, so that the times hold on any number of CPUs. It is valid C++ too.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "constructs.h"

#define CALLS 5
#define UNIT_US 10000
#define SCENARIO(name) static __attribute__((noinline)) void name(void)

/* Loops also depend on this, since a compiler that unrolls one makes several sites of a construct. */
static long count;

static void expect(long seen, long expected)
{
	if (seen == expected)
		return;
	fprintf(stderr, "expected %ld, saw %ld\n", expected, seen);
	exit(EXIT_FAILURE);
}

static void work(int units)
{
	usleep(units * UNIT_US);
}

SCENARIO(uneven)
{
	for (int call = 0; call < count * CALLS; call++) {
		long sum = 0;

#pragma omp parallel num_threads(2) reduction(+ : sum)
		{
			work(omp_get_thread_num() ? 3 : 1);
			sum += 1 + omp_get_thread_num();
		}
		expect(sum, 3);
		/* This serial part is nobody's wait. */
		work(2);
	}
}

/* Each thread has the same work in all, but not between two barriers. */
SCENARIO(phases)
{
#pragma omp parallel num_threads(2)
	for (int step = 0; step < 2 * CALLS; step++) {
		work((step + omp_get_thread_num()) % 2 ? 3 : 1);
#pragma omp barrier
	}
}

SCENARIO(tasks)
{
	long done = 0;

#pragma omp parallel num_threads(2)
	{
#pragma omp single
		for (int task = 0; task < 2 * CALLS; task++) {
#pragma omp task untied
			work(1);
		}
#pragma omp single nowait
#pragma omp taskloop nogroup num_tasks(2 * CALLS)
		for (int task = 0; task < 2 * CALLS; task++) {
			work(1);
#pragma omp atomic
			done += task;
		}
	}
	expect(done, CALLS * (2L * CALLS - 1));
}

#define PRAGMA(text) _Pragma(#text)
#define LOOP(...)                                                             \
	do {                                                                  \
		PRAGMA(omp parallel for num_threads(3) schedule(__VA_ARGS__)) \
		for (int i = 1; i < 100; i += 2)                              \
			__atomic_fetch_add(&sum, i, __ATOMIC_RELAXED);        \
	} while (0)

/* Each of these ten constructs has an entry point of its own in libgomp. */
SCENARIO(kinds)
{
	long sum = 0;

	LOOP(static);
	LOOP(dynamic, 3);
	LOOP(guided);
	LOOP(runtime);
	LOOP(monotonic : dynamic);
	LOOP(monotonic : guided);
	LOOP(monotonic : runtime);
	LOOP(nonmonotonic : runtime);
	expect(sum, 8L * 2500);

	sum = 0;
#pragma omp parallel sections num_threads(3)
	{
#pragma omp section
		__atomic_fetch_add(&sum, 1, __ATOMIC_RELAXED);
#pragma omp section
		__atomic_fetch_add(&sum, 2, __ATOMIC_RELAXED);
	}
#pragma omp parallel num_threads(3) reduction(task, + : sum)
#pragma omp task in_reduction(+ : sum)
	sum += 10;
	expect(sum, 33);
}

SCENARIO(barriers)
{
	long sum = 0;

#pragma omp parallel num_threads(3)
	{
		int copied = 0;

#pragma omp single copyprivate(copied)
		copied = 7;
#pragma omp for schedule(dynamic)
		for (int i = 0; i < 9; i++)
			__atomic_fetch_add(&sum, copied, __ATOMIC_RELAXED);
#pragma omp sections
		{
#pragma omp section
			sum++;
		}
		expect(sum, 64);
	}
}

/* COUNT is the number of levels that may have several threads. */
SCENARIO(nested)
{
	long sum = 0;

	omp_set_max_active_levels((int)count);
#pragma omp parallel num_threads(2)
	{
#pragma omp parallel num_threads(2)
		{
			work(10);
#pragma omp barrier
			__atomic_fetch_add(&sum, 1, __ATOMIC_RELAXED);
		}
#pragma omp barrier
		expect(sum, 2 * count);
	}
}

SCENARIO(sizes)
{
	for (int call = 0; call < count * 4 * CALLS; call++) {
		int size = 1 + call % 4;

#pragma omp parallel num_threads(size) if (size > 1)
		expect(omp_get_num_threads(), size);
	}
}

/* This needs OMP_CANCELLATION=true. */
SCENARIO(cancelled)
{
#pragma omp parallel num_threads(3)
	{
		if (omp_get_thread_num() == 1) {
			work(1);
#pragma omp cancel parallel
		}
#pragma omp barrier
		expect(0, 1);
	}
}

/* libgomp does not survive a fork after a construct, so both processes start theirs later. */
SCENARIO(forked)
{
	pid_t child = fork();
	int status = 0;

	sizes();
	if (child)
		waitpid(child, &status, 0);
	expect(status, 0);
}

#ifdef __cplusplus
SCENARIO(throws)
{
	long caught = 0;

#pragma omp parallel num_threads(2) reduction(+ : caught)
	try {
#pragma omp barrier
		throw 1;
	} catch (int value) {
		caught += value;
	}
	expect(caught, 2);
}
#endif

static void add_number(void *sum)
{
	__atomic_fetch_add((long *)sum, 1 + omp_get_thread_num(), __ATOMIC_RELAXED);
}

SCENARIO(old)
{
	long sum = 0;

	GOMP_parallel_start(add_number, &sum, 3);
	add_number(&sum);
	GOMP_parallel_end();
	expect(sum, 6);
}

/* Prints the nanoseconds that an empty construct of COUNT threads takes. */
SCENARIO(cost)
{
	const int nr_calls = 100000;
	struct timespec begin, end;

	for (int call = -1000; call < nr_calls; call++) {
		if (!call)
			clock_gettime(CLOCK_MONOTONIC, &begin);
#pragma omp parallel num_threads(count)
		__asm__ __volatile__("");
	}
	clock_gettime(CLOCK_MONOTONIC, &end);
	printf("%.1f\n",
	       ((double)(end.tv_sec - begin.tv_sec) * 1e9 + (double)(end.tv_nsec - begin.tv_nsec)) /
		       nr_calls);
}

/* The tests also build this file as a plugin, and then call this function. */
int run_constructs(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} scenarios[] = {
		{ "uneven", uneven }, { "phases", phases },	  { "tasks", tasks },
		{ "kinds", kinds },   { "barriers", barriers },	  { "nested", nested },
		{ "sizes", sizes },   { "cancelled", cancelled }, { "forked", forked },
		{ "old", old },	      { "cost", cost },
#ifdef __cplusplus
		{ "throws", throws },
#endif
	};

	count = argc > 2 ? atol(argv[2]) : 1;
	for (size_t i = 0; argc > 1 && i < sizeof(scenarios) / sizeof(*scenarios); i++) {
		if (!strcmp(argv[1], scenarios[i].name)) {
			scenarios[i].run();
			return EXIT_SUCCESS;
		}
	}
	return EXIT_FAILURE;
}

#ifdef AT_LOAD
/* The loader holds its lock meanwhile. */
static __attribute__((constructor)) void run_at_load(void)
{
	barriers();
	tasks();
}
#endif

int main(int argc, char **argv)
{
	return run_constructs(argc, argv);
}
