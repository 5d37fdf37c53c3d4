/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The job that is measured: a command that this process spawns, or a running process that it
 * attaches to, each with all its descendants.
 */
#ifndef PERFVAR_RECORD_TARGET_TARGET_H
#define PERFVAR_RECORD_TARGET_TARGET_H

#include "platform/launcher.h"
#include "platform/task_stats.h"
#include "platform/task_tree.h"
#include "record/target/command.h"
#include "record/target/task_events.h"

/* If this process notices the end of its child within this time, it was not stalled. */
#define TARGET_MAX_DELAY_NS (20 * NS_PER_MS)

struct target {
	struct loop *loop;
	struct task_tree tree;
	/* This is valid after target_watch_tasks(). */
	struct task_events task_events;
	/* The target is a rank of the MPI or Slurm job that @job describes. */
	bool is_rank;
	struct launched_job job;
	bool is_spawned;
	/* The first process has ended. Its descendants may still be running. */
	bool has_ended;

	/* The following members are for a spawned target. */
	struct command command;
	/* The latest time at which the command is known to have been running. */
	uint64_t running_ns;
	/* The sums of what wait4() has reported for the processes that were reaped. */
	struct task_stats reaped;
	struct job_usage usage;

	/* The following members are for an attached target. @exit watches a pidfd. */
	struct watch exit;
	uint64_t next_check_ns;
	/* An inherited set of the module's counters that covers the target, or -1. */
	int module_job_fd;
};

/*
 * Forks a child that has run @setup, and that waits to execute @argv. From here on, signals sent to
 * this process go to the child instead. After a failure there is nothing to close.
 */
int target_spawn(struct target *target, char *const *argv, struct command_setup setup,
		 struct loop *loop, struct error *error);

/* Lets a spawned target execute its command. Fails with -ENOENT if there is no such program. */
int target_release(struct target *target, struct error *error);

/* Attaches to the running process @pid, which need not be a child. Takes over @module_job_fd. */
void target_attach(struct target *target, pid_t pid, int module_job_fd, struct loop *loop);

/* Starts to watch for threads that begin and end, unless that has been done already. */
void target_watch_tasks(struct target *target);

/* Waits for the loop's next events or for @deadline_ns, and then updates @has_ended. */
void target_wait(struct target *target, uint64_t deadline_ns);

/* Reaps a spawned target and its orphans that have ended. Returns the command's wait status. */
int target_reap(struct target *target);

/* Also ends and reaps a child that was never released. Signals stay blocked. */
void target_close(struct target *target);

/* Returns the job of which the target is a rank, or null. */
static inline const struct launched_job *target_job(const struct target *target)
{
	return target->is_rank ? &target->job : NULL;
}

#endif /* PERFVAR_RECORD_TARGET_TARGET_H */
