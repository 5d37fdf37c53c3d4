/* SPDX-License-Identifier: GPL-2.0-only */
/* A descriptor's scheduling log, and the processes that it follows. See <perfvar/sched_log.h>. */
#ifndef PERFVAR_SCHED_LOG_H
#define PERFVAR_SCHED_LOG_H

#include <linux/cpumask.h>
#include <linux/hashtable.h>
#include <linux/sched/signal.h>
#include <linux/spinlock.h>

#include <perfvar/sched_log.h>

#include "quota.h"

#define PERFVAR_FOLLOWER_HASH_BITS 10

struct perfvar_sched_log {
	struct list_head node;
	struct perfvar_subject opener;
	struct pid_namespace *namespace;
	bool names_all;
	/* On these CPUs a followed thread may be waiting for its turn. */
	cpumask_var_t contended;
	struct list_head followers;
	struct perfvar_charge charge;

	/* Guards the ring. The hooks take this lock inside the scheduler's. */
	raw_spinlock_t lock;
	u32 first, count, capacity;
	struct perfvar_sched_event *events;
};

/* Ties one process to one log. */
struct perfvar_follower {
	struct hlist_node node;
	struct list_head in_log;
	struct pid *process;
	struct perfvar_sched_log *log;
	struct perfvar_charge charge;
	struct rcu_head rcu;
};

/* The hooks read these two with preemption off, which holds back RCU grace periods. */
extern struct list_head perfvar_sched_logs;
extern DECLARE_HASHTABLE(perfvar_followers, PERFVAR_FOLLOWER_HASH_BITS);

static inline struct hlist_head *perfvar_follower_bucket(const struct pid *process)
{
	return &perfvar_followers[hash_ptr(process, PERFVAR_FOLLOWER_HASH_BITS)];
}

/* Returns the log or an error pointer. @opener's credentials must outlive the log. */
struct perfvar_sched_log *perfvar_sched_log_create(u32 capacity, struct perfvar_subject opener);
void perfvar_sched_log_destroy(struct perfvar_sched_log *log);

/* The caller keeps these two from running at the same time for one log. */
int perfvar_sched_log_follow(struct perfvar_sched_log *log, pid_t pid);
bool perfvar_sched_log_take(struct perfvar_sched_log *log, struct perfvar_sched_event *event);

/* Looks up again whether the opener may see the names of other users' tasks. */
void perfvar_sched_log_check_rights(struct perfvar_sched_log *log);

/* The rest is for the hooks. */
bool perfvar_sched_log_follows(const struct perfvar_sched_log *log, struct task_struct *task);

/* Fills in as much of @task as the log's opener may see. Zero @party first. */
void perfvar_sched_log_describe(const struct perfvar_sched_log *log, struct task_struct *task,
				struct perfvar_sched_task *party);

/* Appends @event, with the present time and CPU. */
void perfvar_sched_log_add(struct perfvar_sched_log *log, const struct perfvar_sched_event *event);

#endif /* PERFVAR_SCHED_LOG_H */
