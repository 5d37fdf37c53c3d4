// SPDX-License-Identifier: GPL-2.0-or-later
/* Prepares a team's members for measuring, and times single gauges with the chosen timer. */

#include <errno.h>

#include "platform/timer_cost.h"
#include "timers/gauge_timing.h"

/* Running for this long brings the CPU up to its working frequency. */
#define WARM_UP_NS (30 * NS_PER_MS)
/* A gauge's rate follows the CPU's frequency, so it is measured again at this age. */
#define RATE_MAX_AGE_NS NS_PER_MS

/* Each timer gets a function of its own, so that its reads are inline, as in a real program. */
#define DEFINE_TIMING(name, opener)                                                   \
	static uint64_t time_with_##name(void (*run)(uint64_t steps), uint64_t steps) \
	{                                                                             \
		uint64_t begin = perfvar_timer_##name##_begin();                      \
                                                                                      \
		run(steps);                                                           \
		return perfvar_timer_##name##_end() - begin;                          \
	}
#define LIST_TIMING(name, opener) [PERFVAR_TIMER_ID_##name] = time_with_##name,

PERFVAR_FOR_EACH_NATIVE_TIMER(DEFINE_TIMING)

static uint64_t (*const timing_functions[PERFVAR_NR_TIMERS])(void (*run)(uint64_t steps),
							     uint64_t steps) = {
	PERFVAR_FOR_EACH_NATIVE_TIMER(LIST_TIMING)
};

int gauge_timing_open(struct gauge_timing *timing, const struct team_member *member,
		      unsigned int gauge, struct cache_kernel_settings front,
		      struct cache_kernel_settings rear, struct error *error)
{
	int err = 0;

	*timing = (struct gauge_timing){ .member = member, .gauge = gauge_of(gauge) };
	if (!timing->gauge.run)
		err = error_set(error, -EOPNOTSUPP,
				"this processor cannot run the gauge %s; choose another",
				gauge_name(gauge));
	else if (cache_kernel_open(&timing->front, front) || cache_kernel_open(&timing->rear, rear))
		err = error_set(error, -ENOMEM, "out of memory; give the kernels a smaller size");

	for (uint64_t end_ns = perfvar_now_ns() + WARM_UP_NS; !err && perfvar_now_ns() < end_ns;)
		perfvar_gauge_refresh(&timing->gauge, 0);
	return team_agree(member, err, error);
}

int gauge_timing_use_timer(struct gauge_timing *timing, unsigned int id, struct error *error)
{
	int err = perfvar_timer_open_id(&timing->timer, id);

	timing->timer_id = id;
	if (err)
		error_set(error, err, "cannot use the timer %s: %s", perfvar_timer_name(id),
			  timer_strerror(err));
	return team_agree(timing->member, err, error);
}

void gauge_timing_close(struct gauge_timing *timing)
{
	cache_kernel_close(&timing->front);
	cache_kernel_close(&timing->rear);
}

uint64_t gauge_timing_prepare(struct gauge_timing *timing, double ns)
{
	uint64_t steps;

	perfvar_gauge_refresh(&timing->gauge, RATE_MAX_AGE_NS);
	steps = perfvar_gauge_steps(&timing->gauge, ns);
	timing->member->operations->barrier(timing->member);
	timing->front.run(&timing->front, timing->member);
	return steps;
}

double gauge_timing_measure(struct gauge_timing *timing, double ns)
{
	uint64_t ticks = timing_functions[timing->timer_id](timing->gauge.run,
							    gauge_timing_prepare(timing, ns));

	timing->rear.run(&timing->rear, timing->member);
	return (double)(int64_t)ticks * timing->timer->ns_per_tick;
}
