// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Keeps each pool as a doubly linked list of nodes, and each node as a list of its sockets. A node
 * is identified by its first socket.
 */

#include "sim/engine/pools.h"
#include "sim/model/bitmap.h"

#define NONE UINT32_MAX

/* The entry of one free socket. */
struct member {
	uint32_t node, next_socket;
	/*
	 * The node's size, and its neighbours in the pool. Only its first socket has valid links.
	 */
	uint32_t size, before, after;
};

struct pool {
	uint32_t front, back, count;
};

struct pools {
	uint32_t nr_sockets;
	struct member *members;
	/* The pools by the size of their nodes, and a bitmap of those that are not empty. */
	struct pool *of_size;
	uint64_t *has_nodes;
};

struct pools *pools_new(uint32_t nr_sockets)
{
	struct pools *pools = malloc(sizeof(*pools));

	if (!pools)
		return NULL;
	*pools = (struct pools){ nr_sockets, calloc(nr_sockets, sizeof(struct member)),
				 calloc(nr_sockets + 1, sizeof(struct pool)),
				 bitmap_new(nr_sockets) };
	if (!pools->members || !pools->of_size || !pools->has_nodes) {
		pools_free(pools);
		return NULL;
	}
	for (uint32_t socket = 0; socket < nr_sockets; socket++)
		pools_add(pools, &socket, 1);
	return pools;
}

void pools_free(struct pools *pools)
{
	if (!pools)
		return;
	free(pools->members);
	free(pools->of_size);
	free(pools->has_nodes);
	free(pools);
}

uint32_t pools_count(const struct pools *pools, uint32_t size)
{
	return pools->of_size[size].count;
}

void pools_add(struct pools *pools, const uint32_t *sockets, uint32_t size)
{
	struct pool *pool = &pools->of_size[size];
	uint32_t node = sockets[0];

	for (uint32_t i = 0; i < size; i++)
		pools->members[sockets[i]] =
			(struct member){ node, i + 1 < size ? sockets[i + 1] : NONE, size,
					 pool->count ? pool->back : NONE, NONE };
	*(pool->count++ ? &pools->members[pool->back].after : &pool->front) = node;
	pool->back = node;
	bitmap_put(pools->has_nodes, size, true);
}

static void unlink_node(struct pools *pools, uint32_t node)
{
	const struct member *first = &pools->members[node];
	struct pool *pool = &pools->of_size[first->size];

	*(first->before == NONE ? &pool->front :
				  &pools->members[first->before].after) = first->after;
	*(first->after == NONE ? &pool->back :
				 &pools->members[first->after].before) = first->before;
	bitmap_put(pools->has_nodes, first->size, --pool->count);
}

void pools_take(struct pools *pools, uint32_t *sockets, uint32_t size)
{
	uint32_t socket = pools->of_size[size].front;

	unlink_node(pools, socket);
	for (; socket != NONE; socket = pools->members[socket].next_socket)
		*sockets++ = socket;
}

static void break_up(struct pools *pools, uint32_t node)
{
	unlink_node(pools, node);
	for (uint32_t socket = node, next; socket != NONE; socket = next) {
		next = pools->members[socket].next_socket;
		pools_add(pools, &socket, 1);
	}
}

void pools_make_singles(struct pools *pools, uint32_t count)
{
	for (uint32_t size = 2; pools_count(pools, 1) < count;) {
		size = bitmap_find(pools->has_nodes, size, pools->nr_sockets + 1, true);
		break_up(pools, pools->of_size[size].front);
	}
}

bool pools_take_socket(struct pools *pools, uint32_t socket)
{
	bool is_composed = pools->members[socket].size > 1;

	if (is_composed)
		break_up(pools, pools->members[socket].node);
	unlink_node(pools, socket);
	return is_composed;
}
