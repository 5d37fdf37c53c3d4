/* SPDX-License-Identifier: MIT */
/*
 * TacVar's measurement interface, with the timer and counters that "perfvar config" has fixed.
 *
 *	TACVAR_COUNTER_READ(before);
 *	TACVAR_TIMER_BEGIN(begin);
 *	solve();
 *	TACVAR_TIMER_END(end);
 *	TACVAR_COUNTER_READ(after);
 *	TACVAR_COUNTER_DELTAS(deltas, before, after);
 *	tacvar_csv_write_simple(1, begin, end, TACVAR_TIMER_DELTA_NS(begin, end), -1, -1,
 *				before, after, deltas, "solve");
 */
#ifndef TACVAR_MEASURE_H
#define TACVAR_MEASURE_H

#include <perfvar/tacvar.h>
#include <perfvar/timers.h>

#include "tacvar_generated_config.h"

#define TACVAR_JOIN(prefix, name, suffix) prefix##name##suffix
#define TACVAR_READ_TIMER(name, side) TACVAR_JOIN(perfvar_timer_, name, side)()

#define TACVAR_TIMER_BEGIN(raw) ((void)((raw) = TACVAR_READ_TIMER(TACVAR_TIMER_TOKEN, _begin)))
#define TACVAR_TIMER_END(raw) ((void)((raw) = TACVAR_READ_TIMER(TACVAR_TIMER_TOKEN, _end)))
#define TACVAR_TIMER_DELTA_NS(begin, end) tacvar_delta_ns(begin, end)

#define TACVAR_COUNTER_READ(values) (TACVAR_COUNTER_COUNT ? tacvar_counters_read(values) : (void)0)
#define TACVAR_COUNTER_DELTAS(deltas, start, stop) \
	tacvar_counter_deltas(deltas, start, stop, TACVAR_COUNTER_COUNT)

/* tacvar_init() and tacvar_fini() include these steps. The INITs return 0 or a negative errno. */
#define TACVAR_TIMER_INIT() tacvar_timer_open(tacvar_generated_settings())
#define TACVAR_TIMER_FINI() ((void)0)
#define TACVAR_COUNTER_INIT() tacvar_counters_open(tacvar_generated_settings())
#define TACVAR_COUNTER_FINI() tacvar_counters_close()

static inline const struct tacvar_settings *tacvar_generated_settings(void)
{
	static const struct tacvar_settings settings = {
		sizeof(settings),
		TACVAR_CONSUMER_NAME,
		TACVAR_TIMER_NAME,
		TACVAR_NSTP,
		TACVAR_COUNTER_BACKEND_NAME,
		TACVAR_COUNTER_NAMES,
		TACVAR_OUTPUT_ROOT,
		TACVAR_DATA_DIR,
	};

	return &settings;
}

/**
 * tacvar_init() - open the timer, the counters and the data folder, for the calling thread
 * @context: is copied; null for rank 0 and no names
 *
 * A second call does nothing, except in a forked child or after tacvar_fini().
 *
 * Return: 0, or a negative errno after a message on standard error.
 */
static inline int tacvar_init(const tacvar_context_t *context)
{
	return tacvar_init_with(context, tacvar_generated_settings());
}

#endif /* TACVAR_MEASURE_H */
