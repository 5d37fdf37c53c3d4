/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Simulated time counts whole microseconds, called ticks, so that times add up exactly. */
#ifndef PERFVAR_SIM_MODEL_TICKS_H
#define PERFVAR_SIM_MODEL_TICKS_H

#include <stdbool.h>
#include <stdint.h>

#define TICKS_PER_S 1000000LL
#define TICKS_DIGITS 6
/* The largest time that a file may give, which is about 300 years. */
#define TICKS_MAX_S 9e9
/*
 * Stands for "never". Two times up to this can be added without overflow. A simulation that reaches
 * this time fails.
 */
#define TICKS_NEVER (INT64_MAX / 4)
#define TICKS_TEXT_SIZE 24

/*
 * Converts @seconds and rounds up, except where the excess is only the binary error of a decimal
 * fraction. Returns false if the time is past TICKS_MAX_S.
 */
bool ticks_from_seconds(double seconds, int64_t *us);

/* Writes @us as seconds with at least one decimal and no terminator. Returns the end. */
char *ticks_put(char *out, int64_t us);

static inline double ticks_seconds(int64_t us)
{
	return (double)us / TICKS_PER_S;
}

/* Rounds up to a multiple of @period_us. A period of zero leaves the time as it is. */
static inline int64_t ticks_round_up(int64_t us, int64_t period_us)
{
	int64_t rest = period_us ? us % period_us : 0;

	return us - rest + (rest > 0 ? period_us : 0);
}

#endif /* PERFVAR_SIM_MODEL_TICKS_H */
