// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Keeps the releases in a treap: a search tree by time, which is also a heap by a random priority.
 */

#include <stdbool.h>
#include <stddef.h>

#include "sim/engine/releases.h"

static int64_t sum_of(const struct release *tree)
{
	return tree ? tree->sum : 0;
}

static struct release *summed(struct release *tree)
{
	tree->sum = sum_of(tree->earlier) + tree->amount + sum_of(tree->later);
	return tree;
}

static bool is_before(const struct release *a, const struct release *b)
{
	return a->at_us != b->at_us ? a->at_us < b->at_us : a->serial < b->serial;
}

static void split(struct release *tree, const struct release *at, struct release **earlier,
		  struct release **later)
{
	if (!tree) {
		*earlier = NULL;
		*later = NULL;
	} else if (is_before(tree, at)) {
		split(tree->later, at, &tree->later, later);
		*earlier = summed(tree);
	} else {
		split(tree->earlier, at, earlier, &tree->earlier);
		*later = summed(tree);
	}
}

static struct release *join(struct release *earlier, struct release *later)
{
	if (!earlier || !later)
		return earlier ?: later;
	if (earlier->priority > later->priority) {
		earlier->later = join(earlier->later, later);
		return summed(earlier);
	}
	later->earlier = join(earlier, later->earlier);
	return summed(later);
}

/* Makes a priority of a serial number. Any good mix of its bits keeps the tree shallow. */
static uint32_t scramble(uint64_t serial)
{
	serial *= 0x9e3779b97f4a7c15ULL;
	return (serial ^ serial >> 29) * 0xbf58476d1ce4e5b9ULL >> 32;
}

void releases_add(struct releases *releases, struct release *release)
{
	struct release **link = &releases->root;

	release->priority = scramble(release->serial);
	while (*link && (*link)->priority > release->priority) {
		(*link)->sum += release->amount;
		link = is_before(release, *link) ? &(*link)->earlier : &(*link)->later;
	}
	split(*link, release, &release->earlier, &release->later);
	*link = summed(release);
}

void releases_remove(struct releases *releases, const struct release *release)
{
	struct release **link = &releases->root;

	while (*link != release) {
		(*link)->sum -= release->amount;
		link = is_before(release, *link) ? &(*link)->earlier : &(*link)->later;
	}
	*link = join(release->earlier, release->later);
}

int64_t releases_sum(const struct releases *releases, int64_t us)
{
	int64_t sum = 0;

	for (const struct release *at = releases->root; at;
	     at = at->at_us <= us ? at->later : at->earlier)
		if (at->at_us <= us)
			sum += at->sum - sum_of(at->later);
	return sum;
}

int64_t releases_reach(const struct releases *releases, int64_t amount)
{
	const struct release *at = releases->root;

	if (amount <= 0)
		return INT64_MIN;
	while (at) {
		if (amount <= sum_of(at->earlier)) {
			at = at->earlier;
			continue;
		}
		amount -= sum_of(at->earlier) + at->amount;
		if (amount <= 0)
			return at->at_us;
		at = at->later;
	}
	return INT64_MAX;
}
