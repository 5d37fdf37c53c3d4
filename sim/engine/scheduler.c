// SPDX-License-Identifier: GPL-2.0-or-later
/* Starts jobs in the order of the queue, which is the first step of most policies. */

#include "sim/engine/plan.h"
#include "sim/engine/scheduler.h"

/* Finds a way to start @job at once: at full size in the first family with room, or else shrunk. */
static bool plan_for_now(struct plan *plan, const struct scheduler *scheduler, uint32_t job)
{
	const struct scenario *scenario = scheduler->scenario;
	size_t family;

	for (family = 0; family < scheduler->nr_families; family++)
		if (plan_make(plan, scenario, job, family, PLAN_FULL_SIZE) && !plan->is_shrunk &&
		    plan->sockets <= scheduler->free[family] &&
		    plan_fit_power(plan, scenario, scheduler->spare_mw))
			return true;
	if (!plan_may_shrink(scenario, job))
		return false;

	/* Try the emptiest family first. Under a power cap, only another one may fit. */
	for (size_t i = 0, first = scheduler_emptiest_family(scheduler); i < scheduler->nr_families;
	     i++) {
		family = (first + i) % scheduler->nr_families;
		if (plan_make(plan, scenario, job, family, scheduler->free[family]) &&
		    plan_fit_power(plan, scenario, scheduler->spare_mw))
			return true;
	}
	return false;
}

void scheduler_start_heads(struct scheduler *scheduler)
{
	struct queue *queue = &scheduler->queue;
	struct plan plan;

	while (queue->count && plan_for_now(&plan, scheduler, queue_job(queue, queue->head)))
		scheduler_start(scheduler, queue->head, &plan);
}
