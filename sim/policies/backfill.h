/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A reservation for the head of the queue, and later jobs that start without delaying it. */
#ifndef PERFVAR_SIM_POLICIES_BACKFILL_H
#define PERFVAR_SIM_POLICIES_BACKFILL_H

#include "sim/engine/scheduler.h"

struct reservation {
	size_t family;
	int64_t at_us;
	/* What the head leaves over then. */
	int64_t surplus_sockets, surplus_mw;
	/* No job that fails it can start. It tightens as jobs do. */
	struct queue_filter filter;
};

/* Starts the heads that can, and reserves for the next. False if nothing could follow it. */
bool backfill_reserve(struct scheduler *scheduler, struct reservation *reservation);

void backfill_try(struct scheduler *scheduler, struct reservation *reservation, size_t position);

#endif /* PERFVAR_SIM_POLICIES_BACKFILL_H */
