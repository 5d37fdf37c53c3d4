/* SPDX-License-Identifier: MIT */
/* Each thread's open ranges, for the interfaces that do not name a range again when they end it. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_RANGES_H
#define PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_RANGES_H

#include "runtime/adapters/annotations/marks.h"

/*
 * These two begin and end a nested range. Each value of @stack is a stack of its own. They return
 * the range's depth in that stack, from zero, or -1 if the range is not recorded or there is none.
 */
int range_push(const void *stack, struct mark *mark);
int range_pop(const void *stack);

/*
 * These two begin and end a range that may overlap others in any way. The id is never zero for a
 * range that is recorded. A range that another thread ends is dropped with a note, since the noise
 * and the counts of a call belong to one thread.
 */
uint64_t range_start(struct mark *mark);
void range_end(uint64_t id);

#endif /* PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_RANGES_H */
