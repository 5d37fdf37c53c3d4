// SPDX-License-Identifier: GPL-2.0-or-later
/* Orders the sockets of a layout, and looks up their indexes and distances. */

#include <errno.h>
#include <stdlib.h>

#include "sim/model/layout.h"

static int by_place(const void *left, const void *right)
{
	const struct socket *a = left, *b = right;

	for (size_t level = 0; level < LAYOUT_NR_LEVELS; level++)
		if (a->group[level] != b->group[level])
			return a->group[level] < b->group[level] ? -1 : 1;
	return 0;
}

static int by_number(const void *left, const void *right)
{
	const struct socket *a = left, *b = right;

	return (a->number > b->number) - (a->number < b->number);
}

void layout_normalise(struct layout *layout)
{
	struct socket last = { 0 };

	qsort(layout->sockets.items, layout->sockets.count, sizeof(last), by_place);
	array_for_each(socket, &layout->sockets) {
		bool is_new = socket == layout->sockets.items;

		for (size_t level = 0; level < LAYOUT_NR_LEVELS; level++) {
			is_new |= socket->group[level] != last.group[level];
			last.group[level] = socket->group[level];
			layout->nr_groups[level] += is_new;
			socket->group[level] = layout->nr_groups[level] - 1;
		}
	}
	qsort(layout->sockets.items, layout->sockets.count, sizeof(last), by_number);
}

int layout_make_flat(struct layout *layout, uint32_t count)
{
	*layout = (struct layout){ .nr_groups = { 1, 1, count } };
	if (!array_extend(&layout->sockets, count))
		return -ENOMEM;
	for (uint32_t i = 0; i < count; i++)
		layout->sockets.items[i] = (struct socket){ .number = i, .group[LAYOUT_SLED] = i };
	return 0;
}

uint32_t layout_find(const struct layout *layout, uint32_t number)
{
	const struct socket wanted = { .number = number }, *sockets = layout->sockets.items, *found;

	/* Most layouts count from zero without gaps, and need no search. */
	if (number < layout->sockets.count && sockets[number].number == number)
		return number;
	found = bsearch(&wanted, sockets, layout->sockets.count, sizeof(wanted), by_number);
	return found ? found - sockets : LAYOUT_NONE;
}

unsigned int layout_distance(const struct layout *layout, uint32_t a, uint32_t b)
{
	static const unsigned int across[LAYOUT_NR_LEVELS] = { 1000, 100, 10 };

	for (size_t level = 0; level < LAYOUT_NR_LEVELS; level++)
		if (layout->sockets.items[a].group[level] != layout->sockets.items[b].group[level])
			return across[level];
	return a != b;
}
