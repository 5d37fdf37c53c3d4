/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The running jobs by the time of their end, and then by the order of their starts. */
#ifndef PERFVAR_SIM_ENGINE_COMPLETION_QUEUE_H
#define PERFVAR_SIM_ENGINE_COMPLETION_QUEUE_H

#include "base/array.h"
#include "sim/model/ticks.h"

struct completion {
	int64_t at_us;
	uint32_t serial;
	void *owner;
};

/* Zero it to start, and free() its items. */
struct completion_queue {
	DECLARE_ARRAY(struct completion, heap);
};

/* False without memory. */
bool completion_queue_push(struct completion_queue *queue, int64_t at_us, uint32_t serial,
			   void *owner);

/* Removes the first, and returns its owner. */
void *completion_queue_pop(struct completion_queue *queue);

static inline int64_t completion_queue_next(const struct completion_queue *queue)
{
	return queue->heap.count ? queue->heap.items->at_us : TICKS_NEVER;
}

#endif /* PERFVAR_SIM_ENGINE_COMPLETION_QUEUE_H */
