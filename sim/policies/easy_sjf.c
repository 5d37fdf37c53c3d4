// SPDX-License-Identifier: GPL-2.0-or-later
/* EASY backfilling with the shortest job first, which tries the waiting jobs by their estimates. */

#include <errno.h>
#include <stdlib.h>

#include "sim/policies/backfill.h"
#include "sim/policies/policies.h"

static int shortest_first(const void *left, const void *right, void *data)
{
	size_t a = *(const size_t *)left, b = *(const size_t *)right;
	const struct demand *entries = data;

	if (entries[a].estimate_us != entries[b].estimate_us)
		return entries[a].estimate_us < entries[b].estimate_us ? -1 : 1;
	return (a > b) - (a < b);
}

static void easy_sjf_pass(struct scheduler *scheduler)
{
	DECLARE_ARRAY(size_t, candidates) = { 0 };
	struct queue *queue = &scheduler->queue;
	struct reservation reservation;

	if (!backfill_reserve(scheduler, &reservation))
		return;
	queue_for_each(position, queue, queue->head + 1, &reservation.filter) {
		size_t *slot = array_push(&candidates);

		if (slot)
			*slot = position;
		else
			scheduler->err = -ENOMEM;
	}
	if (candidates.count)
		qsort_r(candidates.items, candidates.count, sizeof(size_t), shortest_first,
			queue->entries.items);
	array_for_each(position, &candidates)
		backfill_try(scheduler, &reservation, *position);
	free(candidates.items);
}

const struct sim_policy sim_easy_sjf = {
	.name = "easy-sjf",
	.summary = "the same as easy, but the shortest jobs are tried first",
	.needs_releases = true,
	.pass = easy_sjf_pass,
};
