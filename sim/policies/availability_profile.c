// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeps the profile as a sorted array of slices, in which neighbours differ in what is free. */

#include <errno.h>
#include <sys/param.h>

#include "sim/model/ticks.h"
#include "sim/policies/availability_profile.h"

int availability_profile_init(struct availability_profile *profile, int64_t capacity)
{
	struct slice *all = array_push(&profile->slices);

	if (!all)
		return -ENOMEM;
	all->free = capacity;
	return 0;
}

static size_t slice_at(const struct availability_profile *profile, int64_t us)
{
	size_t low = 0, high = profile->slices.count;

	while (high - low > 1)
		*(profile->slices.items[(low + high) / 2].from_us <= us ? &low :
									  &high) = (low + high) / 2;
	return low;
}

static void drop(struct availability_profile *profile, size_t first, size_t count)
{
	struct slice *slices = profile->slices.items + first;

	profile->slices.count -= count;
	memmove(slices, slices + count, (profile->slices.count - first) * sizeof(*slices));
}

/*
 * Finds or makes the slice that starts at @us, and stores its index. Returns false without memory.
 */
static bool split_at(struct availability_profile *profile, int64_t us, size_t *index)
{
	size_t at = slice_at(profile, us);
	struct slice *slices;

	*index = at;
	if (profile->slices.items[at].from_us == us)
		return true;
	if (!array_push(&profile->slices))
		return false;

	slices = profile->slices.items + at;
	memmove(slices + 1, slices, (profile->slices.count - at - 1) * sizeof(*slices));
	slices[1].from_us = us;
	++*index;
	return true;
}

static void join_if_equal(struct availability_profile *profile, size_t at)
{
	if (at && profile->slices.items[at].free == profile->slices.items[at - 1].free)
		drop(profile, at, 1);
}

int availability_profile_reserve(struct availability_profile *profile, int64_t from_us,
				 int64_t until_us, int64_t amount)
{
	size_t first, end;

	if (from_us >= until_us)
		return 0;
	if (!split_at(profile, from_us, &first) || !split_at(profile, until_us, &end))
		return -ENOMEM;
	for (size_t i = first; i < end; i++)
		profile->slices.items[i].free -= amount;
	join_if_equal(profile, end);
	join_if_equal(profile, first);
	return 0;
}

void availability_profile_advance(struct availability_profile *profile, int64_t before_us)
{
	size_t past = slice_at(profile, before_us);

	if (past)
		drop(profile, 0, past);
}

int64_t availability_profile_find(const struct availability_profile *profile, int64_t from_us,
				  int64_t length_us, int64_t amount)
{
	const struct slice *slice = profile->slices.items + slice_at(profile, from_us);
	const struct slice *last = profile->slices.items + profile->slices.count - 1;

	for (; slice < last; slice++) {
		if (slice->free < amount)
			from_us = slice[1].from_us;
		else if (slice[1].from_us - from_us >= length_us)
			break;
	}
	return slice->free < amount ? TICKS_NEVER : MIN(from_us, TICKS_NEVER);
}
