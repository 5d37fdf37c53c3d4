// SPDX-License-Identifier: GPL-2.0-or-later
/* Each job books its start as it arrives. When one ends, each in turn may move forward. */

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "sim/engine/plan.h"
#include "sim/engine/scheduler.h"
#include "sim/policies/availability_profile.h"

/* A job with none has no sockets in its plan. */
struct booking {
	struct plan plan;
	int64_t start_us;
};

struct diary {
	struct calendar sockets[CLUSTER_MAX_FAMILIES], power;
	bool has_gaps;
	/* By job. */
	struct booking bookings[];
};

/* @sign is 1 to book, and -1 to give back what is left of it. */
static void book(struct scheduler *scheduler, const struct booking *booking, int sign)
{
	const struct plan *plan = &booking->plan;
	int64_t from_us = MAX(booking->start_us, scheduler->now_us);
	int64_t until_us = booking->start_us + plan->estimate_us;
	struct diary *diary = scheduler->data;

	if (calendar_book(&diary->sockets[plan->family], from_us, until_us,
			  sign * (int64_t)plan->sockets) ||
	    (scheduler->scenario->cap_mw &&
	     calendar_book(&diary->power, from_us, until_us, sign * plan->extra_mw)))
		scheduler->err = -ENOMEM;
}

static void try_speeds(const struct scheduler *scheduler, struct plan plan, struct booking *best)
{
	const struct diary *diary = scheduler->data;

	do {
		int64_t sockets_us, power_us = scheduler->now_us;

		do {
			sockets_us = calendar_find(&diary->sockets[plan.family], power_us,
						   plan.estimate_us, plan.sockets);
			power_us = calendar_find(&diary->power, sockets_us, plan.estimate_us,
						 plan.extra_mw);
		} while (power_us != sockets_us);
		if (power_us < best->start_us)
			*best = (struct booking){ plan, power_us };
	} while (best->start_us > scheduler->now_us && plan_slow_down(&plan, scheduler->scenario));
}

/* A booking that the job had is still free, so it never moves back. */
static void rebook(struct scheduler *scheduler, size_t position, struct booking *booking)
{
	uint32_t job = queue_job(&scheduler->queue, position);
	size_t family = scheduler_emptiest(scheduler);
	struct booking shrunk = { .start_us = INT64_MAX };
	struct plan plan;

	if (booking->plan.sockets)
		book(scheduler, booking, -1);
	booking->start_us = INT64_MAX;
	for (size_t i = 0; i < scheduler->nr_families; i++)
		if (plan_make(&plan, scheduler->scenario, job, i, PLAN_FULL_SIZE))
			try_speeds(scheduler, plan, booking);

	if (booking->start_us > scheduler->now_us && position == scheduler->queue.head &&
	    plan_make(&plan, scheduler->scenario, job, family, scheduler->free[family]) &&
	    plan.is_shrunk)
		try_speeds(scheduler, plan, &shrunk);
	if (shrunk.start_us == scheduler->now_us)
		*booking = shrunk;
	book(scheduler, booking, 1);
}

static void conservative_pass(struct scheduler *scheduler)
{
	struct diary *diary = scheduler->data;
	bool has_gaps = diary->has_gaps;

	for (size_t family = 0; family < scheduler->nr_families; family++)
		calendar_forget(&diary->sockets[family], scheduler->now_us);
	calendar_forget(&diary->power, scheduler->now_us);
	diary->has_gaps = false;
	scheduler->wake_us = TICKS_NEVER;

	queue_for_each(position, &scheduler->queue, 0, NULL) {
		struct booking *booking = &diary->bookings[queue_job(&scheduler->queue, position)];

		if (!booking->plan.sockets || (has_gaps && booking->start_us > scheduler->now_us))
			rebook(scheduler, position, booking);
		if (booking->start_us == scheduler->now_us)
			scheduler_start(scheduler, position, &booking->plan);
		else
			scheduler->wake_us = MIN(scheduler->wake_us, booking->start_us);
	}
}

static void conservative_begin(struct scheduler *scheduler)
{
	size_t nr_jobs = scheduler->scenario->workload->jobs.count;
	struct diary *diary = calloc(1, sizeof(*diary) + nr_jobs * sizeof(struct booking));

	scheduler->data = diary;
	scheduler->err = diary ? calendar_init(&diary->power, scheduler->spare_mw) : -ENOMEM;
	for (size_t family = 0; !scheduler->err && family < scheduler->nr_families; family++)
		scheduler->err = calendar_init(&diary->sockets[family], scheduler->free[family]);
}

static void conservative_ended(struct scheduler *scheduler, const struct allocation *allocation)
{
	struct diary *diary = scheduler->data;

	book(scheduler, &diary->bookings[allocation->plan.job], -1);
	diary->has_gaps = true;
}

static void conservative_finish(struct scheduler *scheduler)
{
	struct diary *diary = scheduler->data;

	if (!diary)
		return;
	for (size_t family = 0; family < scheduler->nr_families; family++)
		free(diary->sockets[family].slices.items);
	free(diary->power.slices.items);
	free(diary);
}

const struct sim_policy sim_conservative = {
	.name = "conservative",
	.summary = "later jobs may start if they delay no other",
	.pass = conservative_pass,
	.begin = conservative_begin,
	.ended = conservative_ended,
	.finish = conservative_finish,
};
