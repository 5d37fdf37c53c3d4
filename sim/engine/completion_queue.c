// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeps the completions in a binary heap. */

#include "sim/engine/completion_queue.h"

static bool comes_first(const struct completion *a, const struct completion *b)
{
	return a->at_us != b->at_us ? a->at_us < b->at_us : a->serial < b->serial;
}

bool completion_queue_push(struct completion_queue *queue, int64_t at_us, uint32_t serial,
			   void *owner)
{
	const struct completion added = { at_us, serial, owner };
	size_t at = queue->heap.count;
	struct completion *heap;

	if (!array_push(&queue->heap))
		return false;
	for (heap = queue->heap.items; at && comes_first(&added, &heap[(at - 1) / 2]);
	     at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = added;
	return true;
}

void *completion_queue_pop(struct completion_queue *queue)
{
	struct completion *heap = queue->heap.items, last = heap[--queue->heap.count];
	size_t count = queue->heap.count, at = 0;
	void *owner = heap->owner;

	for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
		child += child + 1 < count && comes_first(&heap[child + 1], &heap[child]);
		if (comes_first(&last, &heap[child]))
			break;
		heap[at] = heap[child];
	}
	heap[at] = last;
	return owner;
}
