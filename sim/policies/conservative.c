// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Conservative backfilling. Each job reserves its start when it arrives. Whenever a job ends, each
 * waiting job in turn may move its reservation to an earlier time.
 */

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "sim/engine/plan.h"
#include "sim/policies/availability_profile.h"
#include "sim/policies/policies.h"

/* A job that has no reservation yet has no sockets in its plan. */
struct job_reservation {
	struct plan plan;
	int64_t start_us;
};

struct conservative_state {
	struct availability_profile sockets[CLUSTER_MAX_FAMILIES], power;
	/* A job has ended since the last pass, so earlier starts may have become possible. */
	bool has_gaps;
	/* There is one for each job of the workload. */
	struct job_reservation reservations[];
};

/* @sign is 1 to make the reservation, and -1 to give back the part that is still to come. */
static void reserve(struct scheduler *scheduler, const struct job_reservation *reservation,
		    int sign)
{
	const struct plan *plan = &reservation->plan;
	int64_t from_us = MAX(reservation->start_us, scheduler->now_us);
	int64_t until_us = reservation->start_us + plan->estimate_us;
	struct conservative_state *state = scheduler->data;

	if (availability_profile_reserve(&state->sockets[plan->family], from_us, until_us,
					 sign * (int64_t)plan->sockets) ||
	    (scheduler->scenario->cap_mw &&
	     availability_profile_reserve(&state->power, from_us, until_us, sign * plan->extra_mw)))
		scheduler->err = -ENOMEM;
}

/* Replaces @best if @plan can start earlier, at its speed or at a slower one. */
static void try_speeds(const struct scheduler *scheduler, struct plan plan,
		       struct job_reservation *best)
{
	const struct conservative_state *state = scheduler->data;

	do {
		int64_t sockets_us, power_us = scheduler->now_us;

		do {
			sockets_us = availability_profile_find(&state->sockets[plan.family],
							       power_us, plan.estimate_us,
							       plan.sockets);
			power_us = availability_profile_find(&state->power, sockets_us,
							     plan.estimate_us, plan.extra_mw);
		} while (power_us != sockets_us);
		if (power_us < best->start_us)
			*best = (struct job_reservation){ plan, power_us };
	} while (best->start_us > scheduler->now_us && plan_slow_down(&plan, scheduler->scenario));
}

/*
 * Gives the job its earliest possible start. Its old reservation is given back first, and is still
 * possible, so a job is never postponed. The head of the queue may also shrink to start now.
 */
static void reserve_earliest(struct scheduler *scheduler, size_t position,
			     struct job_reservation *reservation)
{
	uint32_t job = queue_job(&scheduler->queue, position);
	size_t family = scheduler_emptiest_family(scheduler);
	struct job_reservation shrunk = { .start_us = INT64_MAX };
	struct plan plan;

	if (reservation->plan.sockets)
		reserve(scheduler, reservation, -1);
	reservation->start_us = INT64_MAX;
	for (size_t i = 0; i < scheduler->nr_families; i++)
		if (plan_make(&plan, scheduler->scenario, job, i, PLAN_FULL_SIZE))
			try_speeds(scheduler, plan, reservation);

	if (reservation->start_us > scheduler->now_us && position == scheduler->queue.head &&
	    plan_make(&plan, scheduler->scenario, job, family, scheduler->free[family]) &&
	    plan.is_shrunk)
		try_speeds(scheduler, plan, &shrunk);
	if (shrunk.start_us == scheduler->now_us)
		*reservation = shrunk;
	reserve(scheduler, reservation, 1);
}

static void conservative_pass(struct scheduler *scheduler)
{
	struct conservative_state *state = scheduler->data;
	bool has_gaps = state->has_gaps;

	for (size_t family = 0; family < scheduler->nr_families; family++)
		availability_profile_advance(&state->sockets[family], scheduler->now_us);
	availability_profile_advance(&state->power, scheduler->now_us);
	state->has_gaps = false;
	scheduler->wake_us = TICKS_NEVER;

	queue_for_each(position, &scheduler->queue, 0, NULL) {
		struct job_reservation *reservation =
			&state->reservations[queue_job(&scheduler->queue, position)];

		if (!reservation->plan.sockets ||
		    (has_gaps && reservation->start_us > scheduler->now_us))
			reserve_earliest(scheduler, position, reservation);
		if (reservation->start_us == scheduler->now_us)
			scheduler_start(scheduler, position, &reservation->plan);
		else
			scheduler->wake_us = MIN(scheduler->wake_us, reservation->start_us);
	}
}

static void conservative_begin(struct scheduler *scheduler)
{
	size_t nr_jobs = scheduler->scenario->workload->jobs.count;
	struct conservative_state *state =
		calloc(1, sizeof(*state) + nr_jobs * sizeof(struct job_reservation));

	scheduler->data = state;
	scheduler->err = state ? availability_profile_init(&state->power, scheduler->spare_mw) :
				 -ENOMEM;
	for (size_t family = 0; !scheduler->err && family < scheduler->nr_families; family++)
		scheduler->err = availability_profile_init(&state->sockets[family],
							   scheduler->free[family]);
}

static void conservative_ended(struct scheduler *scheduler, const struct allocation *allocation)
{
	struct conservative_state *state = scheduler->data;

	reserve(scheduler, &state->reservations[allocation->plan.job], -1);
	state->has_gaps = true;
}

static void conservative_finish(struct scheduler *scheduler)
{
	struct conservative_state *state = scheduler->data;

	if (!state)
		return;
	for (size_t family = 0; family < scheduler->nr_families; family++)
		free(state->sockets[family].slices.items);
	free(state->power.slices.items);
	free(state);
}

const struct sim_policy sim_conservative = {
	.name = "conservative",
	.summary = "later jobs may start early if they delay no other job",
	.pass = conservative_pass,
	.begin = conservative_begin,
	.ended = conservative_ended,
	.finish = conservative_finish,
};
