// SPDX-License-Identifier: MIT
/* The chain of subtractions that serves as a gauge, and the measurement of a gauge's rate. */

#include "gauge.h"

#define SHORT_STEPS 256
#define FIRST_STEPS 4096
#define MAX_STEPS (1U << 24)
/* The rate is measured over this span, which is long against the clock's resolution. */
#define RATE_SPAN_NS 6000.0
#define RATE_TRIES 3

static inline PERFVAR_ALWAYS uint64_t hide_from_compiler(uint64_t value)
{
	__asm__ __volatile__("" : "+r"(value));
	return value;
}

static inline PERFVAR_ALWAYS uint64_t subtract(uint64_t steps, uint64_t one)
{
	return hide_from_compiler(steps - one);
}

static inline PERFVAR_ALWAYS uint64_t subtract_twice(uint64_t steps, uint64_t one)
{
	return subtract(subtract(steps, one), one);
}

/* The loop is unrolled, since a core's other hardware thread competes for branches. */
__attribute__((noinline, aligned(64))) void perfvar_gauge_subtract(uint64_t steps)
{
	/* Hide the constant, since newer processors fold a chain of constant subtractions. */
	uint64_t one = hide_from_compiler(1);

	while (steps >= 8) {
		steps = subtract_twice(subtract_twice(steps, one), one);
		steps = subtract_twice(subtract_twice(steps, one), one);
	}
	while (steps)
		steps = subtract(steps, one);
}

/* Returns the fastest of a few tries, which is the least likely to have been disturbed. */
static double time_steps(const struct perfvar_gauge *gauge, uint64_t steps)
{
	uint64_t fastest = UINT64_MAX;

	for (int i = 0; i < RATE_TRIES; i++) {
		uint64_t begin = perfvar_timer_page_begin(), ns;

		gauge->run(steps);
		ns = perfvar_timer_page_end() - begin;
		fastest = ns < fastest ? ns : fastest;
	}
	return (double)fastest;
}

void perfvar_gauge_refresh(struct perfvar_gauge *gauge, uint64_t max_age_ns)
{
	uint64_t steps = gauge->ns_per_step > 0 ? perfvar_gauge_steps(gauge, RATE_SPAN_NS) :
						  FIRST_STEPS;
	double span_ns;

	if (gauge->ns_per_step > 0 && perfvar_now_ns() - gauge->measured_at_ns < max_age_ns)
		return;

	/* Taking the difference of two lengths cancels the cost of reading the clock. */
	for (steps += 8 - steps % 8;; steps *= 2) {
		span_ns = time_steps(gauge, SHORT_STEPS + steps) - time_steps(gauge, SHORT_STEPS);
		if (span_ns > RATE_SPAN_NS / 2 || steps > MAX_STEPS)
			break;
	}
	gauge->ns_per_step = (span_ns > 1 ? span_ns : 1) / (double)steps;
	gauge->measured_at_ns = perfvar_now_ns();
}
