// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the earliest start of the blocked job from the releases, and checks others against it. */

#include <sys/param.h>

#include "sim/engine/plan.h"
#include "sim/policies/backfill.h"

static void set_filter(const struct scheduler *scheduler, struct reservation *reservation)
{
	struct queue_filter filter = { .estimate_us = reservation->at_us - scheduler->now_us };

	for (size_t family = 0; family < scheduler->nr_families; family++) {
		uint32_t free = scheduler->free[family];

		filter.sockets = MAX(filter.sockets, free);
		if (family == reservation->family)
			free = MIN(free, reservation->surplus_sockets);
		filter.spare_sockets = MAX(filter.spare_sockets, free);
	}
	reservation->filter = filter;
}

/*
 * Replaces @best if the head can start earlier in @family. Under a power cap, the reservation holds
 * only enough power for the head's slowest speed.
 */
static void reserve_in(const struct scheduler *scheduler, size_t family, struct reservation *best)
{
	const struct releases *sockets_due = &scheduler->sockets_due[family];
	int64_t sockets_short, mw_short, at_us;
	struct plan plan;

	if (!plan_make(&plan, scheduler->scenario,
		       queue_job(&scheduler->queue, scheduler->queue.head), family, PLAN_FULL_SIZE))
		return;
	while (plan_slow_down(&plan, scheduler->scenario))
		;

	sockets_short = (int64_t)plan.sockets - scheduler->free[family];
	mw_short = plan.extra_mw - scheduler->spare_mw;
	at_us = MAX(releases_reach(sockets_due, sockets_short),
		    releases_reach(&scheduler->power_due, mw_short));
	if (at_us < best->at_us)
		*best = (struct reservation){
			.family = family,
			.at_us = MAX(at_us, scheduler->now_us),
			.surplus_sockets = releases_sum(sockets_due, at_us) - sockets_short,
			.surplus_mw = releases_sum(&scheduler->power_due, at_us) - mw_short,
		};
}

bool backfill_reserve(struct scheduler *scheduler, struct reservation *reservation)
{
	scheduler_start_heads(scheduler);
	if (scheduler->queue.count < 2 || !scheduler->free[scheduler_emptiest_family(scheduler)])
		return false;

	*reservation = (struct reservation){ .at_us = INT64_MAX };
	for (size_t family = 0; family < scheduler->nr_families; family++)
		reserve_in(scheduler, family, reservation);
	set_filter(scheduler, reservation);
	return true;
}

/*
 * Fits a job that will outlast the wait of the head into the surplus, slowing it down if need be.
 */
static bool take_surplus(const struct scheduler *scheduler, struct reservation *reservation,
			 struct plan *plan)
{
	uint32_t contested = plan->family == reservation->family ? plan->sockets : 0;

	if (contested > reservation->surplus_sockets ||
	    !plan_fit_power(plan, scheduler->scenario, reservation->surplus_mw))
		return false;
	reservation->surplus_sockets -= contested;
	reservation->surplus_mw -= plan->extra_mw;
	return true;
}

void backfill_try(struct scheduler *scheduler, struct reservation *reservation, size_t position)
{
	uint32_t job = queue_job(&scheduler->queue, position);
	struct plan plan;

	for (size_t family = 0; family < scheduler->nr_families; family++) {
		if (!plan_make(&plan, scheduler->scenario, job, family, PLAN_FULL_SIZE) ||
		    plan.sockets > scheduler->free[family] ||
		    !plan_fit_power(&plan, scheduler->scenario, scheduler->spare_mw))
			continue;
		if (plan.estimate_us <= reservation->at_us - scheduler->now_us ||
		    take_surplus(scheduler, reservation, &plan)) {
			scheduler_start(scheduler, position, &plan);
			set_filter(scheduler, reservation);
			return;
		}
	}
}
