// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints the nanoseconds of a step of the NPB adapter, and of two bare reads of its timer. As in a
 * real NPB kernel, the steps inside one timed total fit into a new journal.
 */

#include <perfvar/timers.h>

#include "programs/scenario.h"
#include "suites/npb_common.h"

#define STEPS 1000
#define TOTALS 1000

static double time_steps(void)
{
	uint64_t start_ns = read_clock(CLOCK_MONOTONIC);

	for (int total = 0; total < TOTALS; total++) {
		timer_start_(&(int){ 1 });
		for (int i = 0; i < STEPS; i++)
			adi_();
		timer_stop_(&(int){ 1 });
	}
	return (double)(read_clock(CLOCK_MONOTONIC) - start_ns) / STEPS / TOTALS;
}

static double time_reads(const struct perfvar_timer *timer)
{
	uint64_t start_ns = read_clock(CLOCK_MONOTONIC);

	for (int i = 0; i < STEPS * TOTALS; i++) {
		timer->begin();
		timer->end();
	}
	return (double)(read_clock(CLOCK_MONOTONIC) - start_ns) / STEPS / TOTALS;
}

int main(int argc, char **argv)
{
	const struct perfvar_timer *timer;
	double ours;

	require(!perfvar_timer_open(&timer, getenv("TACVAR_TIMER")));
	check_timer_flag();
	ours = time_steps();
	printf("%.2f %.2f\n", ours, time_reads(timer));
	return EXIT_SUCCESS;
}
