/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Simulated time is whole microseconds, so that steps add up exactly. */
#ifndef PERFVAR_SIM_MODEL_TICKS_H
#define PERFVAR_SIM_MODEL_TICKS_H

#include <stdbool.h>
#include <stdint.h>

#define TICKS_PER_S 1000000LL
#define TICKS_DIGITS 6
/* Of a time in a file: about 300 years. */
#define TICKS_MAX_S 9e9
/* Two times up to this can be added. A simulation that gets here is refused. */
#define TICKS_NEVER (INT64_MAX / 4)
#define TICKS_TEXT_SIZE 24

/* Rounds up, but not for the error of a decimal fraction. False past the limit. */
bool ticks_from_seconds(double seconds, int64_t *us);

/* Seconds with at least one decimal, and no terminator. Returns their end. */
char *ticks_put(char *out, int64_t us);

static inline double ticks_seconds(int64_t us)
{
	return (double)us / TICKS_PER_S;
}

/* With no period, time is exact. */
static inline int64_t ticks_round_up(int64_t us, int64_t period_us)
{
	int64_t rest = period_us ? us % period_us : 0;

	return us - rest + (rest > 0 ? period_us : 0);
}

#endif /* PERFVAR_SIM_MODEL_TICKS_H */
