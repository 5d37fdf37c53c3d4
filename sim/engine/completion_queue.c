// SPDX-License-Identifier: GPL-2.0-or-later

#include "sim/engine/completion_queue.h"

static bool comes_first(const struct ending *a, const struct ending *b)
{
	return a->at_us != b->at_us ? a->at_us < b->at_us : a->serial < b->serial;
}

bool endings_add(struct endings *endings, int64_t at_us, uint32_t serial, void *owner)
{
	const struct ending added = { at_us, serial, owner };
	size_t at = endings->heap.count;
	struct ending *heap;

	if (!array_push(&endings->heap))
		return false;
	for (heap = endings->heap.items; at && comes_first(&added, &heap[(at - 1) / 2]);
	     at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = added;
	return true;
}

void *endings_take(struct endings *endings)
{
	struct ending *heap = endings->heap.items, last = heap[--endings->heap.count];
	size_t count = endings->heap.count, at = 0;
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
