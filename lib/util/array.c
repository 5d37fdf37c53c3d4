// SPDX-License-Identifier: GPL-2.0-or-later

#include <stdlib.h>
#include <string.h>

#include "util/array.h"

void *array_grow(void *items_pointer, size_t *count, size_t *capacity, size_t n, size_t size)
{
	char *items;

	/* Copied, since the caller's pointer has another type. */
	memcpy(&items, items_pointer, sizeof(items));
	if (*count + n > *capacity) {
		size_t wanted = 2 * *capacity + n;

		items = reallocarray(items, wanted, size);
		if (!items)
			return NULL;
		memcpy(items_pointer, &items, sizeof(items));
		*capacity = wanted;
	}
	*count += n;
	return memset(items + (*count - n) * size, 0, n * size);
}
