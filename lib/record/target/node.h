/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the samplers of one job's ranks on a node settle among themselves. They use abstract
 * sockets, which need no file system and vanish with their owners.
 */
#ifndef PERFVAR_RECORD_TARGET_NODE_H
#define PERFVAR_RECORD_TARGET_NODE_H

#include <stdbool.h>

#include "base/array.h"
#include "base/cpu_set.h"
#include "platform/loop.h"

/* A zeroed one is alone on its node. */
struct node {
	/* Another rank records what is the whole node's, until it ends. */
	bool follows;
	bool has_leader_left;
	struct loop *loop;
	uint64_t job_hash;
	struct watch socket;
	struct cpu_set rank_cpus;
	DECLARE_ARRAY(int, cpu_claims);
};

void node_join(struct node *node, const char *job, const char *folder, struct loop *loop);
void node_leave(struct node *node);

/* Returns true when this rank has just taken over. */
bool node_poll(struct node *node);

/* Moves this process to the cores that no rank is bound to, or back if there are none. */
void node_keep_off_ranks(const struct node *node);

#endif /* PERFVAR_RECORD_TARGET_NODE_H */
