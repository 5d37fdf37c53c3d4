// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Measures skew, the offset between one timer's readings on two CPUs.
 *
 * Two threads pass readings to and fro, and each subtracts the reading that it receives from its
 * own. The difference is the trip's duration plus the offset in one direction, and its duration
 * minus the offset in the other. Half the difference between the two quickest trips therefore
 * estimates the offset, and half their sum bounds the error of that estimate.
 */

#include <math.h>
#include <stdatomic.h>

#include "base/cpu_set.h"
#include "timers/survey.h"
#include "timers/team.h"

#define TRIPS 200
/* This limits the trips of each timer and pair of CPUs, which are slow on a busy machine. */
#define TIME_LIMIT_NS (10 * NS_PER_MS)
#define LAST_TRIP (-1)

/* Only @reading and @trip change during the trips, and they share a cache line. */
struct __attribute__((aligned(128))) exchange {
	uint64_t reading;
	atomic_int trip;
	/* The quickest trip in ticks, by the rank that received it. */
	int64_t quickest[2];
	struct timer_survey *survey;
};

/* Without the fence, the processor could read the timer before the other reading has arrived. */
static uint64_t read_in_order(const struct perfvar_timer *timer)
{
#ifdef PERFVAR_HAS_CYCLES
	perfvar_wait_for_instructions();
#endif
	return timer->end();
}

/* Rank 0 starts, receives the even trips and ends the exchange. Rank 1 receives the odd trips. */
static void pass_readings(struct exchange *exchange, const struct perfvar_timer *timer, int rank)
{
	uint64_t deadline_ns = perfvar_now_ns() + TIME_LIMIT_NS;
	int64_t quickest = INT64_MAX;

	for (int trip = rank;; trip += 2) {
		for (unsigned long turn = 0; exchange->trip != trip && exchange->trip != LAST_TRIP;
		     turn++)
			team_relax(turn);
		if (exchange->trip == LAST_TRIP)
			break;
		if (trip) {
			int64_t ticks = (int64_t)(read_in_order(timer) - exchange->reading);

			quickest = ticks < quickest ? ticks : quickest;
		}
		if (!rank && trip && (trip >= TRIPS || perfvar_now_ns() > deadline_ns)) {
			exchange->trip = LAST_TRIP;
			break;
		}
		exchange->reading = timer->begin();
		exchange->trip = trip + 1;
	}
	exchange->quickest[rank] = quickest;
}

/*
 * Keeps the worst offset of all pairs of CPUs. An offset is certain if it exceeds its own error. A
 * certain offset is worse than any uncertain one, and otherwise the larger is worse.
 */
static void keep_worst_offset(struct timer_figures *figures, const int64_t quickest[2])
{
	double half_tick_ns = figures->timer->ns_per_tick / 2;
	double ns = fabs((double)quickest[1] - (double)quickest[0]) * half_tick_ns;
	double error_ns = fmax((double)quickest[1] + (double)quickest[0], 0) * half_tick_ns +
			  figures->resolution_ns;
	bool is_certain = ns > error_ns;

	if (is_certain == timer_is_skewed(figures) ? !(ns < figures->skew_ns) : is_certain) {
		figures->skew_ns = ns;
		figures->skew_error_ns = error_ns;
	}
}

static int compare_timers(const struct team_member *member, void *data)
{
	struct exchange *exchange = data;

	for (unsigned int id = 0; id < PERFVAR_NR_TIMERS; id++) {
		struct timer_figures *figures = &exchange->survey->timers[id];

		if (figures->err)
			continue;
		member->operations->barrier(member);
		pass_readings(exchange, figures->timer, member->rank);
		member->operations->barrier(member);
		if (!member->rank) {
			keep_worst_offset(figures, exchange->quickest);
			exchange->trip = 0;
		}
	}
	return 0;
}

void survey_skew(struct timer_survey *survey)
{
	struct exchange exchange = { .survey = survey };
	struct cpu_set allowed;
	int first;

	for (unsigned int id = 0; id < PERFVAR_NR_TIMERS; id++) {
		survey->timers[id].skew_ns = NAN;
		survey->timers[id].skew_error_ns = NAN;
	}
	if (cpu_set_get_affinity(&allowed, 0))
		return;

	/*
	 * A team's threads are bound to the caller's CPUs, so the caller takes each pair in turn.
	 */
	first = cpu_set_next(&allowed, 0);
	cpu_set_for_each(cpu, &allowed) {
		struct cpu_set pair = { 0 };

		cpu_set_add(&pair, first);
		cpu_set_add(&pair, cpu);
		if (cpu != first && !cpu_set_set_affinity(&pair, 0))
			team_run_threads(2, compare_timers, &exchange);
	}
	cpu_set_set_affinity(&allowed, 0);
}
