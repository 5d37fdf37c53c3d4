// SPDX-License-Identifier: GPL-2.0-or-later

#include "sim/engine/placement.h"
#include "sim/engine/pools.h"
#include "sim/engine/topology.h"
#include "sim/model/bitmap.h"

/* Each is null unless the strategy needs it. Sockets are counted from the family's first. */
struct stock {
	struct pools *pools;
	uint64_t *is_taken;
	struct topology *topology;
};

struct placement {
	const struct cluster *cluster;
	struct stock stocks[CLUSTER_MAX_FAMILIES];
	uint32_t scratch[];
};

const char *placement_name(unsigned int strategy)
{
	static const char *const names[] = { "pools", "first-fit", "topology" };

	return strategy < ARRAY_SIZE(names) ? names[strategy] : NULL;
}

static bool fill_stock(struct stock *stock, const struct cluster *cluster,
		       const struct family *family, enum placement_strategy strategy)
{
	if (strategy == PLACEMENT_POOLS || cluster->reuses) {
		stock->pools = pools_new(family->count);
		if (!stock->pools)
			return false;
	}
	if (strategy == PLACEMENT_FIRST_FIT)
		stock->is_taken = bitmap_new(family->count);
	if (strategy == PLACEMENT_TOPOLOGY)
		stock->topology = topology_new(cluster->layout.sockets.items + family->first,
					       family->count);
	return strategy == PLACEMENT_POOLS || stock->is_taken || stock->topology;
}

struct placement *placement_new(const struct cluster *cluster, enum placement_strategy strategy)
{
	struct placement *placement =
		calloc(1, sizeof(*placement) + cluster->nr_sockets * sizeof(uint32_t));

	if (!placement)
		return NULL;
	placement->cluster = cluster;
	for (size_t i = 0; i < cluster->nr_families; i++) {
		if (!fill_stock(&placement->stocks[i], cluster, &cluster->families[i], strategy)) {
			placement_free(placement);
			return NULL;
		}
	}
	return placement;
}

void placement_free(struct placement *placement)
{
	for (size_t i = 0; placement && i < CLUSTER_MAX_FAMILIES; i++) {
		pools_free(placement->stocks[i].pools);
		free(placement->stocks[i].is_taken);
		topology_free(placement->stocks[i].topology);
	}
	free(placement);
}

static void mark(struct stock *stock, const uint32_t *sockets, uint32_t count, bool is_free)
{
	for (uint32_t i = 0; stock->is_taken && i < count; i++)
		bitmap_put(stock->is_taken, sockets[i], !is_free);
	for (uint32_t i = 0; stock->topology && i < count; i++)
		topology_mark(stock->topology, sockets[i], is_free);
}

/* Returns whether they all were single nodes. */
static bool take_singly(struct stock *stock, uint32_t nr_sockets, uint32_t *sockets, uint32_t count)
{
	bool were_single = true;

	if (stock->topology) {
		topology_take(stock->topology, sockets, count);
	} else if (stock->is_taken) {
		for (uint32_t i = 0, from = 0; i < count; from = sockets[i++] + 1)
			sockets[i] = bitmap_find(stock->is_taken, from, nr_sockets, false);
		mark(stock, sockets, count, false);
	} else {
		were_single = pools_count(stock->pools, 1) >= count;
		pools_make_singles(stock->pools, count);
		for (uint32_t i = 0; i < count; i++)
			pools_take(stock->pools, &sockets[i], 1);
		return were_single;
	}

	for (uint32_t i = 0; stock->pools && i < count; i++)
		were_single &= !pools_take_socket(stock->pools, sockets[i]);
	return were_single;
}

bool placement_take(struct placement *placement, size_t index, uint32_t *sockets, uint32_t count,
		    bool is_one_node)
{
	const struct family *family = &placement->cluster->families[index];
	struct stock *stock = &placement->stocks[index];
	bool is_reused = placement->cluster->reuses;

	is_one_node &= count > 1;
	if (is_reused && is_one_node && pools_count(stock->pools, count)) {
		pools_take(stock->pools, sockets, count);
		mark(stock, sockets, count, false);
	} else {
		is_reused &= take_singly(stock, family->count, sockets, count) && !is_one_node;
	}

	for (uint32_t i = 0; i < count; i++)
		sockets[i] += family->first;
	return is_reused;
}

void placement_give(struct placement *placement, size_t family, const uint32_t *sockets,
		    uint32_t count, bool is_one_node)
{
	struct stock *stock = &placement->stocks[family];
	uint32_t size = is_one_node ? count : 1;

	for (uint32_t i = 0; i < count; i++)
		placement->scratch[i] = sockets[i] - placement->cluster->families[family].first;
	mark(stock, placement->scratch, count, true);
	for (uint32_t i = 0; stock->pools && i < count; i += size)
		pools_add(stock->pools, placement->scratch + i, size);
}
