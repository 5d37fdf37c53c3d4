// SPDX-License-Identifier: GPL-2.0-or-later
/* Searches a tree of racks, drawers and sleds, in which each group counts its free sockets. */

#include <stdlib.h>
#include <sys/param.h>

#include "sim/engine/topology.h"

/* The levels of the tree are the family, its racks, drawers and sleds, and the sockets. */
#define LEAVES (LAYOUT_NR_LEVELS + 1)

/* A group's children are those from @first to before @end. In a leaf, @first is the socket. */
struct group {
	uint32_t parent, first, end, free, size;
};

struct topology {
	struct group *levels[LEAVES + 1];
	/* For each level, the number of groups and the most sockets that one of them has. */
	uint32_t counts[LEAVES + 1], largest[LEAVES + 1];
	uint32_t *leaf_of;
};

static int by_sled(const void *left, const void *right, void *data)
{
	uint32_t a = ((const struct group *)left)->first, b = ((const struct group *)right)->first;
	const struct socket *sockets = data;
	int64_t apart = (int64_t)sockets[a].group[LAYOUT_SLED] - sockets[b].group[LAYOUT_SLED];

	return apart ? (apart > 0) - (apart < 0) : (a > b) - (a < b);
}

static void add_leaf(struct topology *topology, const struct socket *sockets, uint32_t leaf)
{
	struct group *leaves = topology->levels[LEAVES];
	const struct socket *socket = &sockets[leaves[leaf].first];

	for (size_t level = 1; level <= LEAVES; level++) {
		struct group *parent =
			&topology->levels[level - 1][topology->counts[level - 1] - 1];

		if (level == LEAVES || !leaf ||
		    socket->group[level - 1] != sockets[leaves[leaf - 1].first].group[level - 1]) {
			struct group *group = &topology->levels[level][topology->counts[level]++];

			group->parent = topology->counts[level - 1] - 1;
			if (level < LEAVES)
				group->first = topology->counts[level + 1];
		}
		parent->end = topology->counts[level];
		parent->size++;
		topology->largest[level - 1] = MAX(topology->largest[level - 1], parent->size);
	}
	topology->leaf_of[leaves[leaf].first] = leaf;
	topology_mark(topology, leaves[leaf].first, true);
}

struct topology *topology_new(const struct socket *sockets, uint32_t count)
{
	struct topology *topology = calloc(1, sizeof(*topology));
	bool has_memory = topology;

	for (size_t level = 0; has_memory && level <= LEAVES; level++) {
		topology->levels[level] = calloc(count, sizeof(struct group));
		has_memory = topology->levels[level];
	}
	if (has_memory)
		topology->leaf_of = calloc(count, sizeof(uint32_t));
	if (!has_memory || !topology->leaf_of) {
		topology_free(topology);
		return NULL;
	}

	for (uint32_t i = 0; i < count; i++)
		topology->levels[LEAVES][i].first = i;
	qsort_r(topology->levels[LEAVES], count, sizeof(struct group), by_sled, (void *)sockets);
	topology->counts[0] = 1;
	for (uint32_t leaf = 0; leaf < count; leaf++)
		add_leaf(topology, sockets, leaf);
	return topology;
}

void topology_free(struct topology *topology)
{
	if (!topology)
		return;
	for (size_t level = 0; level <= LEAVES; level++)
		free(topology->levels[level]);
	free(topology->leaf_of);
	free(topology);
}

void topology_mark(struct topology *topology, uint32_t socket, bool is_free)
{
	uint32_t at = topology->leaf_of[socket];

	for (int level = LEAVES; level >= 0; at = topology->levels[level--][at].parent)
		topology->levels[level][at].free += is_free ? 1 : -1;
}

/*
 * Looks at the groups of the @wanted level within @group. Returns the one with the fewest free
 * sockets among those that have @count free, or null.
 */
static const struct group *best_fit(const struct topology *topology, const struct group *group,
				    size_t level, size_t wanted, uint32_t count)
{
	const struct group *best = NULL;

	if (level == wanted)
		return group;
	for (uint32_t i = group->first; i < group->end && (!best || best->free > count); i++) {
		const struct group *found = &topology->levels[level + 1][i];

		found = found->free < count ? NULL :
					      best_fit(topology, found, level + 1, wanted, count);
		if (found && (!best || found->free < best->free))
			best = found;
	}
	return best;
}

/* Takes every free socket of @group, and returns the end of the stored ones. */
static uint32_t *take_all(struct topology *topology, const struct group *group, size_t level,
			  uint32_t *sockets)
{
	if (level == LEAVES && group->free) {
		*sockets++ = group->first;
		topology_mark(topology, group->first, false);
	}
	for (uint32_t i = group->first; group->free; i++)
		sockets = take_all(topology, &topology->levels[level + 1][i], level + 1, sockets);
	return sockets;
}

/*
 * Takes @count sockets of @group from a single sled, drawer or rack if one has room, trying them in
 * that order. Otherwise it takes the emptiest children whole, and tries again for the rest.
 */
static void take_from(struct topology *topology, const struct group *group, size_t level,
		      uint32_t *sockets, uint32_t count)
{
	const struct group *parts = topology->levels[level + 1];
	uint32_t *end = sockets + count, most = 0;

	for (size_t wanted = LEAVES - 1; wanted > level; wanted--) {
		const struct group *fit = count <= topology->largest[wanted] ?
						  best_fit(topology, group, level, wanted, count) :
						  NULL;

		if (fit) {
			take_from(topology, fit, wanted, sockets, count);
			return;
		}
	}

	for (uint32_t i = group->first; i < group->end; i++)
		most = MAX(most, parts[i].free);
	for (uint32_t i = group->first; i < group->end && most <= end - sockets; i++)
		if (parts[i].free == most)
			sockets = take_all(topology, &parts[i], level + 1, sockets);
	if (sockets < end)
		take_from(topology, group, level, sockets, end - sockets);
}

void topology_take(struct topology *topology, uint32_t *sockets, uint32_t count)
{
	take_from(topology, topology->levels[0], 0, sockets, count);
}
