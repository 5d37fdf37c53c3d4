/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The processes of the job: the command, its descendants, and those of them that
 * were orphaned and so became this process's children.
 */
#ifndef PERFVAR_PLATFORM_TASK_TREE_H
#define PERFVAR_PLATFORM_TASK_TREE_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/array.h"

struct pid_list {
	DECLARE_ARRAY(pid_t, pids);
};

struct task_tree {
	pid_t root;
	/* Children that the shell left us when it executed perfvar. */
	struct pid_list unrelated_children;
	/* As of the last walk, parents first. */
	struct pid_list processes;
	unsigned long nr_walks;
	/* We are not its ancestor, so each walk starts from the processes of the last. */
	bool is_attached;
	/* Why only the command's first thread can be found, or null. */
	const char *why_no_threads;
	/* Our network namespace. */
	ino_t network;
};

/* Call before the command is started, and then set @root. */
void task_tree_init(struct task_tree *tree);
void task_tree_free(struct task_tree *tree);

/* In its place, for a job whose first process is not our child. */
void task_tree_init_attached(struct task_tree *tree, pid_t root);

/* For such a job: a process of it, whose parent may have ended. */
void task_tree_adopt(struct task_tree *tree, pid_t pid);

/* A zombie is not. */
bool task_is_alive(pid_t pid, pid_t tid);
bool task_tree_root_is_alive(const struct task_tree *tree);

bool task_tree_is_in_other_network(const struct task_tree *tree, pid_t pid);
bool task_tree_is_unrelated(const struct task_tree *tree, pid_t pid);

/* Whether this process has a child that belongs to the job. */
bool task_tree_has_members(const struct task_tree *tree);

/* Visits every thread. One that starts or ends meanwhile may be missed. */
void task_tree_walk(struct task_tree *tree, void (*visit)(void *data, pid_t pid, pid_t tid),
		    void *data);

#endif /* PERFVAR_PLATFORM_TASK_TREE_H */
