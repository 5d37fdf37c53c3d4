// SPDX-License-Identifier: MIT
/* Draws a line through the first and the latest clock sample, and checks that it still holds. */

#include "clock_fit.h"

/* The allowance for rounding, and for the offset between the counters of two CPUs. */
#define SLACK_NS 200

static uint64_t slope(struct perfvar_clock_sample from, struct perfvar_clock_sample to)
{
	return ((__uint128_t)(to.ns - from.ns) << PERFVAR_TIME_SHIFT) / (to.cycles - from.cycles);
}

static uint64_t scale(uint64_t cycles, uint64_t mult)
{
	return ((__uint128_t)cycles * mult) >> PERFVAR_TIME_SHIFT;
}

/*
 * Returns whether the latest sample lies on the line from the origin to the new @sample. The test
 * interpolates, so that its tolerance need not grow with the time between samples.
 */
static bool is_in_line(const struct perfvar_clock_fit *fit, struct perfvar_clock_sample sample)
{
	struct perfvar_clock_sample origin = fit->origin;
	struct perfvar_clock_sample middle = fit->latest;
	uint64_t expected_ns, tolerance_ns;

	if (sample.cycles <= middle.cycles || sample.ns < middle.ns)
		return false;

	expected_ns = origin.ns + (__uint128_t)(sample.ns - origin.ns) *
					  (middle.cycles - origin.cycles) /
					  (sample.cycles - origin.cycles);
	tolerance_ns = SLACK_NS +
		       scale(origin.width + middle.width + sample.width, slope(origin, sample));
	return expected_ns <= middle.ns + tolerance_ns && middle.ns <= expected_ns + tolerance_ns;
}

enum perfvar_fit_result perfvar_clock_fit_add(struct perfvar_clock_fit *fit,
					      struct perfvar_clock_sample sample,
					      struct perfvar_time_page *line)
{
	bool is_first = !fit->origin.cycles;

	if (is_first || !is_in_line(fit, sample)) {
		fit->origin = sample;
		fit->latest = sample;
		return is_first ? PERFVAR_FIT_TOO_SOON : PERFVAR_FIT_BROKEN;
	}
	if (sample.ns - fit->origin.ns < PERFVAR_MIN_BASELINE_NS)
		return PERFVAR_FIT_TOO_SOON;

	fit->latest = sample;
	line->flags = PERFVAR_TIME_VALID;
	line->mult = slope(fit->origin, sample);
	line->offset_fraction = 0;
	line->offset_ns = sample.ns - scale(sample.cycles, line->mult);
	return PERFVAR_FIT_GOOD;
}
