/* SPDX-License-Identifier: MIT */
/* Growable arrays of any type. A zeroed array is empty. To release one, free() its items. */
#ifndef PERFVAR_BASE_ARRAY_H
#define PERFVAR_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define DECLARE_ARRAY(type, name) \
	struct {                  \
		type *items;      \
		size_t count;     \
		size_t capacity;  \
	} name

/* Appends @n zeroed items and returns the first, or null without memory. Old items may move. */
#define array_extend(array, n)                                                                    \
	((typeof((array)->items))array_grow(&(array)->items, &(array)->count, &(array)->capacity, \
					    n, sizeof(typeof(*(array)->items))))
#define array_push(array) array_extend(array, 1)

/* NOLINTBEGIN(bugprone-macro-parentheses): @item is declared here. */
#define array_for_each(item, array)                                                             \
	for (__auto_type item = (array)->items; item && item < (array)->items + (array)->count; \
	     item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Reallocates the array to @wanted items of @size bytes. Returns false without memory. */
bool array_reserve(void *items_pointer, size_t *capacity, size_t wanted, size_t size);

static inline void *array_grow(void *items_pointer, size_t *count, size_t *capacity, size_t n,
			       size_t size)
{
	char *items;

	/* Allocate even for zero items, since a null result means failure. */
	if ((*count + n > *capacity || !*capacity) &&
	    !array_reserve(items_pointer, capacity, 2 * *capacity + n ?: 1, size))
		return NULL;

	/* Copy the pointer with memcpy(), since the caller's has another type. */
	memcpy(&items, items_pointer, sizeof(items));
	*count += n;
	return memset(items + (*count - n) * size, 0, n * size);
}

#endif /* PERFVAR_BASE_ARRAY_H */
