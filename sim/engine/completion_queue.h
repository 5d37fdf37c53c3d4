/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The running jobs by the time of their end, and then by the order of their starts. */
#ifndef PERFVAR_SIM_ENGINE_COMPLETION_QUEUE_H
#define PERFVAR_SIM_ENGINE_COMPLETION_QUEUE_H

#include "base/array.h"
#include "sim/model/ticks.h"

struct ending {
	int64_t at_us;
	uint32_t serial;
	void *owner;
};

/* Zero it to start, and free() its items. */
struct endings {
	DECLARE_ARRAY(struct ending, heap);
};

/* False without memory. */
bool endings_add(struct endings *endings, int64_t at_us, uint32_t serial, void *owner);

/* Removes the first, and returns its owner. */
void *endings_take(struct endings *endings);

static inline int64_t endings_next(const struct endings *endings)
{
	return endings->heap.count ? endings->heap.items->at_us : TICKS_NEVER;
}

#endif /* PERFVAR_SIM_ENGINE_COMPLETION_QUEUE_H */
