/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A priority queue of running jobs. The job that ends first comes first, and jobs that end together
 * come in the order of their starts.
 */
#ifndef PERFVAR_SIM_ENGINE_COMPLETION_QUEUE_H
#define PERFVAR_SIM_ENGINE_COMPLETION_QUEUE_H

#include "base/array.h"
#include "sim/model/ticks.h"

struct completion {
	int64_t at_us;
	/* The number of jobs that started before this one. */
	uint32_t serial;
	void *owner;
};

/* A zeroed queue is empty. Its owner frees the items of @heap. */
struct completion_queue {
	DECLARE_ARRAY(struct completion, heap);
};

/* Returns false without memory. */
bool completion_queue_push(struct completion_queue *queue, int64_t at_us, uint32_t serial,
			   void *owner);

/* Removes the first completion, which must exist, and returns its owner. */
void *completion_queue_pop(struct completion_queue *queue);

/* Returns the time of the first completion, or TICKS_NEVER if the queue is empty. */
static inline int64_t completion_queue_next(const struct completion_queue *queue)
{
	return queue->heap.count ? queue->heap.items->at_us : TICKS_NEVER;
}

#endif /* PERFVAR_SIM_ENGINE_COMPLETION_QUEUE_H */
