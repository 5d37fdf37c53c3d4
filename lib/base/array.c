// SPDX-License-Identifier: MIT
/* The part of growing an array that is too rare to be inline. */

#include <stdlib.h>

#include "base/array.h"

bool array_reserve(void *items_pointer, size_t *capacity, size_t wanted, size_t size)
{
	void *items;

	memcpy(&items, items_pointer, sizeof(items));
	items = reallocarray(items, wanted, size);
	if (!items)
		return false;

	memcpy(items_pointer, &items, sizeof(items));
	*capacity = wanted;
	return true;
}
