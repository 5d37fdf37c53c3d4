/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a scheduling policy sees and may do. A policy is a file in policies/. */
#ifndef PERFVAR_SIM_ENGINE_SCHEDULER_H
#define PERFVAR_SIM_ENGINE_SCHEDULER_H

#include "sim/engine/queue.h"
#include "sim/engine/releases.h"
#include "sim/engine/simulation.h"

struct scheduler {
	const struct scenario *scenario;
	int64_t now_us;
	struct queue queue;
	size_t nr_families;
	uint32_t free[CLUSTER_MAX_FAMILIES];
	/* Under the cap. */
	int64_t spare_mw;
	/* If the policy looks ahead: when estimates say that sockets and power come free. */
	struct releases sockets_due[CLUSTER_MAX_FAMILIES], power_due;

	/* The policy may set these: a time for a pass with no event, its data, and -ENOMEM. */
	int64_t wake_us;
	void *data;
	int err;
};

struct sim_policy {
	const char *name, *summary;
	bool needs_releases;
	/* Starts the jobs that should start now. */
	void (*pass)(struct scheduler *scheduler);

	/* These may be null. */
	void (*begin)(struct scheduler *scheduler);
	void (*ended)(struct scheduler *scheduler, const struct allocation *allocation);
	void (*finish)(struct scheduler *scheduler);
};

/* Takes the job from the queue's @position and starts it. The plan must fit. */
void scheduler_start(struct scheduler *scheduler, size_t position, const struct plan *plan);

/* Starts jobs from the head of the queue until one cannot start. */
void scheduler_start_heads(struct scheduler *scheduler);

/* The family that has most sockets free. */
static inline size_t scheduler_emptiest_family(const struct scheduler *scheduler)
{
	size_t emptiest = 0;

	for (size_t family = 1; family < scheduler->nr_families; family++)
		if (scheduler->free[family] > scheduler->free[emptiest])
			emptiest = family;
	return emptiest;
}

#endif /* PERFVAR_SIM_ENGINE_SCHEDULER_H */
