// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Conservative backfilling. Each job reserves its start when it arrives. Whenever a job ends, each
 * waiting job in turn may move its reservation to an earlier time.
 */

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "sim/engine/plan.h"
#include "sim/policies/booking_list.h"
#include "sim/policies/policies.h"
#include "sim/policies/timetable.h"

/* A job that has no reservation yet has no sockets in its plan. */
struct conservative_job {
	struct job_reservation reservation;
	struct booking booking;
};

struct conservative_state {
	/*
	 * If jobs have no family, speed or size to choose, only their times can change. Their
	 * reservations are then kept in @bookings, which is much quicker than @timetable.
	 */
	bool has_fixed_plans;
	struct booking_list bookings;
	struct timetable timetable;

	/* A job has ended since the last pass, so earlier starts may have become possible. */
	bool has_gaps;
	/* The number of waiting jobs that have a reservation. The others have just arrived. */
	size_t nr_reserved;
	/* There is one for each job of the workload. */
	struct conservative_job jobs[];
};

/*
 * Gives the job its earliest possible start. Its old reservation is still possible, so a job is
 * never postponed. The head of the queue may also shrink to start now.
 */
static void reserve_earliest(struct scheduler *scheduler, size_t position, uint32_t job)
{
	struct conservative_state *state = scheduler->data;
	struct job_reservation *reservation = &state->jobs[job].reservation;
	struct booking *booking = &state->jobs[job].booking;
	struct plan *plan = &reservation->plan;

	if (!state->has_fixed_plans) {
		if (plan->sockets)
			timetable_cancel(&state->timetable, reservation);
		*reservation = timetable_find(&state->timetable, job,
					      position == scheduler->queue.head);
		timetable_reserve(&state->timetable, reservation);
	} else if (plan->sockets) {
		reservation->start_us = booking_list_move_up(&state->bookings, booking,
							     (int32_t)plan->sockets);
	} else {
		plan_make(plan, scheduler->scenario, job, 0, PLAN_FULL_SIZE);
		reservation->start_us = booking_list_add(&state->bookings, booking,
							 plan->estimate_us, (int32_t)plan->sockets);
	}
}

static void consider(struct scheduler *scheduler, size_t position, bool has_gaps)
{
	struct conservative_state *state = scheduler->data;
	uint32_t job = queue_job(&scheduler->queue, position);
	const struct job_reservation *reservation = &state->jobs[job].reservation;

	if (!reservation->plan.sockets || (has_gaps && reservation->start_us > scheduler->now_us))
		reserve_earliest(scheduler, position, job);
	if (reservation->start_us == scheduler->now_us)
		scheduler_start(scheduler, position, &reservation->plan);
	else
		scheduler->wake_us = MIN(scheduler->wake_us, reservation->start_us);
}

static void conservative_pass(struct scheduler *scheduler)
{
	struct conservative_state *state = scheduler->data;
	const struct queue *queue = &scheduler->queue;
	size_t position = queue->entries.count - (queue->count - state->nr_reserved);
	bool has_gaps = state->has_gaps;

	/* Unless a reservation is due or may move, only the new jobs at the end need a look. */
	if (has_gaps || scheduler->wake_us <= scheduler->now_us) {
		position = queue->head;
		scheduler->wake_us = TICKS_NEVER;
	}
	state->has_gaps = false;

	if (state->has_fixed_plans)
		booking_list_advance(&state->bookings, scheduler->now_us);
	else
		timetable_advance(&state->timetable);
	for (; position < queue->entries.count && !state->bookings.is_out_of_memory; position++)
		if (queue_is_waiting(queue, position))
			consider(scheduler, position, has_gaps);
	state->nr_reserved = queue->count;
	if (has_gaps && state->has_fixed_plans)
		booking_list_end_round(&state->bookings);
	if (state->bookings.is_out_of_memory)
		scheduler->err = -ENOMEM;
}

static void conservative_begin(struct scheduler *scheduler)
{
	const struct scenario *scenario = scheduler->scenario;
	struct conservative_state *state =
		calloc(1, sizeof(*state) + scenario->workload->jobs.count * sizeof(*state->jobs));

	scheduler->data = state;
	if (!state) {
		scheduler->err = -ENOMEM;
		return;
	}
	state->has_fixed_plans = scheduler->nr_families == 1 && !scenario->cap_mw &&
				 !scenario->cluster->backscales;
	if (state->has_fixed_plans)
		booking_list_init(&state->bookings, (int32_t)scheduler->free[0]);
	else
		timetable_init(&state->timetable, scheduler);
}

static void conservative_ended(struct scheduler *scheduler, const struct allocation *allocation)
{
	struct conservative_state *state = scheduler->data;
	const struct conservative_job *job = &state->jobs[allocation->plan.job];

	if (state->has_fixed_plans)
		booking_list_remove(&state->bookings, job->booking,
				    (int32_t)allocation->plan.sockets);
	else
		timetable_cancel(&state->timetable, &job->reservation);
	state->has_gaps = true;
}

static void conservative_finish(struct scheduler *scheduler)
{
	struct conservative_state *state = scheduler->data;

	if (!state)
		return;
	if (state->has_fixed_plans)
		booking_list_free(&state->bookings);
	else
		timetable_free(&state->timetable);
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
