// SPDX-License-Identifier: GPL-2.0-or-later
/* EASY backfilling, which tries the waiting jobs in the order of their arrival. */

#include "sim/policies/backfill.h"
#include "sim/policies/policies.h"

static void easy_pass(struct scheduler *scheduler)
{
	struct reservation reservation;

	if (!backfill_reserve(scheduler, &reservation))
		return;
	queue_for_each(position, &scheduler->queue, scheduler->queue.head + 1, &reservation.filter)
		backfill_try(scheduler, &reservation, position);
}

const struct sim_policy sim_easy = {
	.name = "easy",
	.summary = "later jobs may start early if they do not delay the first",
	.needs_releases = true,
	.pass = easy_pass,
};
