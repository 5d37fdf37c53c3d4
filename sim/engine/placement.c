// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeps each family's free sockets in the structure that the strategy searches. */

#include "sim/engine/placement.h"
#include "sim/engine/pools.h"
#include "sim/engine/topology.h"
#include "sim/model/bitmap.h"

/*
 * Each member is null unless it is needed. Reuse needs the pools under every strategy. Sockets are
 * counted from the family's first.
 */
struct free_sockets {
	struct pools *pools;
	uint64_t *is_taken;
	struct topology *topology;
};

struct placement {
	const struct cluster *cluster;
	struct free_sockets available[CLUSTER_MAX_FAMILIES];
	uint32_t scratch[];
};

const char *placement_name(unsigned int strategy)
{
	static const char *const names[] = { "pools", "first-fit", "topology" };

	return strategy < ARRAY_SIZE(names) ? names[strategy] : NULL;
}

static bool init_free_sockets(struct free_sockets *available, const struct cluster *cluster,
			      const struct family *family, enum placement_strategy strategy)
{
	if (strategy == PLACEMENT_POOLS || cluster->reuses) {
		available->pools = pools_new(family->count);
		if (!available->pools)
			return false;
	}
	if (strategy == PLACEMENT_FIRST_FIT)
		available->is_taken = bitmap_new(family->count);
	if (strategy == PLACEMENT_TOPOLOGY)
		available->topology = topology_new(cluster->layout.sockets.items + family->first,
						   family->count);
	return strategy == PLACEMENT_POOLS || available->is_taken || available->topology;
}

struct placement *placement_new(const struct cluster *cluster, enum placement_strategy strategy)
{
	struct placement *placement =
		calloc(1, sizeof(*placement) + cluster->nr_sockets * sizeof(uint32_t));

	if (!placement)
		return NULL;
	placement->cluster = cluster;
	for (size_t i = 0; i < cluster->nr_families; i++) {
		if (!init_free_sockets(&placement->available[i], cluster, &cluster->families[i],
				       strategy)) {
			placement_free(placement);
			return NULL;
		}
	}
	return placement;
}

void placement_free(struct placement *placement)
{
	for (size_t i = 0; placement && i < CLUSTER_MAX_FAMILIES; i++) {
		pools_free(placement->available[i].pools);
		free(placement->available[i].is_taken);
		topology_free(placement->available[i].topology);
	}
	free(placement);
}

static void mark(struct free_sockets *available, const uint32_t *sockets, uint32_t count,
		 bool is_free)
{
	for (uint32_t i = 0; available->is_taken && i < count; i++)
		bitmap_put(available->is_taken, sockets[i], !is_free);
	for (uint32_t i = 0; available->topology && i < count; i++)
		topology_mark(available->topology, sockets[i], is_free);
}

/* Takes @count sockets one by one. Returns false if a larger node had to be broken up. */
static bool take_singly(struct free_sockets *available, uint32_t nr_sockets, uint32_t *sockets,
			uint32_t count)
{
	bool were_single = true;

	if (available->topology) {
		topology_take(available->topology, sockets, count);
	} else if (available->is_taken) {
		for (uint32_t i = 0, from = 0; i < count; from = sockets[i++] + 1)
			sockets[i] = bitmap_find(available->is_taken, from, nr_sockets, false);
		mark(available, sockets, count, false);
	} else {
		were_single = pools_count(available->pools, 1) >= count;
		pools_make_singles(available->pools, count);
		for (uint32_t i = 0; i < count; i++)
			pools_take(available->pools, &sockets[i], 1);
		return were_single;
	}

	for (uint32_t i = 0; available->pools && i < count; i++)
		were_single &= !pools_take_socket(available->pools, sockets[i]);
	return were_single;
}

bool placement_allocate(struct placement *placement, size_t index, uint32_t *sockets,
			uint32_t count, bool is_one_node)
{
	const struct family *family = &placement->cluster->families[index];
	struct free_sockets *available = &placement->available[index];
	bool is_reused = placement->cluster->reuses;

	is_one_node &= count > 1;
	if (is_reused && is_one_node && pools_count(available->pools, count)) {
		pools_take(available->pools, sockets, count);
		mark(available, sockets, count, false);
	} else {
		is_reused &= take_singly(available, family->count, sockets, count) && !is_one_node;
	}

	for (uint32_t i = 0; i < count; i++)
		sockets[i] += family->first;
	return is_reused;
}

void placement_release(struct placement *placement, size_t family, const uint32_t *sockets,
		       uint32_t count, bool is_one_node)
{
	struct free_sockets *available = &placement->available[family];
	uint32_t size = is_one_node ? count : 1;

	for (uint32_t i = 0; i < count; i++)
		placement->scratch[i] = sockets[i] - placement->cluster->families[family].first;
	mark(available, placement->scratch, count, true);
	for (uint32_t i = 0; available->pools && i < count; i += size)
		pools_add(available->pools, placement->scratch + i, size);
}
