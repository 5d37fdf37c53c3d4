/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * EASY backfilling: the job at the head of the queue gets a reservation, and later jobs may start
 * if they do not delay it.
 */
#ifndef PERFVAR_SIM_POLICIES_BACKFILL_H
#define PERFVAR_SIM_POLICIES_BACKFILL_H

#include "sim/engine/scheduler.h"

struct reservation {
	size_t family;
	int64_t at_us;
	/* The sockets and the power that will still be free when the head has started. */
	int64_t surplus_sockets, surplus_mw;
	/* A job that fails this filter cannot be backfilled. It tightens as jobs start. */
	struct queue_filter filter;
};

/*
 * Starts jobs from the head of the queue, and makes a reservation for the first that has to wait.
 * Returns false, with no reservation, if no other job waits or no socket is free.
 */
bool backfill_reserve(struct scheduler *scheduler, struct reservation *reservation);

/*
 * Starts the job at @position if it fits now, and either ends before the reservation or needs only
 * the surplus.
 */
void backfill_try(struct scheduler *scheduler, struct reservation *reservation, size_t position);

#endif /* PERFVAR_SIM_POLICIES_BACKFILL_H */
