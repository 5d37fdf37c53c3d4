/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The waiting jobs in the order of their arrival, with a quick search for small and short ones. */
#ifndef PERFVAR_SIM_ENGINE_QUEUE_H
#define PERFVAR_SIM_ENGINE_QUEUE_H

#include <stdint.h>

#include "base/array.h"

#define QUEUE_END SIZE_MAX

/* The least that a job, or any in a block of them, could do with. */
struct demand {
	int64_t estimate_us;
	uint32_t sockets, job;
};

/* Zero it to start. Positions are good until the next queue_push(). */
struct queue {
	DECLARE_ARRAY(struct demand, entries);
	DECLARE_ARRAY(struct demand, blocks);
	size_t head, count;
};

/* A job passes with @sockets at most, if it is short enough or needs only @spare_sockets. */
struct queue_filter {
	uint32_t sockets, spare_sockets;
	int64_t estimate_us;
};

/* Fails with -ENOMEM. */
int queue_push(struct queue *queue, struct demand demand);
void queue_remove(struct queue *queue, size_t position);
void queue_free(struct queue *queue);

/* The first position from @from that passes, or QUEUE_END. With no @filter, any does. */
size_t queue_find(const struct queue *queue, size_t from, const struct queue_filter *filter);

/* NOLINTBEGIN(bugprone-macro-parentheses): @position is declared here. */
#define queue_for_each(position, queue, from, filter)                                        \
	for (size_t position = (queue)->count ? queue_find(queue, from, filter) : QUEUE_END; \
	     position != QUEUE_END; position = queue_find(queue, position + 1, filter))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint32_t queue_job(const struct queue *queue, size_t position)
{
	return queue->entries.items[position].job;
}

#endif /* PERFVAR_SIM_ENGINE_QUEUE_H */
