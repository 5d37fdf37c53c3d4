// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <sys/param.h>

#include "sim/model/ticks.h"
#include "sim/policies/availability_profile.h"

int calendar_init(struct calendar *calendar, int64_t capacity)
{
	struct slice *all = array_push(&calendar->slices);

	if (!all)
		return -ENOMEM;
	all->free = capacity;
	return 0;
}

static size_t slice_at(const struct calendar *calendar, int64_t us)
{
	size_t low = 0, high = calendar->slices.count;

	while (high - low > 1)
		*(calendar->slices.items[(low + high) / 2].from_us <= us ? &low : &high) =
			(low + high) / 2;
	return low;
}

static void drop(struct calendar *calendar, size_t first, size_t count)
{
	struct slice *slices = calendar->slices.items + first;

	calendar->slices.count -= count;
	memmove(slices, slices + count, (calendar->slices.count - first) * sizeof(*slices));
}

/* Finds or makes the slice that starts at @us. */
static bool cut(struct calendar *calendar, int64_t us, size_t *index)
{
	size_t at = slice_at(calendar, us);
	struct slice *slices;

	*index = at;
	if (calendar->slices.items[at].from_us == us)
		return true;
	if (!array_push(&calendar->slices))
		return false;

	slices = calendar->slices.items + at;
	memmove(slices + 1, slices, (calendar->slices.count - at - 1) * sizeof(*slices));
	slices[1].from_us = us;
	++*index;
	return true;
}

static void join_if_equal(struct calendar *calendar, size_t at)
{
	if (at && calendar->slices.items[at].free == calendar->slices.items[at - 1].free)
		drop(calendar, at, 1);
}

int calendar_book(struct calendar *calendar, int64_t from_us, int64_t until_us, int64_t amount)
{
	size_t first, end;

	if (from_us >= until_us)
		return 0;
	if (!cut(calendar, from_us, &first) || !cut(calendar, until_us, &end))
		return -ENOMEM;
	for (size_t i = first; i < end; i++)
		calendar->slices.items[i].free -= amount;
	join_if_equal(calendar, end);
	join_if_equal(calendar, first);
	return 0;
}

void calendar_forget(struct calendar *calendar, int64_t before_us)
{
	size_t past = slice_at(calendar, before_us);

	if (past)
		drop(calendar, 0, past);
}

int64_t calendar_find(const struct calendar *calendar, int64_t from_us, int64_t length_us,
		      int64_t amount)
{
	const struct slice *slice = calendar->slices.items + slice_at(calendar, from_us);
	const struct slice *last = calendar->slices.items + calendar->slices.count - 1;

	for (; slice < last; slice++) {
		if (slice->free < amount)
			from_us = slice[1].from_us;
		else if (slice[1].from_us - from_us >= length_us)
			break;
	}
	return slice->free < amount ? TICKS_NEVER : MIN(from_us, TICKS_NEVER);
}
