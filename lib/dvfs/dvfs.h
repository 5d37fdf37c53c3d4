/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a frequency policy on the job's CPUs, in the module or else from here. */
#ifndef PERFVAR_DVFS_DVFS_H
#define PERFVAR_DVFS_DVFS_H

#include <perfvar/governor.h>

#include "base/cpu_set.h"
#include "base/notes.h"
#include "platform/cpufreq.h"
#include "platform/launcher.h"
#include "platform/task_tree.h"
#include "runfile/policy.h"
#include "runfile/write/output.h"

struct dvfs {
	/* Null until it is open. */
	const struct dvfs_route *route;
	void *route_data;

	const struct governor_config *config;
	struct task_tree *tree;
	/* Empty unless there are other ranks. */
	const char *job;
	struct cpu_set cpus;
	struct cpufreq_groups list;

	json_t *description;
	struct notes *missing;
	/* Gets each decision. Nothing is decided until it is set, as dvfs_start() does. */
	void (*log)(struct dvfs *dvfs, const struct perfvar_decision *decision);
	void *log_data;
};

struct dvfs_route {
	const char *name;
	/* After a failure, close() is called all the same. */
	int (*open)(struct dvfs *dvfs, struct error *error);
	/* Whether ranks still have to come for some of the CPUs. */
	int (*is_waiting)(struct dvfs *dvfs, struct error *error);
	/* Returns when to call again. */
	uint64_t (*poll)(struct dvfs *dvfs, uint64_t now_ns);
	void (*close)(struct dvfs *dvfs);
};

extern const struct dvfs_route dvfs_in_module;
extern const struct dvfs_route dvfs_through_sysfs;

/*
 * Call once the command is forked, so that it gets none of the descriptors. @job is null
 * unless there are other ranks.
 */
int dvfs_open(struct dvfs *dvfs, const struct governor_config *config, struct task_tree *tree,
	      const struct launched_job *job, struct notes *missing, struct notes *passed_over,
	      struct error *error);

/* Gives the CPUs back. Both do nothing for one that is not open. */
void dvfs_stop(struct dvfs *dvfs);
void dvfs_free(struct dvfs *dvfs);

void dvfs_start(struct dvfs *dvfs, struct output *output);
uint64_t dvfs_poll(struct dvfs *dvfs, uint64_t now_ns);

/* For routes: these go into the manifest and into the log. */
void dvfs_add_group(struct dvfs *dvfs, const struct cpufreq_group *group,
		    const struct governor_states *offered);
void dvfs_log(struct dvfs *dvfs, const struct perfvar_decision *decision);

struct governor_event dvfs_miss_event(const struct governor_config *config);

/* The frequencies of this process's first CPU, for a replay; JSON's null if there are none. */
json_t *dvfs_describe_cpu(void);

#endif /* PERFVAR_DVFS_DVFS_H */
