/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The recorders of one job's ranks on a node agree on two things: which of them leads and records
 * the per-node sources, and which CPUs the ranks use. They use abstract sockets, which need no file
 * system and vanish with their owners.
 */
#ifndef PERFVAR_RECORD_TARGET_NODE_H
#define PERFVAR_RECORD_TARGET_NODE_H

#include <stdbool.h>

#include "base/array.h"
#include "base/cpu_set.h"
#include "platform/loop.h"

/* A zeroed node describes a recorder that is alone on its node. */
struct node {
	/* Another rank leads, and records the per-node sources until it ends. */
	bool follows;
	bool has_leader_left;
	struct loop *loop;
	uint64_t job_hash;
	struct watch socket;
	struct cpu_set rank_cpus;
	/* Each of these sockets tells the other recorders that our rank may use one CPU. */
	DECLARE_ARRAY(int, cpu_claims);
};

/* Joins the recorders that have the same @job, host and @folder, and elects a leader. */
void node_join(struct node *node, const char *job, const char *folder, struct loop *loop);
void node_leave(struct node *node);

/* Holds a new election if the leader has ended. Returns true if this rank has just won it. */
bool node_poll(struct node *node);

/*
 * Moves this process to the cores that no rank is bound to. If there are none, it returns to its
 * own rank's CPUs.
 */
void node_keep_off_ranks(const struct node *node);

#endif /* PERFVAR_RECORD_TARGET_NODE_H */
