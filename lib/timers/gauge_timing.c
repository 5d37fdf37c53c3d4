// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "platform/timer_cost.h"
#include "timers/gauge_timing.h"

/* Brings the CPU up to its working frequency. */
#define WARM_UP_NS (30 * NS_PER_MS)
#define RATE_MAX_AGE_NS NS_PER_MS

/* One for each timer, so that its reads are inline. */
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

static uint64_t (*const timings[PERFVAR_NR_TIMERS])(void (*run)(uint64_t steps), uint64_t steps) = {
	PERFVAR_FOR_EACH_NATIVE_TIMER(LIST_TIMING)
};

static int agree(const struct member *member, int err, struct error *error)
{
	if (member->operations->any(member, err) && !err)
		return error_set(error, -ECANCELED, "another rank or thread could not start");
	return err;
}

int stopwatch_open(struct stopwatch *watch, const struct member *member, unsigned int gauge,
		   struct load_settings front, struct load_settings rear, struct error *error)
{
	int err = 0;

	*watch = (struct stopwatch){ .member = member, .gauge = gauge_of(gauge) };
	if (!watch->gauge.run)
		err = error_set(error, -EOPNOTSUPP, "this processor cannot run the gauge %s",
				gauge_name(gauge));
	else if (load_open(&watch->front, front) || load_open(&watch->rear, rear))
		err = error_set(error, -ENOMEM, "out of memory; give the kernels a smaller size");

	for (uint64_t end_ns = perfvar_now_ns() + WARM_UP_NS; !err && perfvar_now_ns() < end_ns;)
		perfvar_gauge_refresh(&watch->gauge, 0);
	return agree(member, err, error);
}

int stopwatch_use_timer(struct stopwatch *watch, unsigned int id, struct error *error)
{
	int err = perfvar_timer_open_id(&watch->timer, id);

	watch->timer_id = id;
	if (err)
		error_set(error, err, "cannot use the timer %s: %s", perfvar_timer_name(id),
			  timer_strerror(err));
	return agree(watch->member, err, error);
}

void stopwatch_close(struct stopwatch *watch)
{
	load_close(&watch->front);
	load_close(&watch->rear);
}

int stopwatch_allocate(const struct member *member, double **values, size_t count,
		       struct error *error)
{
	*values = NULL;
	if (count * member->size > STOPWATCH_MAX_SAMPLES)
		return error_set(error, -E2BIG,
				 "%d times %zu samples are more than the limit of %d", member->size,
				 count, STOPWATCH_MAX_SAMPLES);

	/* The last part is for a copy of the member's own, which MPI wants apart. */
	*values = calloc(count * (member->rank ? 1 : member->size + 1), sizeof(**values));
	return agree(member, *values ? 0 : error_no_memory(error), error);
}

void stopwatch_pool(const struct member *member, double *values, size_t count)
{
	const double *mine = values;

	if (!member->rank)
		mine = memcpy(values + count * member->size, values, count * sizeof(*values));
	member->operations->gather(member, mine, count, values);
}

uint64_t stopwatch_get_ready(struct stopwatch *watch, double ns)
{
	uint64_t steps;

	perfvar_gauge_refresh(&watch->gauge, RATE_MAX_AGE_NS);
	steps = perfvar_gauge_steps(&watch->gauge, ns);
	watch->member->operations->barrier(watch->member);
	watch->front.run(&watch->front, watch->member);
	return steps;
}

double stopwatch_measure(struct stopwatch *watch, double ns)
{
	uint64_t ticks = timings[watch->timer_id](watch->gauge.run, stopwatch_get_ready(watch, ns));

	watch->rear.run(&watch->rear, watch->member);
	return (double)(int64_t)ticks * watch->timer->ns_per_tick;
}
