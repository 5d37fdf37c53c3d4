/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Placement decides which of a family's free sockets a job gets, and whether nodes that earlier
 * jobs have built can be reused.
 */
#ifndef PERFVAR_SIM_ENGINE_PLACEMENT_H
#define PERFVAR_SIM_ENGINE_PLACEMENT_H

#include "sim/model/cluster.h"

enum placement_strategy {
	/* Takes the sockets that have been free longest, as scorsa does. */
	PLACEMENT_POOLS,
	/* Takes the free sockets with the lowest numbers. */
	PLACEMENT_FIRST_FIT,
	/* Takes sockets in as few sleds, drawers and racks as it can. */
	PLACEMENT_TOPOLOGY,
};

struct placement;

/* Returns the strategy's name for users, or null past the last strategy. */
const char *placement_name(unsigned int strategy);

/* Starts with all sockets free. Returns null without memory. */
struct placement *placement_new(const struct cluster *cluster, enum placement_strategy strategy);
void placement_free(struct placement *placement);

/*
 * Takes @count sockets of @family, which must have that many free, and stores their indexes in
 * @sockets. They form one node if @is_one_node, and otherwise a node each. Returns whether those
 * nodes existed already and are reused.
 */
bool placement_allocate(struct placement *placement, size_t family, uint32_t *sockets,
			uint32_t count, bool is_one_node);
/* Frees what placement_allocate() took, and keeps its nodes for reuse. */
void placement_release(struct placement *placement, size_t family, const uint32_t *sockets,
		       uint32_t count, bool is_one_node);

#endif /* PERFVAR_SIM_ENGINE_PLACEMENT_H */
