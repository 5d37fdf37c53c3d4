/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which of a family's free sockets a job gets, and whether its nodes are there already. */
#ifndef PERFVAR_SIM_ENGINE_PLACEMENT_H
#define PERFVAR_SIM_ENGINE_PLACEMENT_H

#include "sim/model/cluster.h"

enum placement_strategy {
	/* scorsa's: those that have been free longest. */
	PLACEMENT_POOLS,
	PLACEMENT_FIRST_FIT,
	PLACEMENT_TOPOLOGY,
};

struct placement;

/* Null past the last. */
const char *placement_name(unsigned int strategy);

/* Null without memory. */
struct placement *placement_new(const struct cluster *cluster, enum placement_strategy strategy);
void placement_free(struct placement *placement);

/* The family has @count free. Returns whether nodes were reused. */
bool placement_allocate(struct placement *placement, size_t family, uint32_t *sockets,
			uint32_t count, bool is_one_node);
void placement_release(struct placement *placement, size_t family, const uint32_t *sockets,
		       uint32_t count, bool is_one_node);

#endif /* PERFVAR_SIM_ENGINE_PLACEMENT_H */
