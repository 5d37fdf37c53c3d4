// SPDX-License-Identifier: MIT
/* Compares the cost of timing a function with the length of its calls and with the run's time. */

#include <time.h>

#include <perfvar.h>

#include "base/macros.h"
#include "runtime/adapters/functions/short_calls.h"

/* Roughly what timing a call costs, and what it costs with counters, energy or another timer. */
#define PLAIN_COST_NS 100
#define DETAILED_COST_NS 500
/* Timing distorts if it takes more than these parts of each call and also of the whole time. */
#define PARTS_OF_CALL 10
#define PARTS_OF_RUN 100

struct short_calls short_calls[PERFVAR_MAX_REGIONS];

void short_calls_start(struct short_calls *calls)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	calls->since_ns = now.tv_sec * NS_PER_S + now.tv_nsec;
	calls->since_cycles = perfvar_cycles();
}

void short_calls_judge(struct short_calls *calls)
{
	uint64_t cost_ns = perfvar_this_thread->mode == PERFVAR_MODE_LIBRARY ? DETAILED_COST_NS :
									       PLAIN_COST_NS;
	uint64_t cycles = __atomic_exchange_n(&calls->cycles, 0, __ATOMIC_RELAXED);
	uint64_t then_cycles = calls->since_cycles, then_ns = calls->since_ns;
	uint64_t elapsed_ns, sampled_ns;

	short_calls_start(calls);
	elapsed_ns = calls->since_ns - then_ns;
	/* Integers keep the program's floating-point traps out of this. */
	sampled_ns = (__uint128_t)cycles * elapsed_ns / (calls->since_cycles - then_cycles ?: 1);

	if (sampled_ns < PARTS_OF_CALL * cost_ns * SHORT_CALLS_SAMPLES &&
	    elapsed_ns < PARTS_OF_RUN * cost_ns * SHORT_CALLS_SAMPLES * SHORT_CALLS_PERIOD)
		PERFVAR_RELEASE(calls->are_too_short, true);
}
