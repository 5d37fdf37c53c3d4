// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Times the inline paths against the bare instructions that they wrap. Prints the nanoseconds of
 * one call of ours, and of one of the baseline.
 */

#include <perfvar.h>

#include "programs/scenario.h"

#define CALLS 2000000

static double time_loop(void (*loop)(void))
{
	uint64_t start = read_clock(CLOCK_MONOTONIC_RAW);

	loop();
	return (double)(read_clock(CLOCK_MONOTONIC_RAW) - start) / CALLS;
}

/* The baseline runs before and after our loop, so that drift favours neither. */
static void compare(void (*ours)(void), void (*baseline)(void))
{
	double before = time_loop(baseline), ns = time_loop(ours);

	printf("%.2f %.2f\n", ns, (before + time_loop(baseline)) / 2);
}

static inline void keep(uint64_t value)
{
	__asm__ __volatile__("" : : "r"(value));
}

static void now_loop(void)
{
	for (int i = 0; i < CALLS; i++)
		keep(perfvar_now_ns());
}

static void rdtsc_loop(void)
{
	for (int i = 0; i < CALLS; i++)
		keep(__builtin_ia32_rdtsc());
}

static void region_loop(void)
{
	int id = perfvar_region("empty");

	for (int i = 0; i < CALLS; i++) {
		perfvar_begin(id);
		perfvar_end(id);
	}
}

static void rdtscp_loop(void)
{
	for (int i = 0; i < CALLS; i++)
		__asm__ __volatile__("rdtscp; rdtscp" : : : "rax", "rcx", "rdx");
}

static void now(void)
{
	perfvar_clock_name();
	compare(now_loop, rdtsc_loop);
}

static void regions(void)
{
	int id = perfvar_region("first call");

	perfvar_begin(id);
	perfvar_end(id);
	compare(region_loop, rdtscp_loop);
}

/* COUNT: makes that many calls of varied length, slowly enough that no row is lost. */
static void rows(void)
{
	int ids[] = { perfvar_region("a"), perfvar_region("b"), perfvar_region("c") };
	long count = number(0);

	for (long i = 0; i < count; i++) {
		perfvar_begin(ids[i % 3]);
		for (long spin = 0; spin < 300 + i * 7919 % 509; spin++)
			keep(spin);
		perfvar_end(ids[i % 3]);
	}
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = { { "now", now },
						     { "regions", regions },
						     { "rows", rows } };

	return run_scenario(scenarios, ARRAY_SIZE(scenarios), argv);
}
